"""`twinmap explain` says what becomes of a file or an address, why, and where that is written."""

import pytest
from html_folders import html, linked
from sites import page, run

FILES = {
    "s/_index.md": page(title="Section", priority="0.8", markdown="python-markdown"),
    "s/свет и тень.md": page("![](pic.png) [x](app.html)", Summary="On light.", weight="2", changefreq="weekly"),
    "s/b.md": page("\n# Heading\n\nFirst words.", slug="bee", aliases="[/old/]", updated="2020-02-02"),
    "s/b.ru.md": "Текст.",
    "s/pic.png": "",
    "s/spare.png": "",
    "s/app.html": "",
    "s/README.md": "",
    "soon/_index.md": page(title="Soon", draft="true"),
    "soon/a.md": "A",
    "quiet/_index.md": page(cascade="{sitemap: {disable: true}}"),
    "quiet/a.md": "A",
    "bare/a.md": "A",
    "closed.md": "A",
    "later.md": page(date="2090-01-01"),
    "hidden.md": page(robots="noindex"),
    "away.md": page(redirect_to="s/b.md"),
    "broken.md": "---\ntitle: a: b\n---\n",
    "_notes/a.md": "A",
    "wip.md": "A",
    "../NOTES.md": "A",
    "../robots.txt": "User-agent: *\nDisallow: /learn/closed/",
}


@pytest.fixture
def folder(site):
    return site(FILES, 'exclude = ["wip.md"]\nlanguages = ["en", "ru"]', "https://example.org/learn")


def facts(folder, name):
    subject, *lines = run("explain", name, "--site", folder.root).output.splitlines()
    return {"subject": subject} | {line[:15].strip(): line[15:] for line in lines}


def answers_in(said):
    return " ".join(said[key].partition(",")[0] for key in ("served", "on the map", "in sitemap"))


@pytest.mark.parametrize(
    "name",
    [
        "content/s/свет и тень.md",
        "s/свет и тень.md",
        "s\\свет и тень.md",
        "/s/свет и тень/",
        "s/свет и тень",
        "/learn/s/свет%20и%20тень/index.html",
        "https://example.org/learn/s/%D1%81%D0%B2%D0%B5%D1%82%20%D0%B8%20%D1%82%D0%B5%D0%BD%D1%8C/?q=1#part",
        "example.org/learn/s/свет и тень/",
    ],
)
def test_a_page_is_found_by_any_of_its_names(folder, name):
    assert facts(folder, name)["subject"] == "content/s/свет и тень.md"


def test_the_site_is_found_from_the_file_or_the_current_folder(folder, monkeypatch):
    assert run("explain", folder.root / "content/s/b.md").output.startswith("content/s/b.md\n")
    monkeypatch.chdir(folder.root / "content/s")
    assert run("explain", "b.md").output.startswith("content/s/b.md\n")
    assert run("explain", "/").output.startswith("/\n")


def test_each_value_names_its_file_and_line(folder):
    assert facts(folder, "s/b.md") == {
        "subject": "content/s/b.md",
        "served": "yes, at /learn/s/bee/",
        "on the map": "yes, on /learn/map/",
        "in sitemap": "yes, in /learn/sitemap-articles.xml",
        "why": "it is an ordinary page",
        "title": "Heading  (the opening heading at content/s/b.md:7)",
        "description": "First words.  (the first paragraph)",
        "URL": "https://example.org/learn/s/bee/  (slug at content/s/b.md:2)",
        "order": "2 of 2 in Section  (by file name; set weight: to move it)",
        "language": "en  (languages at twinmap.toml:3)",
        "lastmod": "2020-02-02  (updated at content/s/b.md:4)",
        "priority": "0.8  (priority at content/s/_index.md:3)",
        "changefreq": "none",
        "dialect": "python-markdown  (markdown at content/s/_index.md:4)",
    }


@pytest.mark.parametrize(
    ("name", "answers", "why"),
    [
        ("soon/a.md", "no no no", "passes this down: it is a draft  (draft at content/soon/_index.md:3)"),
        ("/soon/a/", "no no no", "it is a draft"),
        ("later.md", "no no no", "(date at content/later.md:2)"),
        ("hidden.md", "yes no no", "(robots at content/hidden.md:2)"),
        ("quiet/a.md", "yes yes no", "(cascade at content/quiet/_index.md:2)"),
        ("closed.md", "yes yes no", "robots.txt closes it"),
        ("away.md", "yes no no", "(redirect_to at content/away.md:2)"),
        ("/old/", "yes no no", "alias  (aliases at content/s/b.md:3)"),
        ("bare", "yes yes yes", "no index file"),
        ("s/README.md", "no no no", "another index file  (content/s/_index.md)"),
        ("_notes/a.md", "no no no", 'content/_notes is left out: its name starts with "_"'),
        ("/wip/", "no no no", "(exclude at twinmap.toml:2)"),
        ("NOTES.md", "no no no", "outside the content folder"),
        ("s/pic.png", "yes no yes", "a served page links to it"),
        ("s/spare.png", "no no no", "no served page links to it"),
        ("s/app.html", "no no no", "it could run scripts"),
        ("/sitemap.xml", "yes no no", "Twinmap generates it"),
        ("/robots.txt", "yes no no", "Twinmap generates it"),
    ],
)
def test_each_fate_has_its_reason(folder, name, answers, why):
    said = facts(folder, name)
    assert answers_in(said) == answers
    assert why in said["why"]
    assert "remedy" in said or answers != "no no no"


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ('[[cascade]]\nnoindex = true\ntarget = { path = "/a" }', "it is marked noindex  (cascade at twinmap.toml:2)"),
        ('literal_urls = true\n[[url_rules]]\npath = "/a*"\nrender = false', "(url_rules at twinmap.toml:3)"),
    ],
)
def test_a_cause_in_the_settings_is_traced_to_its_line(site, settings, why):
    assert facts(site({"a.md": "A", "b.md": "B"}, settings), "a.md")["why"].endswith(why)


