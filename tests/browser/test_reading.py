"""Reading a page, losing one's way, and opening a sitemap."""

import re

import pytest
from playwright.sync_api import expect
from sites import page

CHAPTER = "/science/optics/two/waves/"
TOO_SMALL = """() => [...document.querySelectorAll("a, summary, input")]
  .filter((control) => control.checkVisibility() && !control.closest(".text, .skip, .folded"))
  .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44).map((control) => control.outerHTML)"""


def test_a_books_contents_are_open_where_there_is_room_and_need_no_script(visit):
    for width in (1440, 360):
        tab = visit(CHAPTER, width, java_script_enabled=False)
        link = tab.locator(".chapters").get_by_text("Rays", exact=True)
        expect(link).to_be_visible(visible=width > 360)
        if width == 360:
            tab.locator(".chapters summary").click()
        link.click()
        expect(tab.locator("h1")).to_have_text("Rays")


def test_a_late_chapter_is_in_sight_in_its_books_contents(open_folder, site):
    files = {f"book/{number}.md": f"# Lesson {number}\n\n" + "Words.\n\n" * 50 for number in range(40)}
    tab = open_folder(site(files | {"book/_index.md": page(kind="textbook")}).build().out, "/book/35/")
    expect(tab.locator(".chapters [aria-current]")).to_be_in_viewport(ratio=1)
    assert tab.evaluate("scrollY") == 0


def test_a_pages_headings_are_listed_beside_it_and_folded_on_a_phone(visit):
    for width in (1440, 360):
        tab = visit("/science/optics/one/lesson/", width, java_script_enabled=False)
        link = tab.locator(".outline a").first
        expect(link).to_be_visible(visible=width > 360)
        if width == 360:
            tab.locator(".outline summary").click()
        link.click()
        expect(tab).to_have_url(re.compile("#."))


def test_the_words_of_a_broken_picture_are_dark_on_its_light_ground(open_folder, site):
    tab = open_folder(site({"a.md": "![A ray](/gone.png)"}).build().out, "/a/")
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator(".text img")).to_have_css("background-color", "rgb(253, 252, 250)")
    expect(tab.locator(".text img")).to_have_css("color", "rgb(29, 32, 37)")


def test_on_a_phone_the_maps_search_box_comes_before_its_words(visit):
    tab = visit("/map/", 360)
    assert tab.locator(".finder").bounding_box()["y"] < tab.locator(".own").bounding_box()["y"]


@pytest.mark.parametrize("path", ["/map/", "/science/optics/one/lesson/", "/science/optics/"])
def test_touch_targets_are_44_pixels_on_a_phone(visit, path):
    tab = visit(path, 360)
    tab.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    assert tab.evaluate(TOO_SMALL) == []


def test_the_language_menu_closes_on_escape(visit):
    tab = visit("/map/")
    tab.locator(".languages summary").click()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("link", name="Русский")).to_be_hidden()
    expect(tab.locator(".languages summary")).to_be_focused()


def test_the_language_menu_opens_the_other_map_at_the_same_section(open_folder, site):
    files = {f"{name}/{number}.md": "" for name in "ab" for number in range(80)} | {"b/0.ru.md": ""}
    tab = open_folder(site(files, 'languages = ["en", "ru"]').build().out, "/map/b/")
    tab.locator(".languages summary").click()
    tab.get_by_role("link", name="Русский").click()
    expect(tab).to_have_url(re.compile("/map/ru/#b/$"))


def test_a_lone_subsection_takes_the_width_of_the_map(open_folder, site):
    tab = open_folder(site({f"s/book/part/{name}.md": "" for name in "abcd"}).build().out, "/map/")
    first, second = (tab.locator(f"[id='s/book/part/{name}/']").bounding_box() for name in "ab")
    assert first["y"] == second["y"] and first["width"] > 200


def test_a_built_alias_keeps_the_anchor(open_folder, site):
    folder = site({"a.md": page("## Two", aliases="[/old/]")})
    tab = open_folder(folder.out, "/")
    address = tab.url.rstrip("/")
    folder.build("--base-url", address)
    tab.goto(f"{address}/old/#two")
    expect(tab).to_have_url(f"{address}/a/#two")


def test_a_wrong_address_is_answered_in_its_language_with_the_nearest_pages(open_folder, site):
    files = {"s/fractions.md": "# Parts", "s/fractions.ru.md": "# Дроби", "s/b.md": "# Free fall", "404.ru.md": "# Увы"}
    built = site(files, 'languages = ["en", "ru"]').build()
    for path, heading, nearest in (
        ("/ru/s/fracitons/", "Увы", "Дроби"),
        ("/old/fractions.html", "Page not found", "Parts"),
        ("/free-fal/", "Page not found", "Free fall"),
    ):
        tab = open_folder(built.out, path)
        expect(tab.locator(".nearest a").first).to_have_text(nearest)
        expect(tab.locator("h1")).to_have_text(heading)
        expect(tab.get_by_role("combobox")).to_be_visible()


def test_a_wrong_address_also_offers_the_folder_that_does_exist(open_folder, site):
    built = site({"maths/_index.md": "# Sums", "maths/a.md": "", "rope.md": "# A rope"}).build()
    expect(open_folder(built.out, "/maths/gone/nope/").locator(".nearest a")).to_have_text(["A rope", "Sums"])


def test_a_sitemap_is_a_list_that_names_the_map(open_folder, site):
    tab = open_folder(site({"a.md": "", "b.md": ""}).build().out, "/sitemap-articles.xml")
    tops = tab.evaluate("[...document.querySelectorAll('loc')].map((loc) => loc.getBoundingClientRect().top)")
    assert len(set(tops)) == 2
    notice = tab.evaluate("getComputedStyle(document.documentElement, '::before').content")
    assert re.search("people is at https://example.org/map/", notice)


def test_a_sitemap_can_be_read_on_a_phone_and_names_its_columns(browser, library):
    phone = {"width": 390, "height": 800}
    tab = browser.new_page(viewport=phone, screen=phone, is_mobile=True)
    tab.goto(f"{library.base_url}/sitemap-sections.xml")
    assert tab.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize) * 390 / innerWidth") >= 14
    assert tab.evaluate("getComputedStyle(document.querySelector('url'), '::before').content") == '"Address"'
    tab.close()


def test_a_wide_table_has_a_shadow_and_a_matrix_is_centred(open_folder, site):
    text = "| " + "Column | " * 30 + "\n|" + "---|" * 30 + "\n\n$$\\begin{matrix} 1 \\\\ 3333 \\end{matrix}$$"
    tab = open_folder(site({"a.md": text}).build().out, "/a/")
    assert "gradient" in tab.locator(".table-scroll").evaluate("(box) => getComputedStyle(box).backgroundImage")
    short, long = (number.bounding_box() for number in tab.locator("mn").all())
    assert short["x"] + short["width"] / 2 == pytest.approx(long["x"] + long["width"] / 2, abs=1)
