"""Search finds the page that was meant, however many files its index has."""

import json
import random
import re
import subprocess
import sys

import pytest
from indexes import in_small_files
from playwright.sync_api import expect
from sites import PROJECT, Folder, page, run

from twinmap.render.search import words

from .queries import NONSENSE, answers, in_other_number, with_slips

MEANT = {
    "/map/": {
        "fracitons": "/fractions/",
        "algerba": "/algebra/",
        "pyhton": "/python/",
        "laws": "/ohms-law/",
        "3.2 Dictionaries": "/dictionaries/",
        "free-fall": "/free-fall/",
        "freefall": "/free-fall/",
        "what is momentum": "/momentum/",
        "how does momentum work": "/momentum/",
        "python lists": "/lists/",
        "simultanoeus equatons": "/simultaneous-equations/",
    },
    "/map/ru/": {"алгибра": "/algebra/", "алгебра": "/algebra/", "дробей": "/fractions/", "чисел": "/numbers/"},
}


@pytest.fixture(params=["few files", "many files"])
def either_index(request, monkeypatch):
    if request.param == "many files":
        in_small_files(monkeypatch)


def titles_on(built, start):
    blocks = [json.loads(file.read_bytes())["data"] for file in built.file(f"{start}search/x").parent.glob("pages-*")]
    return sorted(pair for block in blocks for pair in zip(block["titles"], block["hrefs"], strict=True))


def test_the_samples_pages_are_found_despite_slips_and_endings(either_index, open_folder, tmp_path):
    built = Folder(PROJECT, tmp_path).build("--base-url", "https://example.org")
    found = []
    for start in ("/map/", "/map/ru/", "/map/uz/"):
        tab, titles = open_folder(tmp_path, start), titles_on(built, start)
        meant = {with_slips(title, 1): href for title, href in titles}
        if start == "/map/":
            meant |= {in_other_number(title): href for title, href in titles}
        found += [meant[query] in hrefs[:3] for query, hrefs in answers(tab, meant).items()]
        for query, hrefs in answers(tab, MEANT.get(start, {})).items():
            assert any(href.endswith(MEANT[start][query]) for href in hrefs[:3]), query
        assert not any(answers(tab, [*NONSENSE, "heart"]).values())
    assert len(found) > 200 and sum(found) >= 0.95 * len(found)


@pytest.mark.parametrize(
    ("code", "title", "query"),
    [
        ("en", "Running", "runs"),
        ("de", "Gleichungen", "gleichung"),
        ("de", "Das Buch", "büchern"),
        ("es", "La luz", "luces"),
        ("ru", "Ошибки", "ошибок"),
        ("ru", "Повторяйте", "повторение"),
        ("uz", "Kasr", "kasrlarning"),
        ("uz", "Sinang", "sinash"),
        ("zh", "光的折射定律", "折射"),
        ("zh", "配置", "如何配置"),
        ("hi", "हिंदी व्याकरण", "व्याकरण"),
    ],
)
def test_word_forms_are_known_in_each_language(either_index, open_folder, site, code, title, query):
    files = {f"{number}.md": "" for number in range(9)} | {"a.md": f"# {title}"}
    built = site(files, f'languages = ["{code}"]').build()
    assert answers(open_folder(built.out, "/map/"), [query]) == {query: ["/a/"]}


def test_exact_words_come_first_and_descriptions_count(either_index, open_folder, site):
    texts = {"a": "# Law", "b": "# Three laws of motion", "c": "# C\n\nThe laws hold.", "d": "# Lawn", "e": "", "f": ""}
    tab = open_folder(site({f"{name}.md": text for name, text in texts.items()}).build().out, "/map/")
    assert answers(tab, ["laws"]) == {"laws": ["/b/", "/a/", "/c/"]}


def test_a_word_that_no_page_has_is_passed_over_and_the_box_says_so(either_index, open_folder, site):
    titles = ["Shared birthdays", "Newton's laws of motion", "Store", "Glob patterns", "Tides", "Stars"]
    built = site({f"{number}.md": f"# {title}" for number, title in enumerate(titles)}).build()
    tab = open_folder(built.out, "/map/")
    assert not any(answers(tab, ["football scores", "harry potter", "cheap birthday cake"]).values())
    assert list(answers(tab, ["birthday problem", "newtons second law"]).values()) == [["/0/"], ["/1/"]]
    expect(tab.get_by_role("status")).to_contain_text("Pages with some of the words: 1")
    answers(tab, ["newtons law"])
    expect(tab.get_by_role("status")).to_contain_text("Pages found: 1")


def test_a_chapter_is_found_by_its_number_alone(either_index, open_folder, site):
    files = {f"book/{part}/{name}.md": "# Lesson" for part in "ab" for name in ("_index", "x", "y")}
    files |= {"book/_index.md": page(title="Book", kind="textbook"), "html.md": "# HTML 2"}
    found = answers(open_folder(site(files).build().out, "/map/"), ["chapter 2", "chapter 2.1", "section 1.2"])
    assert [hrefs[0] for hrefs in found.values()] == ["/book/b/", "/book/b/x/", "/book/a/y/"]


