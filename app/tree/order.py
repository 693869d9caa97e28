"""Puts siblings in reading order."""

from itertools import groupby
from operator import itemgetter

from ..model.dates import Instants
from ..model.names import natural
from ..model.site import Page

Sibling = tuple[float | None, str, Page]
"""A page with its own order, if it has one, and its file's name."""

RANK = itemgetter(0)


def in_order(siblings: list[Sibling], instants: Instants | None) -> tuple[Page, ...]:
    """Ordered pages first. The rest newest first, given `instants` and a date on each; else by name."""
    ordered = [sibling for sibling in siblings if sibling[0] is not None]
    rest = [sibling for sibling in siblings if sibling[0] is None] if ordered else siblings
    if instants is not None and len(rest) > 1 and all(page.record.date for _, _, page in rest):
        return (*ranked(ordered), *ranked([(-instants[page.record.date], name, page) for _, name, page in rest]))
    return (*ranked(ordered), *by_name(rest))


def ranked(siblings: list[Sibling]) -> list[Page]:
    """Names settle only ties, since their keys are costly."""
    siblings.sort(key=RANK)
    if len(set(map(RANK, siblings))) == len(siblings):
        return [page for _, _, page in siblings]
    return [page for _, tied in groupby(siblings, RANK) for page in by_name(list(tied))]


def by_name(siblings: list[Sibling]) -> list[Page]:
    if len(siblings) == 1:
        return [siblings[0][2]]
    return [page for _, _, page in sorted(siblings, key=lambda sibling: natural(sibling[1]))]
