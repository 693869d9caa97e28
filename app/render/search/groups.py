"""Inverts the pages a group at a time, and keeps each result, so that an edit costs only its own group."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec import Struct, msgpack

from ...disk.state import load_cache, save_cache
from ...workers import forks_at_hand, started
from .postings import Inverted, Levels, invert

GROUP_BYTES = 900_000  # of text at the least, and half as much again on average
INVERTED = msgpack.Decoder(Inverted)
LevelsOf = Callable[..., Levels]


class Group(Struct, frozen=True):
    """A run of pages in reading order."""

    start: int
    columns: Sequence[Sequence[object]]  # a page's values in these give its words
    key: int  # their fingerprint


def group_rows(sizes: Iterable[int], hashes: Sequence[int]) -> list[slice]:
    """Once a group is large enough, the hash of a page's address says whether it ends there.

    So the groups are of about one size, and a new page seldom moves an end.
    """
    ends, total = [0], 0
    for at, (size, own) in enumerate(zip(sizes, hashes, strict=True), 1):
        total += size
        if at == len(hashes) or (total > GROUP_BYTES and own % (GROUP_BYTES // 2) < size):
            ends.append(at)
            total = 0
    return [slice(start, end) for start, end in pairwise(ends)]


def inverted_groups(
    levels_of: LevelsOf, groups: Sequence[Group], state: str, name: str
) -> Iterator[tuple[int, Inverted]]:
    """Each with its start. `state` holds the state folder, or is "" where nothing is to be kept."""
    state = state if len(groups) > 1 else ""
    names = [f"{name}-{number}" for number in range(len(groups))]
    pairs = list(zip(groups, names, strict=True))
    kept = [next(load_cache(state, own, group.key, bytes), b"") if state else b"" for group, own in pairs]
    stale = [group for group, data in zip(groups, kept, strict=True) if not data]
    with started(min(forks_at_hand(), len(stale) // 2) - 1, invert_group, levels_of, stale) as fresh:
        for (group, own), data in zip(pairs, kept, strict=True):
            made = data or next(fresh)
            if state and not data:
                save_cache(state, own, group.key, [made])
            yield group.start, INVERTED.decode(made)


def invert_group(levels_of: LevelsOf, group: Group) -> bytes:
    return msgpack.encode(invert(map(levels_of, *group.columns)))
