"""The redirect pages that `map` writes for [redirects]."""

import shutil

import pytest
from html_folders import BASE, HtmlFolder, html, linked
from sites import run

LINE = '[redirects]\n"/old/" = "/new/"\n'


@pytest.fixture
def folder(tmp_path):
    return HtmlFolder(tmp_path).write(linked({"new/index.html": html("New")}) | {"../twinmap.toml": LINE})


def leads_to(file):
    return file.read_text().partition("url=")[2].partition('"')[0]


def maps_in(out):
    return "".join(file.read_text() for file in (*out.glob("sitemap*.xml"), *out.glob("map/**/*.*")))


def test_an_old_address_redirects_is_on_neither_map_and_goes_with_its_line(folder):
    folder.map()
    assert leads_to(folder.out / "old/index.html") == f"{BASE}/new/"
    assert "0 written" in folder.map().said
    assert "/old/" not in maps_in(folder.out)
    folder.write({"../twinmap.toml": ""}).map()
    assert not (folder.out / "old").exists()


@pytest.mark.parametrize(
    ("line", "file", "to"),
    [
        ('"/a/b.html" = "/new/#part"', "a/b.html", f"{BASE}/docs/new/#part"),
        ('"/я b" = "https://example.com/"', "я b/index.html", "https://example.com/"),
        ('"/a/" = "/b/"\n"/b/" = "/new/"', "a/index.html", f"{BASE}/docs/new/"),
    ],
)
def test_paths_start_at_the_sites_top(folder, line, file, to):
    folder.write({"../twinmap.toml": f"[redirects]\n{line}"}).map(base_url=f"{BASE}/docs")
    assert leads_to(folder.out / file) == to


def test_a_page_that_is_linked_only_by_its_old_address_is_listed(folder):
    folder.write({"index.html": html("Home", links=["old/"])}).map()
    assert f"{BASE}/new/" in maps_in(folder.out)
    folder.write({"index.html": html("Home")}).map()
    assert f"{BASE}/new/" not in maps_in(folder.out)


@pytest.mark.parametrize("file", ["old/index.html", "old"])
@pytest.mark.parametrize("was_ours", [False, True])
def test_an_owners_file_is_never_replaced_or_removed(folder, file, was_ours):
    if was_ours:
        folder.map()
        shutil.rmtree(folder.out / "old")
    folder.write({file: html("Mine")})
    assert f"no redirect is written at /old/, as {file} is already there" in folder.map("--force").said
    folder.write({"../twinmap.toml": ""}).map("--force")
    assert (folder.out / file).read_text() == html("Mine")


def test_a_generators_own_redirect_stays_without_a_warning(folder):
    alias = '<meta http-equiv="refresh" content="0; url=/new/">'
    assert "warning" not in folder.write({"old/index.html": alias}).map("--force").said
    assert (folder.out / "old/index.html").read_text() == alias


def test_a_minified_redirect_page_is_still_ours(folder):
    folder.map()
    file = folder.out / "old/index.html"
    file.write_text(file.read_text().replace("\n", ""))
    folder.write({"../twinmap.toml": ""}).map("--force")
    assert not file.exists()


@pytest.mark.parametrize("old", ["/?p=12", "/../up/", "/map/", "/.git/x/", "", "/" + "x" * 300])
def test_an_address_that_can_have_no_page_gets_a_warning(folder, old):
    before = set(folder.root.rglob("*.html"))
    assert "warning" in folder.write({"../twinmap.toml": f'[redirects]\n"{old}" = "/new/"'}).map().said
    assert set(folder.root.rglob("*.html")) - before == {folder.out / "map/index.html"}


def test_a_file_of_redirects_alone_leaves_the_generators_settings_in_force(folder):
    folder.write({"../mkdocs.yml": "site_name: Docs\nsite_url: https://example.net/", "../docs/index.md": "# Home"})
    folder.map(base_url=None)
    assert leads_to(folder.out / "old/index.html") == "https://example.net/new/"


def test_a_running_site_gets_a_page_only_where_it_does_not_answer(server, tmp_path):
    def map_site():
        result = run("map", server.url, "-o", out, "--site", tmp_path, "--force")
        assert result.exit_code == 0, result.output
        return result.output

    out, olds = tmp_path / "out", ("/gone/", "/page/", "/bare", "/moved/", "/mine/")
    (tmp_path / "twinmap.toml").write_text("[redirects]\n" + "".join(f'"{old}" = "/new/"\n' for old in olds))
    server.routes |= {"/": html("Home", links=["new/"]), "/new/": html("New"), "/page/": html("A"), "/bare": html("B")}
    server.routes["/moved/"] = (301, {"Location": "/new/"}, "")
    (out / "mine").mkdir(parents=True)
    (out / "mine/index.html").write_text("Mine")
    assert map_site().count("no redirect is written") == 3
    assert {file.parent.name for file in out.glob("*/index.html")} == {"gone", "map", "mine"}
    for answer in ((out / "gone/index.html").read_text(), (500, {}, "")):  # once uploaded, and in an outage
        server.routes["/gone/"] = answer
        map_site()
        assert leads_to(out / "gone/index.html") == f"{server.url}/new/"
    (out / "gone/index.html").write_text("Mine too")
    (tmp_path / "twinmap.toml").write_text("")
    map_site()
    assert [(out / name / "index.html").read_text() for name in ("mine", "gone")] == ["Mine", "Mine too"]
