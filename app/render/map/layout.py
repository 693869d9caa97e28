"""Lays a tree out as map pages. A pure function of the tree and the cap, with no HTML."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, count, groupby, pairwise

from msgspec import Struct

from ...model.site import Page, descend
from ...model.urls import encode
from .ranges import Measure, Placed, Range, alone, even, measure_of, under_ancestors
from .rows import Row, arrange, clicks_for, links_in, range_rows, row_of, whole_rows
from .spare_links import SpareLinks

Name = Page | Range


class MapPage(Struct, eq=False):
    url: str
    trail: tuple[Page, ...]  # from the home down to the section that the page shows, or shows a part of
    part: tuple[Name, ...]  # the first and last thing on it, unless it shows all of its section
    size: int
    parent: "MapPage | None"
    rows: list[Row] = []


def anchor_of(page: Page) -> str:
    """The id of a branch on a map page. Its slash keeps it apart from the ids of templates and headings."""
    return encode(page.key[1:]) or "/"


class Layout:
    """The map pages of one language, the first page first."""

    def __init__(self, home: Page, url: str, cap: int, taken: set[str]) -> None:
        """`taken` holds addresses that are not free, in lower case."""
        self.cap, self.root, self.taken = cap, url, taken
        self.pages: dict[str, MapPage] = {}
        self.below: dict[str, list[MapPage]] = {}  # the pages that each one leads to, in reading order
        first = self.pages[url] = MapPage(url, (home,), (), home.size, None)
        self.fill(first, with_own(home), clicks_for(home.size, cap))

    def fill(
        self, page: MapPage, forest: Sequence[Page], clicks: int, measure: Measure | None = None, offset: int = 0
    ) -> None:
        own = 1 if forest and forest[0].url and forest[0].url == page.trail[-1].url else 0
        page.rows = arrange(forest, own, self.cap, clicks, measure, offset)
        SpareLinks(self.cap, self.cap - links_in(page.rows), clicks).spend(page.rows)
        folded = list(folded_rows(page.rows, page.trail))
        small = [entry for entry in folded if entry[1].size <= self.cap]
        room = self.cap - self.cap // 25  # the rest is for the links of repeated headings
        shares = {small[start][1]: small[start:end] for start, end in even([row.size for _, row in small], room)}
        for trail, row in folded:
            if row in shares:
                self.share(page, shares[row])
            elif row.size > self.cap:
                self.give_own_page(page, trail, row, min(clicks - 1, clicks_for(row.size, self.cap)))

    def give_own_page(self, parent: MapPage, trail: tuple[Page, ...], row: Row, clicks: int) -> None:
        if row.range:
            trail, forest = without_shared_headings(trail, row.pages)
            page = self.add(parent, trail, (row.range,), row.size)
            self.fill(page, forest, clicks, *((row.range.measure, row.offset) if row.offset >= 0 else ()))
        else:
            page = self.add(parent, (*trail, row.pages[0]), (), row.size)
            self.fill(page, with_own(row.pages[0]), clicks)
        row.link = encode(page.url)

    def share(self, parent: MapPage, entries: list[tuple[tuple[Page, ...], Row]]) -> None:
        """One page for neighbours that fit on it together, each of them whole."""
        depth = len(parent.trail)
        placed: list[Placed] = [(trail[depth:], branch) for trail, row in entries for branch in row.pages]
        trail, forest = without_shared_headings(parent.trail, under_ancestors(placed))
        part = tuple(row.range or alone(row.pages[0]) for _, row in (entries[:1] + entries[1:][-1:]))
        if len(entries) == 1 and not entries[0][1].range:
            branch = entries[0][1].pages[0]
            trail, forest, part = (*entries[0][0], branch), with_own(branch), ()
        page = self.add(parent, trail, part, sum(row.size for _, row in entries), entries[0])
        page.rows = whole_rows(forest)
        for at, (_, row) in enumerate(entries):
            row.link = encode(page.url) + (f"#{first_anchor(row)}" if at else "")

    def add(
        self,
        parent: MapPage,
        trail: tuple[Page, ...],
        part: tuple[Name, ...],
        size: int,
        first: tuple[tuple[Page, ...], Row] | None = None,
    ) -> MapPage:
        section, name = trail[-1], part[0] if part else None
        if first and part:  # a shared page is called after the first thing on it
            section = first[0][-1]
        words = [
            *(name if isinstance(name, Page) else section).key.split("/"),
            *([range_slug(name)] if isinstance(name, Range) else []),
        ]
        stem = self.root + ("/".join(filter(None, map(folder_name, words)))[:400].strip("/") or "more")
        urls = (f"{stem}-{number}/" if number > 1 else f"{stem}/" for number in count(1))
        url = next(url for url in urls if url.lower() not in self.taken)
        self.taken.add(url.lower())
        page = self.pages[url] = MapPage(url, trail, part, size, parent)
        self.below.setdefault(parent.url, []).append(page)
        return page

    def beside(self, page: MapPage) -> tuple[MapPage | None, MapPage | None]:
        siblings: list[MapPage | None] = [None, *(self.below[page.parent.url] if page.parent else [page]), None]
        at = siblings.index(page)
        return siblings[at - 1], siblings[at + 1]

    @cached_property
    def places(self) -> dict[str, MapPage]:
        """Each branch's key, with the first map page that shows it other than folded."""
        found: dict[str, MapPage] = {}
        for page in self.pages.values():
            for branch in shown(page.rows):
                found.setdefault(branch.key, page)
        for page in self.pages.values():
            for branch in page.trail:
                found.setdefault(branch.key, page)
        return found

    def link_to_nearest(self, trail: Sequence[Page]) -> str:
        """Where this map shows the last section of another language's trail, or else the nearest one above."""
        found = next((section for section in reversed(trail[1:]) if section.key in self.places), None)
        return link_to(self.places[found.key], found) if found else encode(self.root)

    def contents(self, section: Page) -> list[Row]:
        """The listing on a section's own page. A folded branch leads to its page, and a range to the map."""
        children = section.children
        if section.size - 1 < self.cap:
            return whole_rows(children)
        rows = [row_of(child) for child in children] if len(children) <= self.cap else self.ranges_on_map(section)
        spare = SpareLinks(self.cap, self.cap - len(rows), None)
        # What the map shows beside the section's own name is not hidden here either.
        beside = [row for row in rows if row.range and self.places[row.pages[0].key] is self.places[section.key]]
        spare.spell_out(beside, rows, 0)
        spare.spend(rows)
        for _, row in folded_rows(rows, ()):
            branch = row.pages[0]
            if not row.link:
                row.link = branch.href or link_to(self.places[branch.key], branch)
        return rows

    def ranges_on_map(self, section: Page) -> list[Row]:
        """A long run of children, in the same ranges as on the map, at the finest level that fits."""
        children = section.children
        places = [self.places[child.key] for child in children]
        routes = {page: route_to(page) for page in set(places)}
        ways = [routes[page] for page in places]
        for depth in range(max(map(len, ways)), 0, -1):
            runs = [(page, len(list(run))) for page, run in groupby(way[min(depth, len(way)) - 1] for way in ways)]
            if len(runs) <= self.cap:
                break
        edges = [0, *accumulate(length for _, length in runs)]
        measure, rows = measure_of(children), []
        for start, end in pairwise(edges):
            own = measure_of(children[start:end]) if measure == "position" else measure
            rows += range_rows(children, [(start, end)], own)
        for row, (page, _) in zip(rows, runs, strict=True):
            if row.range:
                first = row.pages[0]
                row.link = link_to(page, first) if self.places[first.key] is page else encode(page.url)
        return rows