def test_the_name_in_an_address_is_searched_and_shown(open_folder, site):
    files = {"help/faq.md": "# Questions", "help/07-stderr.md": "# Errors", "дроби.md": "# Parts"}
    tab = open_folder(site(files).build().out, "/map/")
    found = answers(tab, ["07", "дробь", "stderr", "faq"])
    assert [len(hrefs) for hrefs in found.values()] == [0, 1, 1, 1]
    expect(tab.get_by_role("option")).to_contain_text("…/faq")


def test_the_build_and_the_browser_part_a_text_into_the_same_words(visit):
    rng = random.Random(1)
    letters = [chr(code) for code in (*range(32, 0x700), *range(0x900, 0x980), *range(0x2000, 0x2070), 0x4E00, 0xD55C)]
    texts = ["".join(rng.choices(letters + list("ab '-_+#") * 50, k=12)) for _ in range(2000)]
    split = "async (texts) => texts.map((await import('./search-words.js')).wordsIn)"
    for text, theirs in zip(texts, visit("/map/").evaluate(split, texts), strict=True):
        assert {word.decode() for word in words.words_in(text)} == set(theirs), ascii(text)


def test_a_slash_searches_from_any_page_and_a_heading_leads_to_its_place(open_folder, site):
    tab = open_folder(site({"a.md": "# A", "b.md": "# B\n\nWords.\n\n## Total reflection"}).build().out, "/a/")
    tab.keyboard.press("/")
    tab.keyboard.type("reflection")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(re.compile("/b/#total-reflection$"))
    tab.go_back()
    expect(tab.get_by_role("combobox")).to_have_value("reflection")
    expect(tab.get_by_role("combobox")).to_be_focused()
    expect(tab.get_by_role("option")).to_contain_text("Total reflection")
    tab.get_by_role("combobox").blur()
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("option")).to_have_count(0)


def test_a_match_within_the_same_page_closes_the_list(open_folder, site):
    tab = open_folder(site({"b.md": "# B\n\nWords.\n\n## Total reflection"}).build().out, "/b/")
    tab.get_by_role("combobox").fill("reflection")
    tab.get_by_role("option").click()
    expect(tab.get_by_role("option")).to_have_count(0)


def test_the_headings_of_built_pages_are_found(open_folder, tmp_path):
    body = (
        '<h1>A</h1><h2 id="own">Alpha</h2><section id="outer"><h2>Bravo</h2></section><h3><a name="in"></a>Delta</h3>'
    )
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text('<title>Home</title><a href="a.html">A</a>')
    (tmp_path / "out/a.html").write_text(f"<title>A</title><main>{body}</main>")
    assert run("map", tmp_path / "out", "--site", tmp_path, "--base-url", "https://example.org").exit_code == 0
    found = answers(open_folder(tmp_path / "out", "/map/"), ["alpha", "bravo", "delta"])
    assert list(found.values()) == [["/a.html#own"], ["/a.html#outer"], ["/a.html#in"]]


def test_the_rest_of_the_matches_can_be_had_and_outlast_the_keyboard(visit):
    tab = visit("/words/cafe/", width=390)
    tab.get_by_role("combobox").fill("note")
    expect(tab.get_by_role("status")).to_have_text("Pages found: 30 of 121")
    tab.get_by_role("combobox").blur()
    tab.get_by_role("option", name="Show more").click()
    expect(tab.get_by_role("status")).to_have_text("Pages found: 60 of 121")
    tab.mouse.click(5, 790)
    expect(tab.get_by_role("option")).to_have_count(0)


def test_titles_answer_with_no_text_fetched_and_counts_follow_the_language(open_folder, site):
    files = {f"{number}.md": "# Notiz" for number in range(1000, 3001)} | {"a.md": "# A\n\nEine Notiz."}
    tab, held = open_folder(site(files, 'languages = ["de"]').build("--maps-only").out, "/map/"), []
    tab.route("**/texts-*", lambda route: held.append(route))
    tab.get_by_role("combobox").fill("notiz")
    expect(tab.get_by_role("status")).to_contain_text("30 von 2.002")
    assert held == []


def test_a_query_in_another_script_offers_that_languages_map(visit):
    tab = visit("/words/cafe/")
    tab.get_by_role("combobox").fill("интерференция")
    tab.get_by_role("option", name="Русский").click()
    expect(tab.get_by_role("option")).to_contain_text("Интерференция")


def test_the_manuals_recipe_for_pagefind_finds_only_the_text_of_pages(open_folder, site):
    manual = (PROJECT / "docs/search.md").read_text("utf-8")
    blocks = dict(re.findall(r'^```\w+ title="([^"]+)"\n(.*?)^```', manual, re.M | re.S))
    settings = blocks.pop("twinmap.toml")
    files = {"a.md": "# Quartz\n\nIt bends light.", "b.md": page("Quartz.", noindex=True), "c.md": "# Glass"}
    built = site(files | {f"../{name}": text for name, text in blocks.items()}, settings).build()
    subprocess.run([sys.executable, "-m", "pagefind", "--site", built.out], check=True, capture_output=True)
    tab = open_folder(built.out, "/find/")
    tab.get_by_role("textbox").fill("quartz")
    expect(tab.locator(".pagefind-ui__message")).to_contain_text("1 result")
    expect(tab.get_by_role("link", name="Quartz").first).to_have_attribute("href", "/a/")
