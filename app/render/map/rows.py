"""Decides what one map page shows: which branches are open and which are folded, within its cap of links."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import Literal

from msgspec import Struct

from ...model.site import Page
from .ranges import Measure, Range, even, measure_of, named, pack, under_ancestors, whole_branches

MAX_NESTING = 8
PREVIEW_DEPTH = 1

State = Literal["whole", "open", "folded", "preview"]
"""whole: every page of the branch has its link here. open: its own page has, and `rows` show the rest.
folded: one link leads to the branch or range. preview: so do `rows`, which name its parts."""


class Row(Struct, eq=False):
    pages: Sequence[Page]  # one branch, or the entries of a range
    size: int
    state: State
    range: Range | None = None
    offset: int = 0  # how many siblings come before a range
    rows: list["Row"] = []
    link: str = ""  # where a folded row leads


def row_of(page: Page) -> Row:
    return Row((page,), page.size, "whole" if page.size == 1 else "folded")


def range_rows(
    pages: Sequence[Page], bounds: Sequence[tuple[int, int]], measure: Measure, offset: int = 0
) -> list[Row]:
    return [
        row_of(pages[start])
        if end - start == 1
        else Row(
            pages[start:end],
            sum(page.size for page in pages[start:end]),
            "folded",
            named(pages, start, end, measure, offset),
            offset + start,
        )
        for start, end in bounds
    ]


def links_in(rows: Sequence[Row]) -> int:
    own = (row.size if row.state == "whole" else row.state != "open" or bool(row.pages[0].url) for row in rows)
    return sum(own) + sum(links_in(row.rows) for row in rows if row.rows)


def clicks_for(pages: int, cap: int) -> int:
    """The bound on clicks: the logarithm of the pages, to the base of a third of the cap."""
    return 1 if pages <= cap else next(clicks for clicks in count(2) if cap**clicks >= pages * 3**clicks)


def most_hidden(clicks: int, cap: int) -> int:
    """How many pages one link may hide, with this many clicks left."""
    return int(cap ** (clicks - 1) // 3 ** (clicks - 2))


def arrange(pages: Sequence[Page], cap: int, clicks: int, measure: Measure | None = None, offset: int = 0) -> list[Row]:
    """Rows of at most `cap` links, from which each of `pages` and all below them is within `clicks`."""
    if sum(page.size for page in pages) <= cap:
        return [Row((page,), page.size, "whole") for page in pages]
    limit = most_hidden(clicks, cap)
    rows = next(rows for rows in attempts(pages, cap, limit, measure, offset) if links_in(rows) <= cap)
    SpareLinks(cap, cap - links_in(rows), clicks).spend(rows)
    return rows


def attempts(pages: Sequence[Page], cap: int, limit: int, measure: Measure | None, offset: int) -> Iterator[list[Row]]:
    """Layouts with at most `limit` pages behind any link: first those closest to the tree, last one that must fit."""
    if len(pages) <= cap:
        for levels in range(MAX_NESTING - 1, -1, -1):
            yield [opened(page, limit, levels) if page.size > limit else row_of(page) for page in pages]
    for levels in range(MAX_NESTING, -1, -1):
        yield packed(pages, limit, levels, measure, offset)
    yield cut(pages, limit)


def opened(page: Page, limit: int, levels: int) -> Row:
    return Row((page,), page.size, "open", rows=packed(page.children, limit, levels))


def packed(
    pages: Sequence[Page], limit: int, levels: int, measure: Measure | None = None, offset: int = 0
) -> list[Row]:
    """Open the siblings that hide too much, for `levels` more levels, and pack the lighter ones into ranges."""
    if not levels and any(page.size > limit for page in pages):
        return cut(pages, limit)
    measure = measure or measure_of(pages)
    rows = range_rows(pages, pack(pages, limit, measure), measure, offset)
    return [opened(row.pages[0], limit, levels - 1) if row.size > limit else row for row in rows]


def cut(pages: Sequence[Page], limit: int) -> list[Row]:
    """Ranges of the reading order that part only between whole branches."""
    placed = list(whole_branches(pages, limit))
    branches = [page for _, page in placed]
    measure: Measure = "number" if branches[0].kind == "chapter" else "branch"
    rows = []
    for start, end in even([page.size for page in branches], limit):
        name = named(branches, start, end, measure)
        rows.append(
            Row(under_ancestors(placed[start:end]), sum(page.size for page in branches[start:end]), "folded", name, -1)
        )
    return rows


class SpareLinks:
    """Spends a page's spare links on opening rows: the shallowest first, then the cheapest.

    On the map, a branch that fits on one page is never split between two: it opens whole or is previewed.
    In a section's listing (`clicks` is None) a folded branch leads to its own page, so any may open.
    """

    def __init__(self, cap: int, spare: int, clicks: int | None) -> None:
        self.cap, self.spare, self.clicks = cap, spare, clicks
        self.queue: list[tuple[int, int, int, int, Row, list[Row]]] = []
        self.turn = count()

    def spend(self, rows: list[Row]) -> None:
        self.offer_all(rows, 0)
        while self.queue and self.spare:
            *_, depth, row, siblings = heapq.heappop(self.queue)
            if row.range:
                self.spell_out(siblings, depth)
            elif self.clicks and row.size <= self.cap:
                self.show_whole(row, siblings, depth)
            else:
                self.open(row, depth)

    def offer(self, level: int, cost: int, row: Row, siblings: list[Row], depth: int) -> None:
        heapq.heappush(self.queue, (level, cost, next(self.turn), depth, row, siblings))

    def offer_all(self, rows: list[Row], depth: int, among: Sequence[Row] | None = None) -> None:
        for row in rows if among is None else among:
            if row.state == "open":
                self.offer_all(row.rows, depth + 1)
            elif row.state == "folded" and not row.range and depth < MAX_NESTING:
                self.offer(depth + 1, len(row.pages[0].children), row, rows, depth)
        ranges = [row for row in rows if row.range and row.offset >= 0]
        if ranges and among is None:
            # Naming sections, which hide many pages each, tells the reader more than listing single pages does.
            entries = sum(len(row.pages) for row in ranges)
            self.offer(depth - (sum(row.size for row in ranges) > 2 * entries), entries, ranges[0], rows, depth)

    def afford(self, links: int) -> bool:
        affordable = links <= self.spare
        self.spare -= links * affordable
        return affordable

    def spell_out(self, siblings: list[Row], depth: int) -> None:
        """Replace ranges by their pages: all of them or none. Of just two, the first alone will do, to save a page."""
        ranges = [row for row in siblings if row.range and row.offset >= 0]
        for chosen in (ranges, ranges[:1]) if len(ranges) == 2 else (ranges,):
            if self.afford(sum(len(row.pages) - 1 for row in chosen)):
                for row in chosen:
                    at, rows = siblings.index(row), [row_of(page) for page in row.pages]
                    siblings[at : at + 1] = rows
                    self.offer_all(siblings, depth, rows)
                return

    def show_whole(self, row: Row, siblings: list[Row], depth: int) -> None:
        children = row.pages[0].children
        if row.state == "folded" and depth <= PREVIEW_DEPTH and any(child.children for child in children):
            rows = preview_rows(children)
            if 1 < len(rows) < row.size - 1 and self.afford(len(rows)):
                row.state, row.rows = "preview", rows
                return self.offer(depth + 2, row.size - 1 - len(rows), row, siblings, depth)
        if self.afford(row.size - 1 - len(row.rows)):
            row.state, row.rows = "whole", []
        return None

    def open(self, row: Row, depth: int) -> None:
        page = row.pages[0]
        own = bool(page.url) - 1
        rows = (
            [row_of(child) for child in page.children]
            if own + len(page.children) <= self.spare
            else self.in_ranges(page)
        )
        if rows and self.afford(own + len(rows)):
            row.state, row.rows = "open", rows
            self.offer_all(rows, depth + 1)

    def in_ranges(self, page: Page) -> list[Row]:
        """The finest ranges of a long run that leave some links for the other rows."""
        children = page.children
        if self.clicks and len(children) > self.cap // 2:
            measure = measure_of(children)
            for clicks in range(2, self.clicks + 1):
                limit = most_hidden(clicks, self.cap)
                if (
                    len(children) <= limit * self.spare
                    and 1 < len(bounds := pack(children, limit, measure)) <= self.spare * 2 // 3
                ):
                    return range_rows(children, bounds, measure)
        return []


def preview_rows(children: Sequence[Page]) -> list[Row]:
    """Each section by name, and each run of single pages between them as one range."""
    bounds: list[tuple[int, int]] = []
    for _, run in groupby(range(len(children)), lambda at: at + 1 if children[at].children else 0):
        places = list(run)
        bounds.append((places[0], places[-1] + 1))
    measure = measure_of(children)
    rows = range_rows(children, bounds, measure if measure == "number" else "branch")
    for row in rows:
        row.state = "folded"
    return rows
