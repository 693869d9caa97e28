"""What a release stored opens whole. Each file of released/ is a site's folder as that commit left it, less assets."""

import json
from pathlib import Path

import pytest
from html_folders import BASE, HtmlFolder, html
from sites import Built, Folder, run, snapshot

OWNERS = {"CNAME": "example.org", "app/index.html": html("App"), "map/atlas.html": html("Atlas")}


def restored(name, root):
    files = json.loads(Path(__file__).with_name("released").joinpath(f"{name}.json").read_text("utf-8"))
    return HtmlFolder(root).write({f"../{name}": text for name, text in files.items()} | OWNERS)


@pytest.mark.parametrize("commit", ["189d335", "2a36550"])
def test_a_built_folder_keeps_its_dates_and_the_owners_files_and_loses_a_deleted_page(tmp_path, commit):
    out = restored(f"build-{commit}", tmp_path).out
    (tmp_path / "content/b.md").unlink()
    built = Folder(tmp_path, out).build()
    assert built.listed == {"/a/"}
    assert built.lastmod("/a/") == "2023-11-14T22:13:20Z"
    assert not (out / "b").exists()
    assert {name: built.text(f"/{name}") for name in OWNERS} == OWNERS
    assert built.text("/robots.txt").count("Disallow: /own/") == 1


@pytest.mark.parametrize("commit", ["189d335", "2a36550"])
def test_mapping_a_built_folder_removes_none_of_its_pages_and_build_still_can(tmp_path, commit):
    folder = restored(f"build-{commit}", tmp_path)
    pages = {name: data for name, data in snapshot(folder.out).items() if name.endswith(".html") and name[:3] != "map"}
    assert folder.map().listed == {"/a/", "/b/"}
    assert snapshot(folder.out).items() >= pages.items()
    (tmp_path / "content/b.md").unlink()
    Folder(tmp_path, folder.out).build()
    assert not (folder.out / "b").exists()


def test_a_mapped_folder_keeps_its_choices_and_its_dates(tmp_path):
    folder = restored("map-2a36550", tmp_path)
    before = Built(folder.out, BASE)
    dates = {path: before.lastmod(path) for path in before.entries}
    assert dates["/alpha.html"]
    assert "sitemap omits it" in run("explain", "/omitted.html", "--site", tmp_path).output
    built = folder.map()
    assert {path: built.lastmod(path) for path in built.entries} == dates
    assert {name: built.text(f"/{name}") for name in OWNERS} == OWNERS
    assert built.text("/robots.txt").startswith("User-agent: *\nDisallow: /own/\n")
    folder.write({"beta.html": html("Beta", "<p>New words.</p>")})
    assert folder.map().lastmod("/beta.html")


def test_the_owners_page_that_held_the_map_is_never_removed_as_ours(tmp_path):
    folder = restored("map-2a36550", tmp_path).write({"../twinmap.toml": '[map]\npath = "/contents/"'})
    assert "know of Site map" in folder.map("--force").text("/map/")
