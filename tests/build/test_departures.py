"""`build` and `map` name the addresses that left the sitemap."""

import shutil

import pytest
from html_folders import HtmlFolder, html, linked
from sites import Folder, page, snapshot

from twinmap.build import departures


@pytest.fixture
def site(tmp_path):
    settings = 'base_url = "https://example.org"\n[sitemap]\nurls_per_file = 4'
    pages = {f"{name}.md": page(f"All about {name}.", title=name) for name in ("lenses", "я", *"abcdefgh")}
    return Folder(tmp_path / "site", tmp_path / "out").write(pages | {"../twinmap.toml": settings})


def named(built):
    return [line.strip() for line in built.said.partition("left the sitemap")[2].splitlines() if line.startswith("  /")]


def test_each_address_that_left_is_named_once_with_what_became_of_it(site):
    assert named(site.build()) == []
    content = site.root / "content"
    (content / "lenses.md").rename(content / "optics.md")
    for name in ("я.md", "a.md"):
        (content / name).unlink()
    site.write({"b.md": page("B.", title="b", aliases="[/a/]"), "c.md": page("C.", title="c", noindex="true")})
    built = site.build()
    assert named(built) == [
        "/lenses/ moved to /optics/; to redirect it, add to content/optics.md: aliases: [/lenses/]",
        "/я/ is gone, with no redirect",
        "/c/ is still published",
        "/a/ redirects to https://example.org/b/",
    ]
    assert not built.holds("/я/")
    assert named(site.build()) == []


def test_a_large_site_knows_a_moved_page_that_was_added_or_edited_since_its_first_build(site, monkeypatch):
    monkeypatch.setattr(departures, "MOST_MARKED_OFTEN", 2)
    site.build()
    site.write({"later.md": page("Added later.", title="Later"), "a.md": page("New words.", title="a")}).build()
    for name in ("a", "later"):
        (site.root / f"content/{name}.md").rename(site.root / f"content/{name}2.md")
    assert [line.partition(";")[0] for line in named(site.build())] == [
        "/a/ moved to /a2/",
        "/later/ moved to /later2/",
    ]


def test_addresses_that_only_pass_to_another_sitemap_file_have_not_left(site):
    before = set(site.build().out.glob("sitemap*"))
    built = site.write({f"new-{number}.md": page(title=f"New {number}") for number in range(20)}).build()
    assert (bool(before - set(built.out.glob("sitemap*"))), named(built)) == (True, [])


def test_an_edit_writes_no_list_of_addresses_again(site):
    def lists():
        return {file: file.stat().st_ino for file in (site.root / ".twinmap").glob("listed-*")}

    site.build()
    before = lists()
    site.write({"a.md": page("New words.", title="a", lastmod="2020-01-01")}).build()
    assert before
    assert lists() == before


def test_map_names_them_though_the_generator_emptied_the_folder(tmp_path):
    folder = HtmlFolder(tmp_path).write(linked({f"{name}/index.html": html(name) for name in "abc"}))
    folder.map()
    shutil.rmtree(folder.out)
    folder.write(
        linked({"a2/index.html": html("a")}) | {"b/index.html": '<meta http-equiv="refresh" content="0;/a2/">'}
    )
    assert named(folder.map()) == [
        '/a/ moved to /a2/; to redirect it, add to [redirects] in twinmap.toml: "/a/" = "/a2/"',
        "/c/ is gone, with no redirect",
        "/b/ redirects to /a2/",
    ]
    assert not any(b"/c/" in data for data in snapshot(folder.out).values())


def test_a_page_whose_file_stays_needs_no_redirect(site):
    site.write({"s/_index.md": "# S"}).build()
    settings = (site.root / "twinmap.toml").read_text()
    assert "/s/ is still published" in named(
        site.write({"../twinmap.toml": f'index_urls = "file"\n{settings}'}).build()
    )