@pytest.mark.parametrize("name", ["content/sheet.pdf", "/sheet.pdf"])
@pytest.mark.parametrize(("lists", "answers"), [("true", "yes yes yes"), ("false", "yes no no")])
def test_a_pdf_has_one_answer_by_its_file_and_by_its_address(site, name, lists, answers):
    said = facts(site({"a.md": "[Sheet](sheet.pdf)", "sheet.pdf": ""}, f"list_pdfs = {lists}"), name)
    assert answers_in(said) == answers
    assert said.get("remedy") == (None if lists == "true" else "to list it, write list_pdfs = true in twinmap.toml")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("twinmap.toml", "it is a settings file"),
        ("robots.txt", "it is a source of the rules in /robots.txt"),
        ("look.css", "it is the stylesheet, which is published as a part of Twinmap's own"),
        ("theme/contents.html", "it is among the templates"),
    ],
)
def test_a_file_that_sets_the_site_up_is_not_taken_for_misplaced_content(site, name, why):
    files = {"a.md": "A", "../robots.txt": "", "../look.css": "", "../theme/contents.html": ""}
    said = facts(site(files, 'stylesheet = "look.css"\ntemplates = "theme"'), name)
    assert (said["why"], said.get("remedy")) == (why, None)


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("public/sheet.pdf", "yes yes yes"),
        ("/sheet.pdf", "yes yes yes"),
        ("public/pic.png", "yes no yes"),
        ("/theme.css", "yes no no"),
        ("public/robots.txt", "yes no no"),
        ("public/map/index.html", "yes no yes"),
        ("notes.txt", "no no no"),
    ],
)
def test_a_built_folders_other_files_are_known_to_be_served(built_folder, name, answers):
    pages = linked({"a.html": html("Alpha", '<p><a href="sheet.pdf">Sheet</a><img src="pic.png" alt="A">')})
    files = dict.fromkeys(("sheet.pdf", "pic.png", "theme.css", "../notes.txt"), "")
    folder = built_folder(pages | files | {"../twinmap.toml": "list_pdfs = true"})
    folder.map()
    assert answers_in(facts(folder, name)) == answers


@pytest.mark.parametrize(("date", "when"), [("1960-01-01", "before 1970"), ("2990-01-01", "in the future")])
def test_a_lastmod_that_is_passed_over_says_why(site, date, when):
    said = facts(site({"a.md": page(lastmod=date)}), "a.md")
    assert said["lastmod"].endswith(f"lastmod at content/a.md:2 lies {when})")


def test_the_content_folder_stands_for_the_home_page_at_any_address(site):
    assert facts(site({"a.md": "A"}, 'index_urls = "file"'), "content")["served"] == "yes, at /index.html"


def test_a_broken_page_shows_its_error(folder):
    result = run("explain", "broken.md", "--site", folder.root)
    assert result.exit_code == 1
    assert "content/broken.md:2: error:" in result.output


@pytest.mark.parametrize(
    ("name", "meant"), [("clsoed.md", "content/closed.md"), ("/s/beee/", "/s/bee/"), ("pics.png", "content/s/pic.png")]
)
def test_an_unknown_name_gets_a_suggestion(folder, name, meant):
    result = run("explain", name, "--site", folder.root)
    assert result.exit_code == 1
    assert f"did you mean {meant}?" in result.output


@pytest.mark.parametrize("name", ["http://[/x", "../../..", "%00", "x" * 5000, "\udcff.md"])
def test_a_senseless_name_is_only_unknown(folder, name):
    assert "no such file or address" in run("explain", name, "--site", folder.root).output


def test_dates_and_order_are_traced_to_git_and_the_outline(site):
    folder = site({"a.md": "A", "b.md": "B", "SUMMARY.md": "- [Bee](b.md)\n- [Ay](a.md)"}, 'outline = "SUMMARY.md"')
    folder.commit("2020-01-01")
    said = facts(folder, "a.md")
    assert said["lastmod"] == "2020-01-01T12:00:00Z  (the last commit that changed the text)"
    assert said["order"] == "2 of 2 in example.org  (the outline at content/SUMMARY.md:2)"
    assert said["title"] == "Ay  (the outline)"


def test_the_named_map_page_and_sitemap_do_hold_the_page(site):
    files = {f"s{number % 3}/p{number}.md": "Text." for number in range(60)}
    folder = site(files, "[map]\nlinks_per_page = 10\n[sitemap]\nurls_per_file = 10")
    built = folder.build()
    for path in ("/", "/s1/", "/s0/p0/", "/s1/p31/", "/s2/p59/"):
        said = facts(folder, path)
        assert path in dict(built.links(said["on the map"].removeprefix("yes, on ")))
        assert path in built.sitemaps[said["in sitemap"].removeprefix("yes, in ")]
