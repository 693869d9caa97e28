"""The map inside real generators' themes, and beside Material's instant navigation."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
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
        context.route(lambda url: not url.startswith(f"{base_url}/"), lambda route: route.abort())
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


PALETTES = (
    "palette: [{scheme: default, toggle: {icon: material/brightness-7, name: To dark}},"
    " {scheme: slate, toggle: {icon: material/brightness-4, name: To light}}]"
)
DARK_SKIN = """---
---
$background-color: #181818; $text-color: #bbb; $brand-color: #79b8ff; $grey-color: #999;
@import "minima";
"""


def in_theme(theme, base_url):
    if theme == "material":
        files = with_map_page("material", base_url)
        settings = files["mkdocs.yml"].replace("navigation.instant]", "navigation.tabs, navigation.tabs.sticky]")
        return files | {"mkdocs.yml": settings.replace("font: false", f"font: false, {PALETTES}")}
    if theme == "furo":
        pytest.importorskip("furo")
        return with_map_page("sphinx", base_url) | {"source/conf.py": 'project = "Acme"\nhtml_theme = "furo"'}
    files = with_map_page("jekyll", base_url)
    return files | {
        "_config.yml": "title: Acme\ntheme: minima\ndefaults: [{scope: {path: ''}, values: {layout: page}}]",
        "_layouts/default.html": """<!doctype html><html lang="en">{% include head.html %}{% include header.html %}
            <main class="page-content"><div class="wrapper">{{ content }}</div></main>""",
        "assets/main.scss": DARK_SKIN,
    }


def switch_to(tab, theme, mode):
    """With the theme's own switch. The Jekyll skin is always dark."""
    if theme == "material" and mode == "dark":
        tab.get_by_title("To dark").click()
    while theme == "furo" and tab.locator("body").get_attribute("data-theme") != mode:
        tab.locator(".theme-toggle:visible").click()


def lightness(tab, selector):
    """Of the first background at or behind an element, from 0 to 255."""
    return tab.locator(selector).evaluate("""node => {
        const paint = new OffscreenCanvas(1, 1).getContext("2d");
        paint.globalCompositeOperation = "destination-over";
        for (; node; node = node.parentElement) {
            paint.fillStyle = getComputedStyle(node).backgroundColor;
            paint.fillRect(0, 0, 1, 1);
        }
        const [, green, , opacity] = paint.getImageData(0, 0, 1, 1).data;
        return opacity ? green : 255;
    }""")


def faint_texts(tab, within):
    """Axe gives no verdict on a text that a pseudo-element may lie behind, so the magnifier is taken away."""
    tab.add_style_tag(content="#twinmap .finder::before { content: none !important; }")
    tab.wait_for_function("!document.getAnimations().length")
    found = Axe().run(tab, context=within, options={"runOnly": ["color-contrast"]}).response
    assert len(found["passes"][0]["nodes"]) > 15
    return [(node["html"][:80], node["any"][0]["message"]) for rule in found["violations"] for node in rule["nodes"]]


@pytest.mark.parametrize("mode", ["light", "dark"])
@pytest.mark.parametrize(("theme", "name"), [("material", "material"), ("furo", "sphinx"), ("minima", "jekyll")])
def test_the_map_and_its_matches_follow_the_pages_colours_and_not_the_systems(open_site, theme, name, mode):
    tab = open_site(name, partial(in_theme, theme))
    tab.emulate_media(color_scheme="dark" if mode == "light" else "light")
    switch_to(tab, theme, mode)
    follow(tab, "Site map")
    for is_first in (True, False):
        expect(tab.locator("#twinmap .crumbs")).to_have_count(0 if is_first else 1)
        expect(tab.get_by_role("combobox", name="Search all pages")).to_be_visible()
        is_dark = mode == "dark" or theme == "minima"
        assert (lightness(tab, "#twinmap") < 128) == is_dark
        if is_first:
            tab.locator("#twinmap .folded a").first.hover()
        assert faint_texts(tab, "#twinmap") == []
        tab.get_by_role("combobox", name="Search all pages").fill("note")
        tab.get_by_role("option").first.wait_for()
        tab.keyboard.press("ArrowDown")
        assert (lightness(tab, "#twinmap .matches") < 128) == is_dark
        assert faint_texts(tab, "#twinmap .finder") == []
        if is_first:
            tab.keyboard.press("Escape")
            tab.locator("#twinmap .folded a").first.click()


@pytest.mark.parametrize(
    ("theme", "name", "header"), [("material", "material", ".md-header"), ("furo", "sphinx", ".mobile-header")]
)
def test_a_link_to_a_line_of_the_map_lands_below_the_themes_sticky_header(open_site, theme, name, header):
    tab = open_site(name, partial(in_theme, theme))
    follow(tab, "Site map")
    expect(tab.get_by_role("combobox", name="Search all pages")).to_be_visible()
    tab.set_viewport_size({"width": 1400 if theme == "material" else 700, "height": 400})
    tab.add_style_tag(content="#twinmap { padding-block: 100vh; } html { scroll-behavior: auto !important; }")
    tab.evaluate("location.hash = document.querySelector('#twinmap .lines [id]').id")
    tab.wait_for_function("scrollY > 0")
    above, line = (tab.locator(selector).bounding_box() for selector in (header, "#twinmap :target"))
    assert 0 < above["y"] + above["height"] <= line["y"] < 300


def test_with_instant_navigation_pages_swap_in_and_a_map_alone_loads_whole(open_site):
    tab = open_site("material", lambda base_url: material(base_url, f"{base_url}/map/"))
    tab.evaluate("window.stayed = true")
    follow(tab, "About")
    expect(tab.get_by_role("heading", name="About")).to_be_visible()
    assert tab.evaluate("window.stayed")
    follow(tab, "Site map")
    expect(tab.locator("body.twinmap h1")).to_have_text("Site map")
