import math
import random
from collections import Counter
from datetime import date, timedelta
from urllib.parse import unquote, urldefrag

import pytest
from trees import random_records, record, site_of

from twinmap.model.records import Traits
from twinmap.model.site import descend
from twinmap.outputs import Outputs
from twinmap.render.map.layout import anchor_of


def links_of(rows):
    """Each link that the rows show: a page's url, or the address of a further map page."""
    for row in rows:
        if row.state == "whole":
            yield from (page.url for page in descend(row.pages) if page.url)
        elif row.state != "open" or row.pages[0].url:
            yield row.link or row.pages[0].url
        yield from links_of(row.rows)


def anchors_of(rows):
    for row in rows:
        yield from map(anchor_of, descend(row.pages) if row.state == "whole" else () if row.range else row.pages)
        yield from anchors_of(row.rows)


def walk(layout):
    """Each page that the map leads to, with the map page that it is on and the clicks that reach it."""
    queue, found = [(layout.root, 1)], []
    for url, clicks in queue:
        links = list(links_of(layout.pages[url].rows))
        found += [(link, url, clicks) for link in links if not link.startswith("/map/")]
        further = {unquote(urldefrag(link).url) for link in links if link.startswith("/map/")}
        queue += [(to, clicks + 1) for to in further]
    assert len(queue) == len(layout.pages)
    return found


def random_case(seed):
    rng = random.Random(seed)
    cap = rng.choice((100, 100, 100, 10, 11, 25, 300))
    pages = rng.choice((5, 99, 102, 130, 400, 1020, 1110, 2100, 5000)) if seed % 50 else 33_000
    site = site_of(random_records(seed, pages), cap, maps_only=seed % 3 == 0)
    return site, Outputs(site).layout("en"), cap


@pytest.mark.parametrize("seed", range(150))
def test_each_page_is_on_the_map_once_within_the_cap_and_the_click_bound(seed):
    site, layout, cap = random_case(seed)
    home, found = site.homes["en"], walk(layout)
    expected = [url for url, page in site.pages.items() if page.visibility.on_map]

    assert Counter(url for url, _, _ in found) == Counter(expected)
    assert all(len(list(links_of(page.rows))) <= cap for page in layout.pages.values())
    bound = 1 if len(expected) <= cap else math.ceil(math.log(len(expected), 32 if cap == 100 else cap / 3))
    assert max(clicks for _, _, clicks in found) <= bound
    if cap == 100 and len(expected) >= 2000:
        assert len(layout.pages) < len(expected) / 40

    for page in layout.pages.values():
        assert not any(row.range and row.size >= page.size - 1 > cap for row in page.rows), "one link hides it all"

    holder = {url: map_page for url, map_page, _ in found}
    for branch in descend([home]):
        if branch.size <= cap and not any(child.children for child in branch.children):
            assert len({holder[page.url] for page in descend([branch]) if page.url}) == 1, "a small branch is split"
    place = {url: at for at, url in enumerate(expected)}
    for page in layout.pages.values():
        places = [place[link] for link in links_of(page.rows) if link in place]
        assert places == sorted(places), "not in reading order"
    if cap == 100 and len(home.children) <= 70:
        named = {row.pages[0].key for row in layout.pages["/map/"].rows if not row.range}
        assert named >= {top.key for top in home.children}


@pytest.mark.parametrize("seed", range(150, 210))
def test_listings_obey_the_cap_and_every_folded_link_has_its_target(seed):
    site, layout, cap = random_case(seed)
    listings = [layout.contents(page) for page in descend(site.homes.values()) if page.url and page.children]
    anchors = {url: set(anchors_of(page.rows)) for url, page in layout.pages.items()}
    for rows in (*listings, *(page.rows for page in layout.pages.values())):
        links = list(links_of(rows))
        assert 0 < len(links) <= cap
        for url, fragment in map(urldefrag, links):
            assert unquote(url) in site.pages or not fragment or fragment in anchors[unquote(url)]
            assert unquote(url) in site.pages or unquote(url) in layout.pages


def range_names(records, url="/map/"):
    outputs = Outputs(site_of(records))

    def names(lines):
        for line in lines:
            yield from [line.title] if line.kind == "range" else names(line.lines)

    return list(names(outputs.frame("en").wording.lines(outputs.layout("en").pages[url].rows)))


def test_dated_pages_are_parted_by_year():
    days = (date(2021, 1, 1) + timedelta(number * 4) for number in range(365))
    records = [record(f"content/news/{day}.md", title="News", date=str(day)) for day in days]
    assert range_names(records) == ["2024", "2023", "2022", "2021"]


def test_chapters_are_parted_by_number():
    records = [record(f"content/book/{number}.md", title="Lesson") for number in range(300)]
    names = range_names([record("content/book/_index.md", traits=Traits(textbook=True)), *records])
    assert names == ["Chapters 1–100", "Chapters 101–200", "Chapters 201–300"]


def test_an_alphabetical_run_is_named_by_its_first_and_last_titles():
    words = [first + second for first in "abcdefghij" for second in "abcdefghijklmnopqrst"]
    assert range_names([record(f"content/terms/{word}.md") for word in words]) == [
        "From “Aa” to “Et”",
        "From “Fa” to “Jt”",
    ]


def test_any_other_run_is_named_by_what_it_holds():
    records = [record(f"content/notes/{number}.md", title=str(number * 7919 % 200)) for number in range(200)]
    assert range_names(records) == ["From “0” to “181”", "From “100” to “81”"]


@pytest.mark.parametrize(("pages", "ranges"), [(1150, 12), (3250, 33), (8950, 90), (12_000, 4)])
def test_a_long_run_is_parted_as_finely_as_fits(pages, ranges):
    assert len(range_names([record(f"content/p{number}.md") for number in range(pages)])) == ranges


def test_map_pages_are_named_after_their_sections():
    records = [record(f"content/{name}/{n}.md") for name in ("physics", "химия") for n in range(99)]
    assert list(Outputs(site_of(records)).layout("en").pages) == ["/map/", "/map/physics/", "/map/химия/"]


@pytest.mark.parametrize("days", [100, 1460])
def test_the_home_page_is_no_part_of_a_range(days):
    records = [record(f"content/p{n}.md", date=str(date(2021, 1, 1) + timedelta(n))) for n in range(days)]
    first, *ranges = Outputs(site_of(records)).layout("en").pages["/map/"].rows
    assert (first.pages[0].url, first.state) == ("/", "whole")
    assert len(ranges) > 1 and {row.range.measure for row in ranges if row.range} == {"date"}
