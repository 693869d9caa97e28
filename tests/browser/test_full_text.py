"""What the box shows for words of a page's text, and what it fetches for them."""

import re

import pytest
from indexes import in_small_files
from playwright.sync_api import expect
from sites import page

from .queries import answers

LESSON = """# Circuits

A circuit is a loop.

## Resistance

Wires warm up. A thin filament glows because it resists the current. So lamps shine.
"""


def opened(open_folder, site, files, settings=""):
    return open_folder(site(files, settings).build().out, "/map/")


def test_a_match_shows_its_sentence_and_path_and_opens_at_its_heading(open_folder, site):
    tab = opened(open_folder, site, {"physics/_index.md": "# Physics", "physics/circuits.md": LESSON})
    assert answers(tab, ["filament"]) == {"filament": ["/physics/circuits/#resistance"]}
    shown = tab.get_by_role("option").locator("> *").all_text_contents()
    assert shown[:3] == ["Circuits", "Resistance", "Physics"] and shown[3].startswith("A thin filament glows")
    expect(tab.locator("[role=option] mark")).to_have_text("filament")


def test_a_title_counts_most_then_a_heading_or_description_then_the_text(open_folder, site):
    files = {
        "a.md": "# One\n\nWords.\n\nA prism here.",
        "b.md": page("Words.", title="Two", description="A prism here."),
        "c.md": "# Three\n\nWords.\n\n## A prism",
        "d.md": "# A prism\n\nWords.",
    }
    assert answers(opened(open_folder, site, files), ["prism"])["prism"] == ["/d/", "/c/#a-prism", "/b/", "/a/"]


def test_pages_with_all_the_words_come_first_and_a_rare_word_weighs_more(open_folder, site):
    files = {f"{number}.md": "# Note\n\nWords.\n\nSome water." for number in range(9)}
    files |= {"rare.md": "# Note\n\nWords.\n\nSome quartz.", "z.md": "# Note\n\nWords.\n\nWater and quartz."}
    found = answers(opened(open_folder, site, files), ["water quartz"])["water quartz"]
    assert found[0] == "/z/" and found[1:2] in ([], ["/rare/"])


def test_the_box_says_when_it_shows_a_guess(open_folder, site):
    tab = opened(open_folder, site, {"a.md": "# Fasteners\n\nWords.\n\nNuts and bolts."})
    assert answers(tab, ["volts"]) == {"volts": ["/a/"]}
    expect(tab.get_by_role("status")).to_contain_text("No page has “volts”. Showing “bolts”.")
    answers(tab, ["bolts"])
    expect(tab.get_by_role("status")).not_to_contain_text("No page has")


@pytest.mark.parametrize("place", ["# {}", "# Note\n\nWords.\n\nIt is about {} here."])
def test_names_slips_and_unspaced_scripts_are_found_in_titles_and_in_text(open_folder, site, place):
    meant = {
        "c": "C",
        "c++": "C++",
        "c#": "C#",
        "wifi": "Wi-Fi",
        "setup": "Set up",
        "pythagorus": "Pythagoras",
        "maths": "Mathematics",
        "ohn": "Ohm",
        "phyton": "Python",
        "折射": "光的折射定律",
        "ひらがな": "これはひらがなです",
    }
    tab = opened(open_folder, site, {f"{at}.md": place.format(text) for at, text in enumerate(meant.values())})
    found = answers(tab, meant)
    assert found == {query: [f"/{at}/"] for at, query in enumerate(meant)}


def test_a_query_that_finds_nothing_offers_languages_in_the_same_script(open_folder, site):
    tab = opened(open_folder, site, {"a.md": "# Light", "a.de.md": "# Brechung"}, 'languages = ["en", "de"]')
    tab.get_by_role("combobox").fill("brechung")
    tab.get_by_role("option", name="Deutsch").click()
    expect(tab.get_by_role("option")).to_contain_text("Brechung")


def test_a_pages_words_never_become_markup(open_folder, site):
    text = "# A\n\nWords.\n\n## `<b>bold</b>`\n\nType `<img src=x onerror=alert(1)>` and quartz &amp;lt; glass."
    tab = opened(open_folder, site, {"a.md": text})
    answers(tab, ["quartz"])
    expect(tab.get_by_role("option")).to_contain_text("<img src=x onerror=alert(1)> and quartz &lt; glass.")
    expect(tab.locator("[role=option] :is(img, b)")).to_have_count(0)


def test_a_query_fetches_only_the_files_of_its_word_and_its_matches(open_folder, site, monkeypatch):
    in_small_files(monkeypatch)
    files = {f"{number}.md": f"# Note\n\nWords.\n\nOf w{number * 7919:07}x alone." for number in range(300)}
    folder, fetched = site(files), []
    tab = open_folder(folder.build().out, "/map/")
    tab.on("request", lambda request: fetched.extend(re.findall(r"/(pages|texts|words)-\d", request.url)))
    assert answers(tab, ["w0791900x"]) == {"w0791900x": ["/100/"]}
    assert (fetched.count("pages"), fetched.count("texts")) == (1, 1)
    assert fetched.count("words") <= 3 < len(list(folder.out.glob("map/search/words-*"))) / 4


@pytest.mark.parametrize(
    ("code", "query", "meant", "other"),
    [
        ("en", "3.14", "The ratio is about 3.14.", "Do exercise 14 on page 3. Then 3 more, and 14 again."),
        ("zh", "折射", "光会折射。", "他射箭，然后折纸。"),
        ("zh", "什么是折射率", "水的折射率较大。", "这是什么？"),
        ("ja", "カラス", "カラスは黒い。", "ガラスは硬い。"),
        ("ru", "угол", "Сумма углов.", "Другое."),
    ],
)
def test_the_page_with_the_word_itself_comes_first(open_folder, site, code, query, meant, other):
    files = {"a.md": f"# A\n\nX.\n\n{other}", "b.md": f"# B\n\nX.\n\n{meant}"}
    found = answers(opened(open_folder, site, files, f'languages = ["{code}"]'), [query])[query]
    assert found == (["/b/", "/a/"] if code == "en" else ["/b/"])
