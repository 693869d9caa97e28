"""Spends the links that a map page has to spare on showing more of what is folded."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, groupby, islice

from ...model.site import Page
from .ranges import measure_of, pack, runs_of
from .rows import MAX_NESTING, Row, links_in, most_hidden, range_rows, row_of, whole_rows

TOO_FEW_TO_FOLD = 2  # pages
FIRST = -2  # a level before all others


class SpareLinks:
    """Spends a page's spare links on opening rows: the shallowest first, in reading order, but the costly ones last.

    On the map, a branch that fits on one page opens only if it can show all its pages, or has sections to name.
    In a section's listing (`clicks` is None) a folded branch leads to its own page, so any may open.
    """

    def __init__(self, cap: int, spare: int, clicks: int | None) -> None:
        self.cap, self.spare, self.clicks = cap, spare, clicks
        self.queue: list[tuple[int, int, int, Callable[[], None]]] = []
        self.turn = count()

    def spend(self, rows: list[Row]) -> None:
        self.offer_all(rows, 0)
        while self.queue and self.spare:
            heapq.heappop(self.queue)[-1]()
        self.queue.clear()  # each step refers to this object

    def offer(self, level: int, cost: int, step: Callable[[], None]) -> None:
        heapq.heappush(self.queue, (level, cost if cost > self.cap // 4 else 0, next(self.turn), step))

    def offer_all(self, rows: list[Row], depth: int, among: Sequence[Row] | None = None) -> None:
        for row in rows if among is None else among:
            if row.state == "open":
                self.offer_all(row.rows, depth + 1)
            elif row.state == "folded" and not row.range and depth < MAX_NESTING:
                level = FIRST if is_tiny(row) else depth + 1
                self.offer(level, len(row.pages[0].children), partial(self.open, row, depth))
            elif row.range and row.offset >= 0 and row.size <= max(self.cap // 10, TOO_FEW_TO_FOLD):
                self.offer(FIRST if is_tiny(row) else depth, row.size, partial(self.show_more, [row], rows, depth))
        ranges = [row for row in rows if row.range and row.offset >= 0]
        if ranges and among is None:
            # Naming sections, which hide many pages each, tells the reader more than listing single pages does.
            entries = sum(len(row.pages) for row in ranges)
            level = depth - 1 if sum(row.size for row in ranges) > 2 * entries else depth
            self.offer(level, entries, partial(self.show_more, ranges, rows, depth))

    def afford(self, links: int) -> bool:
        if links > self.spare:
            return False
        self.spare -= links
        return True

    def show_more(self, ranges: list[Row], siblings: list[Row], depth: int) -> None:
        """All the pages of these ranges, or else their sections. Of just two, the first will do, to save a page."""
        ranges = [row for row in ranges if row in siblings]
        if not (self.spell_out(ranges, siblings, depth) or self.part(ranges, siblings, depth)) and len(ranges) == 2:
            self.spell_out(ranges[:1], siblings, depth)

    def spell_out(self, ranges: list[Row], siblings: list[Row], depth: int) -> bool:
        """Replace ranges by their pages: all of them or none."""
        if sum(len(row.pages) - 1 for row in ranges) > self.spare:
            return False
        entries = [shown_rows(row.pages) for row in ranges]
        if not self.afford(sum(links_in(rows) - 1 for rows in entries)):
            return False
        for row, rows in zip(ranges, entries, strict=True):
            self.put(rows, [row], siblings, depth)
        return True

    def part(self, ranges: list[Row], siblings: list[Row], depth: int) -> bool:
        """Replace ranges by others that hide no section. A listing keeps the ranges that the map has."""
        groups = [list(run) for is_range, run in groupby(siblings, set(ranges).__contains__) if is_range]
        is_parted = False
        for adjacent in groups if self.clicks else ():
            rows = parted_by_kind(adjacent, self.cap)
            if rows and self.afford(links_in(rows) - len(adjacent)):
                self.put(rows, adjacent, siblings, depth)
                is_parted = True
        return is_parted

    def put(self, rows: list[Row], old: list[Row], siblings: list[Row], depth: int) -> None:
        at = siblings.index(old[0])
        siblings[at : at + len(old)] = rows
        self.offer_all(siblings, depth, rows)

    def open(self, row: Row, depth: int) -> None:
        page = row.pages[0]
        has_sections = any(child.children for child in page.children)
        if is_tiny(row) or (self.clicks and row.size <= self.cap and not has_sections):
            if self.afford(row.size - 1):
                row.state = "whole"
            return
        own = 0 if page.url else -1
        for rows in self.ways_to_open(page, has_sections):
            if rows and self.afford(own + links_in(rows)):
                row.state, row.rows = "open", rows
                self.offer_all(rows, depth + 1)
                return

    def ways_to_open(self, page: Page, has_sections: bool) -> Iterator[list[Row]]:
        if len(page.children) <= self.spare + 1:
            yield shown_rows(page.children)
        if self.clicks and page.size > self.cap:
            yield self.in_ranges(page, self.clicks)
        elif self.clicks and has_sections:
            yield sections_and_runs(page.children)

    def in_ranges(self, page: Page, most_clicks: int) -> list[Row]:
        """The finest ranges of a long run that leave some links for the other rows."""
        children = page.children
        if len(children) > self.cap // 2:
            measure = measure_of(children)
            for clicks in range(2, most_clicks + 1):
                limit = most_hidden(clicks, self.cap)
                if (
                    len(children) <= limit * self.spare
                    and 1 < len(bounds := pack(children, limit, measure)) <= self.spare * 2 // 3
                ):
                    return without_tiny(range_rows(children, bounds, measure))
        return []


def is_tiny(row: Row) -> bool:
    """Whether its button would hide so few pages that they might as well be shown."""
    own = 1 if not row.range and row.pages[0].url else 0
    return row.state == "folded" and row.size - own <= TOO_FEW_TO_FOLD


def without_tiny(rows: Sequence[Row]) -> list[Row]:
    found: list[Row] = []
    for row in rows:
        found += whole_rows(row.pages) if is_tiny(row) else [row]
    return found


def shown_rows(pages: Sequence[Page]) -> list[Row]:
    return without_tiny([row_of(page) for page in pages])


def parted_by_kind(ranges: Sequence[Row], cap: int) -> list[Row]:
    """Adjacent ranges cut anew, so that none mixes sections, dated pages and others. Empty if it takes many cuts."""
    ends = [ranges[0].pages[0], ranges[-1].pages[-1]]
    if all(row.size == len(row.pages) for row in ranges) and len(list(runs_of(ends, dated_apart=True))) == 1:
        return []  # judged by its ends, since a pass over 100,000 pages takes 20 ms
    pages, limit = list(chain.from_iterable(row.pages for row in ranges)), max(cap, *(row.size for row in ranges))
    runs = list(islice(runs_of(pages, dated_apart=True), cap // 4 + 1))
    rows: list[Row] = []
    for start, end in runs if 1 < len(runs) <= cap // 4 else ():
        measure = measure_of(pages[start:end])
        bounds = [(start + first, start + last) for first, last in pack(pages[start:end], limit, measure)]
        rows += range_rows(pages, bounds, measure, ranges[0].offset)
    return without_tiny(rows)


def sections_and_runs(children: Sequence[Page]) -> list[Row]:
    """Each section by name, and each run of single pages between them as one range."""
    bounds = list(runs_of(children, dated_apart=False))
    return without_tiny(range_rows(children, bounds, measure_of(children)))
