"""Every kind of page can be read by anyone, on any screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from sites import page

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}


def kinds_of_page(library):
    further = next(to for to, _ in library.links("/map/") if to.startswith("/map/"))
    unbroken = next(path for path in library.listed if path.startswith("/Donau") and path.endswith("/a/"))
    pages = ["/science/", "/science/optics/", "/science/optics/one/lesson/", "/words/cafe/", "/404.html"]
    return ["/map/", further, "/map/fa/", *pages, unbroken]


def violations(tab):
    found = Axe().run(tab, options=WCAG).response["violations"]
    return [(rule["id"], node["html"][:200]) for rule in found for node in rule["nodes"][:3]]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_no_kind_of_page_breaks_wcag(visit, library, scheme, width):
    tab = visit("/map/", width, color_scheme=scheme, bypass_csp=True)
    tab.get_by_role("combobox").fill("note")
    tab.get_by_role("option").first.wait_for()
    tab.keyboard.press("ArrowDown")
    assert violations(tab) == []
    for path in kinds_of_page(library):
        tab.goto(library.base_url + path)
        assert violations(tab) == [], path


def test_lists_that_scroll_beside_a_chapter_break_no_rule(open_folder, site):
    files = {f"book/{number}.md": "" for number in range(40)} | {"book/_index.md": page(kind="textbook")}
    files["book/35.md"] = "".join(f"## Part {number}\n\n" for number in range(40))
    assert violations(open_folder(site(files).build().out, "/book/35/")) == []


def test_nothing_scrolls_sideways_on_the_narrowest_phone(visit, library):
    tab = visit("/", 320)
    maps = {to for to, _ in library.links("/map/") if to.startswith("/map/")}
    paths = kinds_of_page(library)
    for path in ["/", *paths, *maps, paths[-1].removesuffix("a/"), "/deep/", max(library.listed, key=len)]:
        tab.goto(library.base_url + path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320, path


def test_the_stylesheet_leaves_a_hosts_own_page_alone(visit, library):
    markup = (
        '<h1>Host</h1><ul class="lines"><li><a href="#a">A</a></ul><pre class="highlight"><b class="k">if</b></pre>'
    )
    library.file("/host.html").write_text(f'<!doctype html><link rel="icon" href="map/icon.svg">{markup}')
    styles = """() => [...document.querySelectorAll("html, body, body *")].map(getComputedStyle)
        .map(style => [...style].map(name => style.getPropertyValue(name)).join())"""
    tab = visit("/host.html", color_scheme="dark")
    before = tab.evaluate(styles)
    tab.add_style_tag(url=f"{library.base_url}/map/twinmap.css")
    assert tab.evaluate(styles) == before
