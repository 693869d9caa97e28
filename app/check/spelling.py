"""Finds the path that a mistyped one meant, in a time that hardly grows with their number."""

import re
from bisect import bisect
from collections.abc import Iterable
from functools import cached_property

from rapidfuzz.distance.OSA import normalized_similarity as likeness

from ..sources.walk import MAX_DEPTH
from ..tree.finder import wiki_key

NEIGHBOURS = 25
LIKE_ENOUGH = 0.7
NUMBER = re.compile(r"0*(\d+)")
PAGE_ENDING = re.compile(r"(?:/(?:_?index|readme))?\.(?:md|markdown|html)$|/$", re.I)


class Paths:
    """One slip leaves a path's start or its end whole, so the right one sorts beside it forwards or backwards."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = {comparable(path): path for path in paths}
        self.forwards = sorted(self.paths)
        self.backwards = sorted(key[::-1] for key in self.paths)
        self.names_backwards = sorted(map(name_reversed, self.paths))

    @cached_property
    def folders(self) -> "Paths":
        return Paths({key.rpartition("/")[0] for key in self.paths})

    def closest(self, path: str, apart_from: str = "") -> str | None:
        wanted = comparable("/".join(path[:1000].split("/")[:MAX_DEPTH]))
        folder, _, name = wanted.rpartition("/")
        near = {*around(self.forwards, wanted), *(key[::-1] for key in around(self.backwards, wanted[::-1]))}
        near.update(map(name_reversed, around(self.names_backwards, name_reversed(wanted))))
        # The slip may be in the name of a folder, and many folders may hold a file of this name.
        if folder and folder not in self.folders.paths and (meant := self.folders.closest(folder)):
            near.update(around(self.forwards, f"{meant}/{name}"))
        scored = [
            (score + likeness(wanted, key), key)
            for key in near
            if (score := name_likeness(name, key.rpartition("/")[2])) and self.paths[key] != apart_from
        ]
        return self.paths[max(scored)[1]] if scored else None


def comparable(path: str) -> str:
    return "/" + wiki_key(PAGE_ENDING.sub("", path)).lstrip("/")


def name_reversed(key: str) -> str:
    folder, _, name = key.rpartition("/")
    return f"{folder}/{name[::-1]}"


def around(keys: list[str], key: str) -> list[str]:
    at = bisect(keys, key)
    return keys[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS]


def name_likeness(typed: str, name: str) -> float:
    """From 0, for no fit, to 1. Another number makes another thing: "lesson-8" is no slip for "lesson-9"."""
    score = likeness(typed, name, score_cutoff=LIKE_ENOUGH)
    if not score and "." in typed and typed.rpartition(".")[0] == name.rpartition(".")[0]:
        return 0.9  # the same file in another format
    if score and (numbers := NUMBER.findall(typed)) and NUMBER.findall(name) not in (numbers, []):
        return 0
    return score


def closest_name(typed: str, names: Iterable[str]) -> str | None:
    key = wiki_key(typed)
    score, name = max(((name_likeness(key, wiki_key(name)), name) for name in names), default=(0, ""))
    return name if score else None
