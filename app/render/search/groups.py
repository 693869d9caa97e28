"""Inverts the pages' texts a group at a time, and keeps each result, so that an edit costs only its own group."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, msgpack

from ...disk.state import fingerprint, load_cache, save_cache
from ...model.records import FullText
from ...workers import forks_at_hand, started
from .postings import Inverted, invert, text_levels

GROUP_BYTES = 900_000  # of text at the least, and half as much again on average
INVERTED = msgpack.Decoder(Inverted)


class Group(Struct, frozen=True):
    """A run of pages in reading order."""

    start: int
    descriptions: Sequence[str]
    texts: Sequence[FullText]


def in_groups(descriptions: Sequence[str], texts: Sequence[FullText], hashes: Sequence[int]) -> list[Group]:
    """Once a group is large enough, the hash of a page's address says whether it ends there.

    So the groups are of about one size, and a new page seldom moves an end.
    """
    ends, size = [], 0
    for at, (description, text, own) in enumerate(zip(descriptions, texts, hashes, strict=True), 1):
        size += (own_size := len(description) + text.size)
        if at == len(texts) or (size > GROUP_BYTES and own % (GROUP_BYTES // 2) < own_size):
            ends.append(at)
            size = 0
    return [
        Group(start, descriptions[start:end], texts[start:end]) for start, end in zip([0, *ends], ends, strict=False)
    ]


def inverted_groups(groups: Sequence[Group], state: str, language: str) -> Iterator[tuple[int, Inverted]]:
    """Each with its start. `state` holds the state folder, or is "" where nothing is to be kept."""
    names = [f"words-{language}-{number}" for number in range(len(groups))]
    keys = [fingerprint(group.descriptions, [text.digest for text in group.texts]) for group in groups]
    kept = [
        next(load_cache(state, name, key, bytes), b"") if state else b"" for name, key in zip(names, keys, strict=True)
    ]
    stale = [group for group, data in zip(groups, kept, strict=True) if not data]
    with started(min(forks_at_hand(), len(stale) // 2) - 1, invert_group, None, stale) as fresh:
        for group, name, key, data in zip(groups, names, keys, kept, strict=True):
            made = data or next(fresh)
            if state and not data:
                save_cache(state, name, key, [made])
            yield group.start, INVERTED.decode(made)


def invert_group(_: None, group: Group) -> bytes:
    return msgpack.encode(invert(map(text_levels, group.descriptions, group.texts)))
