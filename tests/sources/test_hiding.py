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
    monkeypatch.setattr("twinmap.sources.html.originals.MOST_ENTRIES", 10)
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
