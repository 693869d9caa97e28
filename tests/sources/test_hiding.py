"""The ways to hide a built page that the generated sites of tests/laws do not take."""

import json
import shutil

import pytest
from html_folders import html, linked
from sites import page, snapshot

PAGES = linked({"a.html": html("Alpha"), "staff/index.html": html("Staff"), "staff/pay.html": html("Pay")})
ALL = {"/a.html", "/staff/", "/staff/pay.html"}


@pytest.mark.parametrize(
    ("name", "text", "listed"),
    [
        ("staff/.htaccess", b"\xef\xbb\xbfREQUIRE user ann\r\n# caf\xe9\r\n", {"/a.html"}),
        ("staff/.htaccess", "Order deny,allow\nDeny from all", {"/a.html"}),
        ("staff/.htaccess", '<Files "pay.*">\n  Require all denied\n</Files>', {"/a.html", "/staff/"}),
        ("staff/.htaccess", "<LimitExcept GET>\nRequire valid-user\n</LimitExcept>", ALL),
        ("staff/.htaccess", "# Require valid-user\nRequire all granted\nOptions -Indexes", ALL),
        ("staff/.htaccess", 'Header set X-Robots-Tag "noindex"', {"/a.html"}),
        (".htaccess", '<If "%{REQUEST_URI} =~ m#^/staff/#">\nRequire valid-user\n</If>', {"/a.html"}),
        (".htaccess", "SetEnvIf Request_URI ^/staff/ auth=1\nRequire valid-user\nDeny from env=auth", {"/a.html"}),
        (".htaccess", "RewriteRule ^staff/ - [F,L]", {"/a.html"}),
        ("staff/.htaccess", "RewriteRule ^pay - [NC,R=404]", {"/a.html", "/staff/"}),
        (".htaccess", "RewriteCond %{HTTP_USER_AGENT} BadBot\nRewriteRule ^staff/ - [F]", ALL),
        (".htaccess", "RedirectMatch 403 ^/staff/\nRedirect gone /a", {"/a.html"}),
        (".htaccess", 'Header set X-Robots-Tag "noindex" env=STAGING', ALL),
        (".htaccess", "Require valid-user", ALL),  # the map is behind the same password
        ("_headers", "/staff/*\n  Basic-Auth: ann:key", {"/a.html"}),
        ("_headers", "/staff/pay\n  X-Robots-Tag: noindex", {"/a.html", "/staff/"}),
        ("_headers", "https://:preview.example.net/*\n  X-Robots-Tag: noindex", ALL),
    ],
)
def test_the_hosts_rules_hide_what_they_close(built_folder, name, text, listed):
    assert built_folder(PAGES | {name: text}).map().listed == listed


def test_a_notebook_hides_its_page(built_folder):
    notebook = json.dumps({"cells": [{"source": page(title="Alpha", draft="true").splitlines(keepends=True)}]})
    assert built_folder(PAGES | {"../posts/a.ipynb": notebook}).map().listed == ALL - {"/a.html"}


def test_a_draft_is_found_beside_another_built_copy_and_among_many_pictures(built_folder, monkeypatch):
    monkeypatch.setattr("twinmap.sources.html_site.originals.MOST_ENTRIES", 10)
    pictures = {f"../assets/{number}.png": "" for number in range(200)}
    folder = built_folder(PAGES | pictures | {"../src/a.md": page(title="Alpha", draft="true")})
    shutil.copytree(folder.out, folder.root / "preview")
    assert folder.map().listed == ALL - {"/a.html"}


def test_a_draft_whose_title_cannot_be_read_hides_the_page_of_its_name(built_folder):
    source = page(title="Alpha: a primer", draft="true")
    assert built_folder(PAGES | {"../src/a.md": source}).map().listed == ALL - {"/a.html"}


@pytest.mark.parametrize(("name", "text"), [("hugo.toml", "baseURL = "), ("mkdocs.yml", "exclude_docs: [")])
def test_nothing_is_mapped_while_a_generators_settings_cannot_be_read(built_folder, name, text):
    folder = built_folder(PAGES | {f"../{name}": text})
    before = snapshot(folder.out)
    assert 'import_from = "none"' in folder.refusal()
    assert snapshot(folder.out) == before
    assert folder.write({"../twinmap.toml": 'import_from = "none"'}).map().listed == ALL


@pytest.mark.parametrize(
    ("rules", "is_listed"),
    [("'max-image-preview: none'", True), ("[nofollow]", True), ("none", False), ("No-Index", False), ("false", False)],
)
def test_robots_rules_in_front_matter_mean_what_they_do_in_a_page(site, rules, is_listed):
    assert ("/a/" in site({"a.md": page("# A", robots=rules), "b.md": "# B"}).build().listed) is is_listed


