"""The roundabout ways by which something hidden might be published."""

import os

import pytest
from sites import page, run

DRAFT = page("# SECRET", draft=True)
LANGUAGES = 'languages = ["en", "ru"]'
needs_links = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")


@pytest.mark.parametrize(
    "files",
    [
        {"p.md": DRAFT, "p/x.md": "", "p/x.ru.md": "# SECRET"},
        {"en/p/_index.md": "# Open", "p/_index.md": DRAFT, "p/x.md": "# SECRET"},
        {"p/_index.en.md": "# Open", "p/_index.md": DRAFT, "p/x.md": "# SECRET"},
        {"p/_index.md": DRAFT, "ru/p/f.pdf": "SECRET", "ru/b.md": "[f](p/f.pdf)"},
        {"p/_index.html": DRAFT, "p/x.md": "# SECRET", "p/x.ru.md": "# SECRET", "ru/p/q/y.md": "# SECRET"},
        {"p/index.mdx": DRAFT, "p.md": "# Open", "p/x.md": "# SECRET"},
        {"p/index.html": page(date="2020-01-01"), "p.md": DRAFT, "p/x.md": "# SECRET"},
        {"p/_index.ru.html": page(date="2020-01-01"), "p/_index.md": DRAFT, "p/x.ru.md": "# SECRET"},
        {"p/_index.html": DRAFT, "p/index.mdx": page(date="2020-01-01"), "p/x.md": "# SECRET"},
        {"p/_index.ru.adoc": DRAFT, "p/x.ru.md": "# SECRET"},
        {"p/_index.html": page(cascade="{draft: true}"), "p/q/x.md": "# SECRET"},
        {"p/index.rst": "Title\n=====\n\n:draft: true\n", "p/f.pdf": "SECRET", "p/x.md": "", "b.md": "[f](p/f.pdf)"},
        {"p/_index.ru.md": DRAFT, "p/f.pdf": "SECRET", "b.md": "[f](p/f.pdf)"},
        {
            "p/_index.md": page("[f](q/f.pdf)", draft=False, cascade="{draft: true, published: true}"),
            "p/q/x.md": "# SECRET",
            "p/q/f.pdf": "SECRET",
        },
    ],
)
def test_nothing_slips_out_from_under_a_draft_section(site, files):
    folder = site({"a.md": "", **files}, LANGUAGES)
    assert not folder.build().holds("SECRET")
    # With the draft lifted, the same pages and files are published.
    lifted = {
        name: "" if text == DRAFT else text.replace("draft: true", "draft: false") for name, text in files.items()
    }
    assert folder.write(lifted).build().holds("SECRET")


@pytest.mark.parametrize(
    "files",
    [
        {"p/_index.html": page("<p>SECRET</p>", title="SECRET")},
        {"p/index.njk": page(date='"{{ now }}"')},
        {"p/index.html": page(date="March 2020")},
        {"p/index.html": b"\xff\xfe<p>draft: true"},
        {"p/_index.html": DRAFT, "p/_index.md": "# Open"},
        {"p/_index.ru.html": DRAFT},
    ],
)
def test_an_index_file_in_another_format_hides_no_more_than_it_says(site, files):
    built = site({"p/x.md": "# X", **files}, LANGUAGES).build()
    assert "/p/x/" in built.entries
    assert "p/_index.html" not in built.said and "p/index" not in built.said
    assert not built.holds("SECRET")


@pytest.mark.parametrize("name", ["_index.html", "Index.html", "README.mdx", "_index.ad"])
@pytest.mark.parametrize("header", [{"draft": "maybe"}, {"darft": "true"}, {"date": "03/04/2099"}])
def test_an_index_file_in_another_format_that_hides_its_section_says_so(site, name, header):
    folder = site({"a.md": "", f"p/{name}": page(**header), "p/x.md": "# SECRET"})
    built = folder.build()
    assert not built.holds("SECRET")
    assert f"content/p/{name}: warning" in built.said
    assert "holds its section back" in run("explain", f"content/p/{name}", "--site", folder.root).output


def test_a_section_that_one_language_publishes_keeps_its_files(site):
    files = {"a.md": "", "p/_index.md": DRAFT, "p/_index.ru.md": "", "p/f.pdf": "open", "a.ru.md": "[f](p/f.pdf)"}
    assert site(files, LANGUAGES).build().text("/p/f.pdf") == "open"


@needs_links
@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("content/f.pdf", "p/f.pdf"),
        ("content/mirror", "open"),
        ("static/d.md", "../content/d.md"),
        ("static/mirror", "../content/open"),
    ],
)
def test_a_symbolic_link_publishes_nothing_hidden(site, link, target):
    files = {"a.md": "[f](f.pdf)", "d.md": DRAFT, "p/_index.md": DRAFT, "p/f.pdf": "SECRET", "../static/x.txt": ""}
    files |= {"open/d.md": DRAFT, "open/private.md": "# SECRET", "open/private.txt": "SECRET"}
    folder = site(files, 'static = "static"\nexclude = ["/open/private.*"]')
    (folder.root / link).symlink_to(target)
    assert not folder.build().holds("SECRET")


def test_a_site_that_is_all_noindex_has_an_empty_map_and_no_sitemap(site):
    built = site({"_index.md": page(noindex=True), "a.md": ""}).build()
    assert built.on_map() == {}
    assert not list(built.out.glob("sitemap*"))


def test_the_map_leads_on_when_the_first_language_has_no_page(site):
    built = site({"a.md": DRAFT, "a.ru.md": ""}, LANGUAGES).build()
    assert "/map/ru/" in built.html("/map/").xpath("//a/@href")
    assert set(built.entries) == {"/ru/", "/ru/a/", "/map/ru/"}
    assert "first language" in built.said


@needs_links
def test_robots_rules_are_never_read_from_outside_the_site(site):
    folder = site({"a.md": "", "../../private.txt": "SECRET"})
    (folder.root / "robots.txt").symlink_to("../private.txt")
    assert "robots.txt: error: the symbolic link" in folder.refusal()


def test_rules_that_close_the_sitemap_itself_are_reported(site):
    built = site({"a.md": "", "../robots.txt": "User-agent: *\nDisallow: /*.xml$"}).build()
    assert "close /sitemap.xml" in built.said


@pytest.mark.parametrize("fault", ["date: soon", "published: maybe", "robots: {noindex: perhaps}", "title: a: b"])
def test_a_fault_in_a_draft_stops_no_build(site, fault):
    built = site({"a.md": "# A", "s/_index.md": f"---\ndraft: true\n{fault}\n---\nSECRET", "s/b.md": "SECRET"}).build()
    assert "warning" in built.said and not built.holds("SECRET")
