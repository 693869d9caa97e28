"""What a map's lines tell a visitor, and which of them are open."""

from datetime import date

import pytest
from babel.dates import format_date
from sites import PROJECT, Folder, page, snapshot

from twinmap.render.language import Language


def words(element):
    return " ".join(element.text_content().split())


def map_pages(built):
    return [f"/map/{name.removesuffix('index.html')}" for name in snapshot(built.out / "map") if name.endswith(".html")]


def section(name, pages):
    return {f"{name}/{number}.md": f"# {name} {number}" for number in range(pages)}


def test_a_part_of_a_section_says_so_and_leads_to_the_whole(site):
    sizes = {"big/a": 70, "big/b": 70, "big/c": 45, "next": 45, "x": 30, "y": 30, "z": 25}
    built = site({file: text for name, size in sizes.items() for file, text in section(name, size).items()}).build()
    documents = [built.html(path) for path in map_pages(built)]
    (heading,) = (name for document in documents for name in document.xpath("//h2[contains(., ' of ')]"))
    assert (words(heading), heading.xpath("a/@href")) == ("Big 46 of 188", ["/big/"])
    assert "Site map: From “C” to “Next”" in [words(document.find(".//h1")) for document in documents]


def test_a_page_of_a_long_run_says_how_much_of_it_it_shows(site):
    built = site(section("notes", 150)).build()
    totals = [words(built.html(path).find_class("total")[0]) for path in map_pages(built)]
    assert "75 of 150" in totals


def test_the_sample_spends_its_links_and_folds_no_pair_of_pages(tmp_path):
    built = Folder(PROJECT, tmp_path).build("--base-url", "https://example.org")
    links = [to for to, _ in built.links("/map/")]
    assert len(links) > 90 and {"/mathematics/percentages/", "/mathematics/geometry/circles/"} <= set(links)
    counts = built.html("/map/").xpath("//li[contains(@class, 'folded')]/div/*[@class='count']")
    assert counts and all(int(words(count).split()[0]) > 2 for count in counts)


def test_a_long_run_hides_no_section_and_names_its_dated_pages_by_year(site):
    posts = {f"{number}.md": page(date=f"{2021 + number % 3}-05-{number % 7 + 10}") for number in range(240)}
    first = {"about.md": page(order=1), "docs/_index.md": page(order=2)}
    built = site(posts | first | section("docs", 9)).build()
    for path in ("/map/", "/"):
        assert {"/about/", "/docs/"} <= {to for to, _ in built.links(path)}
        assert [words(line.find(".//a")) for line in built.html(path).find_class("range")] == ["2023", "2022", "2021"]


def test_a_page_of_several_unsorted_ranges_is_named_by_its_two_ends(site):
    files = {f"{number}.md": f"# {number * 7919 % 200}" for number in range(200)}
    built = site(files | {f"{number}x/{name}.md": "" for number in (20, 40, 60) for name in "abc"}).build()
    assert "Site map: From “0” to “140”" in [words(built.html(path).find(".//h1")) for path in map_pages(built)]


def test_of_like_sections_the_first_open_first(site):
    files = section("a", 24) | section("b", 23) | section("c", 22) | section("d", 21) | section("e", 20)
    assert [to for to, _ in site(files).build().links("/map/") if to.startswith("/map/")] == ["/map/e/"]


def test_a_folded_section_without_text_is_described_by_its_pages(site):
    folder = site(section("a", 80) | section("b", 80))
    for title in ("b 0", "Renamed"):
        built = folder.write({"b/0.md": f"# {title}"}).build()
        for path, kind in (("/map/", "folded"), ("/map/b/", "own")):
            assert f"{title} · b 1 · b 2 · b 3 …" in words(built.html(path).find_class(kind)[0])


def test_rows_show_their_date_and_their_video(site):
    video = "{player: 'https://video.example/b', thumbnail: 'https://video.example/b.jpg', duration: 245}"
    built = site(
        {"a.md": page("Words.", title="A", date="2024-02-09"), "b.md": page("Words.", title="B", video=video)}
    ).build()
    assert (built.row("/a/"), built.row("/b/")) == ("A Words. February 9, 2024", "B Video 4:05 Words.")


@pytest.mark.parametrize("code", ["en", "de", "es", "ru", "uz", "fa", "ja", "pt", "hu", "ca", "dz", "hr", "vi", "kk"])
def test_a_date_is_as_babel_writes_it(code):
    days = [date(2024, 2, 9), date(2024, 2, 29), date(1999, 11, 1)]
    assert [Language(code).date(str(day)) for day in days] == [format_date(day, "long", code) for day in days]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("ru", "еда ёж жук иск йод яма"),
        ("de", "apfel äpfel bär ofen öl zug"),
        ("es", "árbol nube ñu oso"),
        ("sv", "apa zon år ärm öl"),
        ("uz", "gul ona zar oʻrik gʻoz"),
    ],
)
def test_names_are_in_the_order_of_the_languages_alphabet(site, code, names):
    built = site({f"{name}.md": "" for name in names.split()}, f'languages = ["{code}"]').build()
    assert [path.strip("/") for path in built.on_map()][1:] == names.split()


def test_a_map_pages_language_menu_leads_to_the_same_section(site):
    files = section("a", 80) | section("b", 80)
    files |= {name.replace(".md", ".ru.md"): text for name, text in files.items()} | {"c.de.md": "# C"}
    built = site(files, 'languages = ["en", "ru", "de"]').build()
    assert built.html("/map/b/").xpath("body//a[@hreflang]/@href") == ["/map/ru/b/", "/map/de/"]


@pytest.mark.parametrize("code", ["en", "qqq"])
def test_english_and_an_unknown_language_have_english_dates(code):
    language = Language(code)
    assert (language.date("2024-03-02"), language.date("2024-03")) == ("March 2, 2024", "March 2024")
    assert language.period("2024-03-02", "2024-03-28").split() == ["Mar", "2", "–", "28,", "2024"]