def test_pages_that_all_name_the_other_scheme_are_listed_with_a_warning(built_folder):
    canonical = '<link rel="canonical" href="http://example.org/{}"><main>'
    built = built_folder({name: text.replace("<main>", canonical.format(name)) for name, text in PAGES.items()}).map()
    assert len(built.listed) >= len(ALL)
    assert "name http://example.org as their canonical site" in built.said


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("content/x.md", "Title: Alpha\nDate: 2020-01-01\nStatus: draft\n\nWords."),
        ("content/x.md", "Title: Alpha\nStatus: hidden\n\nWords."),
        ("content/x.md", "Title: Alpha\nDate: 2999-01-01\n\nWords."),
        ("_posts/2999-01-01-a.md", page(title="Alpha")),
    ],
)
def test_a_source_hides_its_page_in_its_own_generators_way(built_folder, name, text):
    assert built_folder(PAGES | {f"../{name}": text}).map().listed == ALL - {"/a.html"}


def test_posts_of_one_name_and_title_are_told_apart_by_their_dates(built_folder):
    pages = {f"{year}/03/04/news.html": html("News") for year in (2020, 2021)}
    sources = {f"../_posts/{year}-03-04-news.md": page(title="News", published=year == 2020) for year in (2020, 2021)}
    assert built_folder(linked(pages) | sources).map().listed == {"/2020/03/04/news.html"}


def test_a_list_gives_away_no_hidden_page_nor_its_tag(built_folder):
    teaser = (
        '<article><h2 id="{0}"><a href="/{0}.html">{1}</a></h2><p>All that is known of {1}, in brief.</p></article>'
    )
    secret, public = teaser.format("s", "Secret plans"), teaser.format("a", "Alpha")
    lists = {"posts.html": f"<h1>Posts</h1>{secret}{public}", "tags/secret.html": f"<h1>Secret tag</h1>{secret}"}
    files = linked({"a.html": html("Alpha"), **lists}) | {"s.html": html("Secret plans")}
    files["index.html"] = files["index.html"].replace(">tags/secret.html<", ">A tag<")  # its own text is searched
    built = built_folder(files | {"../src/s.md": page(title="Secret plans", draft="true")}).map()
    assert built.listed == {"/a.html", "/posts.html"}
    assert not [name for name, data in snapshot(built.out).items() if name not in files and b"ecret" in data]


@pytest.mark.parametrize(
    ("home", "text"),
    [
        ('<nav><ul><li><a href="/">Home</a><li style="display: none"><a href="s.html">Soon</a></ul></nav>', html("S")),
        ('<a href="s.html">Staff</a>', '<title>Locked</title><div hidden><form><input type="password"></form></div>'),
    ],
)
def test_a_hidden_item_of_a_menu_and_an_encrypted_page_are_left_out(built_folder, home, text):
    assert built_folder(PAGES | {"index.html": PAGES["index.html"] + home, "s.html": text}).map().listed == ALL


@pytest.mark.parametrize("pattern", ["staff/", "/staff/", "public/staff/", "https://example.org/staff/"])
def test_exclude_takes_a_path_from_the_sites_folder_or_a_full_address(built_folder, pattern):
    assert built_folder(PAGES | {"../twinmap.toml": f'exclude = ["{pattern}"]'}).map().listed == {"/a.html"}


@pytest.mark.parametrize(
    "lines",
    [
        *("pasword: abc", "privte: true", "staus: draft", "robots: noidex", "protected: true", "permalink: false"),
        *("expires: 2001-01-01", "expirationDate: 2001-01-01", "pubDatetime: 2999-01-01", "build: {list: never}"),
        "---\n# A\n\nexpiryDate: 2001-01-01\n\nWords.\n",
    ],
)
def test_a_line_that_is_meant_to_hide_a_markdown_page_keeps_it_off_the_maps(site, lines):
    assert site({"a.md": f"---\n{lines}\n---\n# A", "b.md": "# B"}).build().listed == {"/b/"}


@pytest.mark.parametrize("line", ["darft: true", "publishDat: 2999-01-01", "status: draft"])
def test_a_slip_under_cascade_holds_back_the_pages_below(site, line):
    built = site({"s/_index.md": f"---\ncascade:\n  {line}\n---\n# S", "s/a.md": "# A", "b.md": "# B"}).build()
    assert "/s/a/" not in built.listed
    assert "under cascade" in built.said


def test_a_flag_that_has_slid_into_a_long_description_is_an_error(site):
    assert "take away its indent" in site({"a.md": "---\ndescription: >\n  Words\n  draft: true\n---\n"}).refusal()


@pytest.mark.parametrize(
    ("name", "text", "is_hidden"),
    [
        ("staff/.htaccess", "Require valid-user", True),
        ("_headers", "/staff/*\n  Basic-Auth: ann:key", True),
        ("_headers", "/staff/*\n  X-Robots-Tag: noindex", True),
        ("_headers", "/*\n  X-Robots-Tag: noindex", False),  # a staging site, whose map is marked too
        (".htaccess", "Require valid-user", False),
    ],
)
def test_a_build_quotes_no_page_that_its_host_will_close(site, name, text, is_hidden):
    files = {"a.md": "# A", "staff/_index.md": "# SECRET", "staff/pay.md": "# SECRET\n\nSECRET pay."}
    out = site(files | {f"../static/{name}": text}, 'static = "static"').build().out
    public = [path for path in out.rglob("*") if path.is_file() and "staff" not in path.relative_to(out).parts]
    assert any(b"secret" in path.read_bytes().lower() for path in public) is not is_hidden
    assert "SECRET pay." in (out / "staff/pay/index.html").read_text()