def link_to(page: MapPage, branch: Page) -> str:
    is_subject = any(above.key == branch.key for above in page.trail)
    return encode(page.url) + ("" if is_subject else f"#{anchor_of(branch)}")


def with_own(section: Page) -> tuple[Page, ...]:
    return (alone(section), *section.children) if section.url else section.children


def without_shared_headings(trail: tuple[Page, ...], forest: Sequence[Page]) -> tuple[tuple[Page, ...], Sequence[Page]]:
    """Headings that stand over everything on a page belong in its trail."""
    while len(forest) == 1 and not forest[0].url:
        trail, forest = (*trail, forest[0]), forest[0].children
    return trail, forest


def folded_rows(rows: Sequence[Row], trail: tuple[Page, ...]) -> Iterator[tuple[tuple[Page, ...], Row]]:
    for row in rows:
        if row.state == "open":
            yield from folded_rows(row.rows, (*trail, row.pages[0]))
        elif row.state != "whole":
            yield trail, row


def shown(rows: Sequence[Row]) -> Iterator[Page]:
    for row in rows:
        if row.state == "whole":
            yield from descend(row.pages)
        elif row.state == "open":
            yield row.pages[0]
            yield from shown(row.rows)


def first_anchor(row: Row) -> str:
    """The id of a row's first page. A heading above it may have moved into the breadcrumbs, and have no id."""
    return anchor_of(next(page for page in descend(row.pages) if page.url))


def route_to(page: MapPage) -> list[MapPage]:
    return [*route_to(page.parent), page] if page.parent else [page]


def range_slug(name: Range) -> str:
    if name.measure == "date":
        return name.first
    return f"{name.first}-{name.last}" if name.measure in ("number", "position") else name.first[:24].lower()


def folder_name(words: str) -> str:
    """Safe on any file system, and never the name of one of the map's own files."""
    return re.sub(r"[^\w-]+", "-", words.removesuffix(".html")).strip("-")[:60]
