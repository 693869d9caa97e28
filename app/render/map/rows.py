"""Decides what one map page shows: which branches are open and which are folded, within its cap of links."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

from msgspec import Struct

from ...model.site import Page
from .ranges import Measure, Range, even, measure_of, named, pack, under_ancestors, whole_branches

MAX_NESTING = 8

State = Literal["whole", "open", "folded"]
"""whole: every page of the branch has its link here. open: its own page has, and `rows` show the rest.
folded: one link leads to the branch or range."""


class Row(Struct, eq=False):
    pages: Sequence[Page]  # one branch, or the entries of a range
    size: int
    state: State
    range: Range | None = None
    offset: int = 0  # how many siblings come before a range
    rows: list["Row"] = []
    link: str = ""  # where a folded row leads


NO_ROWS: list[Row] = []  # a list for each row would be 5 MB at 100,000 pages


def whole_rows(pages: Sequence[Page]) -> list[Row]:
    return [Row((page,), page.size, "whole", rows=NO_ROWS) for page in pages]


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


def arrange(
    pages: Sequence[Page], own: int, cap: int, clicks: int, measure: Measure | None = None, offset: int = 0
) -> list[Row]:
    """Rows of at most `cap` links, from which each of `pages` and all below them is within `clicks`.

    `own` is 1 if the first is the section's own page, which then has a row to itself.
    """
    if sum(page.size for page in pages) <= cap:
        return whole_rows(pages)
    layouts = ([*whole_rows(pages[:own]), *rows] for rows in attempts(pages[own:], cap, clicks, measure, offset))
    return next(rows for rows in layouts if links_in(rows) <= cap)


def attempts(pages: Sequence[Page], cap: int, clicks: int, measure: Measure | None, offset: int) -> Iterator[list[Row]]:
    """Layouts within `clicks`: first those closest to the tree, last one that must fit."""
    limit, size = most_hidden(clicks, cap), sum(page.size for page in pages)
    if len(pages) <= cap:
        for levels in range(MAX_NESTING - 1, -1, -1):
            yield [opened(page, limit, levels) if page.size > limit else row_of(page) for page in pages]
    if len(pages) >= cap and clicks > 2 and size <= (finer := most_hidden(clicks - 1, cap)) * cap:
        yield packed(pages, finer, MAX_NESTING, measure, offset)  # a long run may save a click
    # One range of everything would be a click that tells nothing.
    limit = min(limit, max(size // 2, min(cap, size - 1)))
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
