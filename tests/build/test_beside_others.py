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


@pytest.mark.parametrize("job", ["map", "build"])
def test_with_the_record_lost_no_file_of_the_old_search_index_stays(built_folder, site, job):
    text = " ".join(f"secret{number}" for number in range(30_000))
    if job == "map":
        folder = built_folder(PAGES | {"alpha.html": html("Alpha", f"<p>{text}</p>")})
    else:
        folder = site({"alpha.md": text})
    getattr(folder, job)()
    assert len(list(folder.out.glob("map/search/texts-*"))) > 1
    shutil.rmtree(folder.out / ".twinmap-build")
    shutil.copytree(folder.out / "map/search", folder.out / "map/de/search")  # as of a language that has gone
    shutil.copy(folder.out / "map/search.json", folder.out / "map/de")
    (folder.out / "map/search/mine.json").write_text("[]")
    getattr(folder.write(PAGES if job == "map" else {"alpha.md": "Open"}), job)("--force")
    assert not any(b"secret" in data for data in snapshot(folder.out).values())
    assert (folder.out / "map/search/mine.json").exists()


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


@pytest.mark.parametrize(
    "place", ['<div id="twinmap"/>', '<div id="twinmap">', '<div id="twinmap"><p>Call 555.</p></div>']
)
def test_the_owners_text_in_the_place_for_the_map_stays(built_folder, place):
    folder = built_folder(PAGES | {"map/index.html": html("Site map", f"{place}<p>Call 555.</p>")})
    first = folder.map().text("/map/")
    assert first.count("Call 555.") == 1 + place.count("555")
    assert folder.map().text("/map/") == first


def test_a_sitemap_of_news_stays_and_each_that_goes_is_named(built_folder):
    news = '</loc><n:news xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"/>'
    others = {
        "sitemap-news.xml": urlset("/alpha.html").replace("</loc>", news),
        "sitemap-old.xml": urlset("/beta.html"),
    }
    built = built_folder(PAGES | OMITTING | others).map("--force")
    assert built.text("/sitemap-news.xml") == others["sitemap-news.xml"]
    assert "Removed sitemap-old.xml" in built.said


def test_the_owners_robots_txt_keeps_its_mode_and_a_link_is_not_replaced(built_folder):
    folder = built_folder(PAGES | {"../rules.txt": "User-agent: *\nDisallow: /own/\n"})
    robots = folder.out / "robots.txt"
    robots.symlink_to("../rules.txt")
    assert "symbolic link" in folder.refusal("--force")
    robots.unlink()
    shutil.copy(folder.root / "rules.txt", robots)
    robots.chmod(0o664)
    folder.map()
    assert robots.stat().st_mode & 0o777 == 0o664


def test_a_withdrawn_page_that_no_record_holds_is_named_as_still_public(site):
    folder = site({"a.md": "# A", "b.md": "# B"})
    folder.build()
    shutil.rmtree(folder.out / ".twinmap-build")
    assert "/a/ is still public" in folder.write({"a.md": "---\ndraft: true\n---\n"}).build("--force").said


def test_the_owners_page_is_emptied_of_a_map_that_has_moved(built_folder):
    folder = built_folder(PAGES | {"map/index.html": html("Site map", "<p>[twinmap]</p>")})
    assert "Alpha" in folder.map().text("/map/")
    left = folder.write({"../twinmap.toml": '[map]\npath = "/contents/"'}).map().text("/map/")
    assert "Alpha" not in left
    assert "know of Site map" in left
