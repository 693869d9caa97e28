"""The map inside real generators' themes, and beside Material's instant navigation."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from projects import JEKYLL_LAYOUT, PROJECTS, post, rst, text
from sites import page

NOTES = range(30)
SETTINGS = {"twinmap.toml": "[map]\nlinks_per_page = 12"}


def material(base_url, map_item):
    theme = "theme: {name: material, font: false, features: [navigation.instant]}"
    notes = ", ".join(f"notes/n{n}.md" for n in NOTES)
    nav = f"nav: [index.md, about.md, {{Site map: '{map_item}'}}, {{Notes: [{notes}]}}]"
    files = {f"docs/notes/n{n}.md": text(f"Note {n}") for n in NOTES}
    return files | {"mkdocs.yml": f"site_name: Acme\nsite_url: {base_url}/\n{theme}\n{nav}"}


def with_map_page(name, base_url):
    if name == "material":
        return material(base_url, "map.md") | {"docs/map.md": "# Site map\n\n[twinmap]"}
    if name == "sphinx":
        contents = ".. toctree::\n   :glob:\n\n   about\n   guide\n   map\n   notes/*\n"
        files = {f"source/notes/n{n}.rst": rst(f"Note {n}") for n in NOTES}
        return files | {
            "source/index.rst": rst("Welcome", contents),
            "source/map.rst": "Site map\n========\n\n[twinmap]",
        }
    files = {f"_posts/2020-01-{n + 1:02}-n{n}.md": post(f"Note {n}") for n in NOTES}
    layout = JEKYLL_LAYOUT.replace("</nav>", '<a href="/map/">Site map</a></nav>')
    return files | {"_layouts/default.html": layout, "map.md": page("[twinmap]", title="Site map", permalink="/map/")}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def open_site(browser, tmp_path):
    servers, context = [], browser.new_context(viewport={"width": 1400, "height": 900})

    def publish(name, files):
        project = PROJECTS[name]
        servers.append(
            server := ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / project.out))
        )
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        base_url = f"http://127.0.0.1:{server.server_port}"
        project.write(tmp_path, SETTINGS | files(base_url))
        project.publish(tmp_path, base_url)
        tab = context.new_page()
        tab.goto(f"{base_url}/", wait_until="networkidle")
        return tab

    yield publish
    context.close()
    for server in servers:
        server.shutdown()
        server.server_close()


def follow(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()


def search_and_open(tab, title):
    tab.get_by_role("combobox", name="Search all pages").fill(title)
    tab.get_by_role("option").first.click()
    expect(tab.get_by_role("heading", name=title)).to_be_visible()


@pytest.mark.parametrize("name", ["material", "sphinx", "jekyll"])
def test_the_map_is_reached_from_the_themes_menu_and_its_search_works_on_each_page(open_site, name):
    tab = open_site(name, partial(with_map_page, name))
    for title in ("Note 17", "Note 18"):  # the second time, Material swaps the page in without loading it
        follow(tab, "Site map")
        expect(tab.get_by_role("link", name="About", exact=True).first).to_be_visible()
        assert tab.locator("#twinmap .matches").bounding_box()["height"] == 0  # a closed box shows nothing below it
        search_and_open(tab, title)
    follow(tab, "Site map")
    tab.locator("#twinmap .folded a").first.click()
    expect(tab.locator("#twinmap .crumbs")).to_be_visible()
    search_and_open(tab, "Note 19")
    tab.go_back()
    expect(tab.get_by_role("combobox", name="Search all pages")).to_have_value("Note 19")


def test_with_instant_navigation_pages_swap_in_and_a_map_alone_loads_whole(open_site):
    tab = open_site("material", lambda base_url: material(base_url, f"{base_url}/map/"))
    tab.evaluate("window.stayed = true")
    follow(tab, "About")
    expect(tab.get_by_role("heading", name="About")).to_be_visible()
    assert tab.evaluate("window.stayed")
    follow(tab, "Site map")
    expect(tab.locator("body.twinmap h1")).to_have_text("Site map")
