"""What `map` does with the files of the owner and of other programs."""

import os
import shutil

import pytest
from html_folders import BASE, html, linked, urlset
from sites import snapshot

PAGES = linked({f"{name}.html": html(name.title()) for name in ("alpha", "beta", "gamma", "thanks")})
OMITTING = {"sitemap.xml": urlset("/", "/alpha.html", "/beta.html", "/gamma.html")}


@pytest.mark.parametrize(
    "rules", [b"# caf\xe9\r\nUser-agent: *\r\nDisallow: /own/\r\n", b"User-agent: *\nDisallow: /\xf3\xf0\xee\xea/"]
)
def test_the_owners_robots_txt_keeps_its_bytes(built_folder, rules):
    folder = built_folder(PAGES | {"robots.txt": rules})
    for _ in range(2):
        data = folder.map().file("/robots.txt").read_bytes()
        assert data.startswith(rules)
        assert data.count(f"Sitemap: {BASE}/sitemap.xml".encode()) == 1


def test_a_robots_txt_that_crawlers_cannot_read_is_left_and_named(built_folder):
    folder = built_folder(PAGES | {"robots.txt": "User-agent: *\nDisallow: /own/".encode("utf-16")})
    before = snapshot(folder.out)
    assert "UTF-8" in folder.refusal("--force")
    assert snapshot(folder.out).items() >= before.items()


def test_a_generators_sitemap_is_known_by_its_content_and_not_its_name(built_folder):
    others = {"sitemap-forum.xml": urlset("/forum/1", "/forum/2"), "sitemap-notes.xml": "<notes/>"}
    named = {"robots.txt": f"Sitemap: {BASE}/all.xml\n", "all.xml": OMITTING["sitemap.xml"]}
    built = built_folder(PAGES | others | named).map("--force")
    assert built.listed == {"/alpha.html", "/beta.html", "/gamma.html"}
    assert {name: built.text(f"/{name}") for name in others} == others
    assert not built.holds("all.xml")


def test_with_the_record_lost_our_sitemap_is_not_taken_for_the_owners_choice(built_folder):
    folder = built_folder(PAGES | {"thanks.html": html("Thanks", head='<meta name="robots" content="noindex">')})
    folder.map()
    for state in (folder.out / ".twinmap-build", folder.root / ".twinmap"):
        shutil.rmtree(state)
    assert "/thanks.html" in folder.write(PAGES).map("--force").listed


@pytest.mark.parametrize("steps", range(0, 24, 3))
def test_a_killed_run_forgets_nothing_that_the_generators_sitemap_omitted(built_folder, monkeypatch, steps):
    folder, left, replace = built_folder(PAGES | OMITTING), iter(range(steps)), os.replace

    def until_killed(*names):
        if next(left, None) is None:
            raise KeyboardInterrupt
        replace(*names)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", until_killed)
        folder.run("--force")
    assert "/thanks.html" not in folder.map("--force").listed
