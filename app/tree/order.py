"""Puts siblings in reading order."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from ..model.dates import Instants
from ..model.names import natural
from ..model.site import Page

Sibling = tuple[float | None, str, Page]
"""A page with its own order, if it has one, and its file's name."""

RANK = itemgetter(0)


def in_order(siblings: list[Sibling], in_textbook: bool, instants: Instants) -> tuple[Page, ...]:
    """Ordered pages first, then the rest by date or by name."""
    ordered = [sibling for sibling in siblings if sibling[0] is not None]
    rest = [sibling for sibling in siblings if sibling[0] is None] if ordered else siblings
    if len(rest) > 1 and goes_by_date((page for _, _, page in rest), in_textbook):
        newest_first = ranked([(-instants[page.record.placement.date], name, page) for _, name, page in rest])
        return (*ranked(ordered), *newest_first)
    return (*ranked(ordered), *by_name(rest))


def goes_by_date(siblings: Iterable[Page], in_textbook: bool) -> bool:
    """Whether the siblings without an order come newest first."""
    return not in_textbook and all(page.record.placement.date for page in siblings if page.order is None)


def ranked(siblings: list[Sibling]) -> list[Page]:
    """Names settle only ties, since their keys are costly."""
    siblings.sort(key=RANK)
    if len(set(map(RANK, siblings))) == len(siblings):
        return [page for _, _, page in siblings]
    return [page for _, tied in groupby(siblings, RANK) for page in by_name(list(tied))]


def by_name(siblings: list[Sibling]) -> list[Page]:
    if len(siblings) == 1:
        return [siblings[0][2]]
    return [page for _, _, page in sorted(siblings, key=lambda sibling: natural(sibling[1], sibling[2].language))]
