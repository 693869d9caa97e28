"""Cuts long runs of pages into ranges that a reader can guess the contents of."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from ...model.names import natural
from ...model.site import Page

Measure = Literal["date", "number", "title", "position", "branch"]
Bounds = list[tuple[int, int]]
Placed = tuple[tuple[Page, ...], Page]
"""A branch, with the branches above it."""

GRAINS = (4, 7, 10)  # how much of a date names its year, its month and its day
SAMPLES = 4


class Range(Struct, frozen=True):
    """What is needed to name a range. `first` and `last` are dates, chapter numbers, titles or positions."""

    measure: Measure
    first: str
    last: str
    entries: int
    samples: tuple[str, ...]  # the titles of the first few entries
    last_title: str


class Part(Page, frozen=True, gc=False, eq=False, array_like=True):
    """A section with only those of its pages that are on one map page."""

    total: int = 0  # how many pages lie below the whole section
    whole_href: str = ""


def part_of(section: Page) -> Part:
    if isinstance(section, Part):
        return section
    return Part(**asdict(section), total=pages_below(section), whole_href=section.href)


def pages_below(section: Page) -> int:
    """In the whole section, if this is a part of one."""
    return section.total if isinstance(section, Part) else section.size - bool(section.url)


def measure_of(pages: Sequence[Page]) -> Measure:
    """What these siblings are ordered by."""
    if pages[0].kind == "chapter":
        return "number"
    days = [page.record.placement.date[:10] for page in pages]
    # Times in different zones may put a day out of turn now and then.
    if all(days) and days[0] > days[-1] and sum(a < b for a, b in pairwise(days)) <= len(days) // 50:
        return "date"
    pairs, language = pairwise(page.title.casefold() for page in pages), pages[0].language
    return "title" if all(a <= b or natural(a, language) <= natural(b, language) for a, b in pairs) else "position"


def runs_of(pages: Sequence[Page], *, dated_apart: bool) -> Iterator[tuple[int, int]]:
    """Each section alone, and the runs of single pages between them."""

    def run_of(page: Page) -> int:
        return id(page) if page.children else dated_apart and not page.record.placement.date

    start = 0
    for _, run in groupby(pages, run_of):
        end = start + len(list(run))
        yield start, end
        start = end


def named(pages: Sequence[Page], start: int, end: int, measure: Measure, offset: int = 0) -> Range:
    """`offset` is how many siblings come before `pages`."""
    first, last = pages[start], pages[end - 1]
    ends = first.title, last.title
    if measure == "date":
        newest, oldest = first.record.placement.date, last.record.placement.date
        before, after = (
            pages[start - 1].record.placement.date if start else "",
            pages[end].record.placement.date if end < len(pages) else "",
        )
        # As coarse as still tells this range from its neighbours.
        grain = next((g for g in GRAINS if newest[:g] != before[:g] and oldest[:g] != after[:g]), GRAINS[-1])
        ends = oldest[:grain], newest[:grain]
        if ends[0] == ends[1] and ends[0] in (before[:grain], after[:grain]):
            measure = "position"
    elif measure == "number" and first.number and last.number:
        ends = first.number, last.number
    elif measure == "number":
        measure = "branch"
    if measure == "position":
        ends = str(offset + start + 1), str(offset + end)
    samples = tuple(page.title for page in pages[start : min(end, start + SAMPLES)])
    return Range(measure, *ends, end - start, samples, last.title)


def even(sizes: Sequence[int], limit: int) -> Bounds:
    """The fewest consecutive groups within `limit`, as alike as can be. One size over the limit stands alone."""
    totals = [0, *accumulate(sizes)]

    def greedy(most: int) -> Iterator[tuple[int, int]]:
        start = 0
        while start < len(sizes):
            end = max(bisect_right(totals, totals[start] + most) - 1, start + 1)
            yield start, end
            start = end

    best = list(greedy(limit))
    low, high = min(totals[-1] // max(len(best), 1), limit), limit
    while low < high and len(best) > 1:
        middle = (low + high) // 2
        if len(tried := list(greedy(middle))) <= len(best):
            best, high = tried, middle
        else:
            low = middle + 1
    return best


def pack(pages: Sequence[Page], limit: int, measure: Measure) -> Bounds:
    """Dated pages are split between years, months or days, unless that leaves the ranges half empty."""
    sizes = [page.size for page in pages]
    plain = even(sizes, limit)
    if measure != "date" or len(plain) == 1:
        return plain
    dated = list(by_calendar([page.record.placement.date for page in pages], sizes, 0, limit, GRAINS))
    return dated if len(dated) <= len(plain) * 1.8 else plain


def by_calendar(
    dates: list[str], sizes: list[int], offset: int, limit: int, grains: Sequence[int]
) -> Iterator[tuple[int, int]]:
    if not grains:
        yield from ((offset + start, offset + end) for start, end in even(sizes, limit))
        return
    edges = [0, *accumulate(len(list(period)) for _, period in groupby([date[: grains[0]] for date in dates]))]
    totals = [sum(sizes[start:end]) for start, end in pairwise(edges)]
    for first, last in even(totals, limit):
        start, end = edges[first], edges[last]
        if totals[first] > limit:
            yield from by_calendar(dates[start:end], sizes[start:end], offset + start, limit, grains[1:])
        else:
            yield offset + start, offset + end


def alone(page: Page) -> Page:
    """A section's own page, without what lies below it."""
    return replace(page, children=(), size=1) if page.children else page


def whole_branches(pages: Sequence[Page], limit: int, above: tuple[Page, ...] = ()) -> Iterator[Placed]:
    """The reading order, as the largest branches within `limit` and the sections' own pages between them."""
    for page in pages:
        if page.size <= limit:
            yield above, page
        else:
            if page.url:
                yield above, alone(page)
            yield from whole_branches(page.children, limit, (*above, page))


def under_ancestors(placed: Sequence[Placed], depth: int = 0) -> tuple[Page, ...]:
    """Branches as one forest again, under their ancestors, which are repeated as parts."""
    forest: list[Page] = []
    for ancestor, group in groupby(placed, lambda entry: entry[0][depth] if len(entry[0]) > depth else None):
        if ancestor is None:
            forest += (page for _, page in group)
            continue
        below = under_ancestors(list(group), depth + 1)
        has_own = bool(forest and ancestor.url and forest[-1].url == ancestor.url and not forest[-1].children)
        head = part_of(ancestor)
        if has_own:
            forest.pop()
        else:
            head = replace(head, url="", href="")
        forest.append(replace(head, children=below, size=has_own + sum(page.size for page in below)))
    return tuple(forest)
