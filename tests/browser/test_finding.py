"""A visitor gets from the map to a page: by clicks, by keyboard and by search."""

import re

import pytest
from playwright.sync_api import expect

CHAPTER = re.compile("/learn/science/optics/two/waves/$")


def offered(tab, query):
    tab.get_by_role("combobox").fill(query)
    expect(tab.get_by_role("search")).not_to_have_attribute("aria-busy", "true")
    expect(tab.get_by_role("status")).to_have_text(re.compile("found|No page"))
    return tab.locator("[role=option] > span").all_text_contents()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_deep_chapter_is_a_click_or_two_from_the_map(visit, scripts):
    tab = visit("/map/", java_script_enabled=scripts)
    expect(tab.get_by_role("combobox")).to_have_count(int(scripts))
    tab.get_by_role("link", name="2.1 Interference").click()
    expect(tab).to_have_url(CHAPTER)
    tab.get_by_role("link", name="Previous").click()
    tab.get_by_role("link", name="Previous").click()
    expect(tab.locator("h1")).to_have_text("Everything a lesson needs")


def test_the_count_of_a_folded_line_leads_to_its_pages_without_scripts(visit):
    tab = visit("/map/", java_script_enabled=False)
    tab.locator(".range .count").last.click(force=True)  # the link lies over it
    tab.get_by_role("link", name="Note 119", exact=True).click()
    expect(tab.locator("h1")).to_have_text("Note 119")


def test_the_keyboard_alone_reaches_a_deep_chapter(visit):
    tab = visit("/map/")
    tab.keyboard.press("Tab")
    expect(tab.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    tab.keyboard.press("Enter")
    for _ in range(120):
        tab.keyboard.press("Tab")
        if tab.evaluate("document.activeElement.textContent").endswith("Interference"):
            break
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(CHAPTER)


def test_search_shows_the_section_and_works_by_keyboard(visit):
    tab = visit("/map/")
    assert offered(tab, "interf") == ["2.1 Interference"]
    expect(tab.get_by_role("option")).to_contain_text("Science › Optics › Beyond rays")
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("combobox")).to_have_attribute("aria-expanded", "false")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("ArrowDown")
    chosen = tab.get_by_role("option", selected=True).get_attribute("id")
    expect(tab.get_by_role("combobox")).to_have_attribute("aria-activedescendant", chosen)
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(CHAPTER)


def test_a_match_can_be_clicked(visit):
    tab = visit("/map/", width=390)
    offered(tab, "interf")
    tab.get_by_role("option").click()
    expect(tab).to_have_url(CHAPTER)


def test_search_ignores_case_and_accents_in_any_script(visit):
    tab = visit("/map/")
    for query, titles in {
        "CAFE strasse": ["Café Straße"],
        "елка": ["Ёлка и сосна"],
        "сосной": ["Ёлка и сосна"],
        "折射": ["光的折射定律"],
        "o'zbek": ["Oʻzbek tili"],
        "wavelength": ["2.1 Interference"],
        "science interference": ["2.1 Interference"],
        "<img": ["<img src=x onerror=alert(1)>"],
        "zebra": [],
    }.items():
        assert offered(tab, query) == titles, query


def test_the_best_match_comes_first(visit):
    tab = visit("/map/")
    assert offered(tab, "optics")[:2] == ["Optics", "A history of optics"]
    assert offered(tab, "note 11")[0] == "Note 11"


def test_the_index_is_fetched_on_first_use_and_again_after_a_failure(visit):
    tab = visit("/map/")
    assert not tab.evaluate("performance.getEntriesByType('resource').some(entry => entry.name.endsWith('.json'))")
    tab.route("**/search.json", lambda route: route.fulfill(body="broken"))
    tab.get_by_role("combobox").fill("interf")
    expect(tab.get_by_role("status")).to_contain_text("could not be loaded")
    tab.unroute("**/search.json")
    assert offered(tab, "interfe") == ["2.1 Interference"]


def test_the_language_switcher_leads_to_the_same_page(visit):
    tab = visit("/science/optics/two/waves/", java_script_enabled=False)
    tab.locator(".languages summary").click()
    tab.get_by_role("link", name="Русский").click()
    expect(tab.locator("h1")).to_have_text("Интерференция")
