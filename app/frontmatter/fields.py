"""Turns a page's front matter into the fields of its record, with a problem for each key that cannot be used."""

from functools import lru_cache
from typing import Any

from ..model.problems import Problem, error, warning
from .keys import HIDING_KEYS, KEYS, Fields, Reader, key_name
from .split import FrontMatter
from .values import Unreadable, is_absent

RANK = {key: rank for rank, key in enumerate(KEYS)}
# Keys of other tools: those that happen to look like ours, and the commonest, which then need no comparing.
FOREIGN = frozenset({
    "linktitle", "subtitle", "alias", "publisher", "videos", "urls", "border", "height", "data", "update",
    "author", "authors", "categories", "image", "images", "keywords", "layout", "params", "tags", "type",
})  # fmt: skip


@lru_cache(maxsize=256)
def reading_plan(keys: tuple[Any, ...]) -> tuple[list[tuple[Any, str, Reader]], list[tuple[Any, str]]]:
    """The known keys in order of precedence, and the near misses. Most pages of a site share one plan."""
    named = [(key, key_name(key)) for key in keys]
    known = sorted(((key, name, KEYS[name]) for key, name in named if name in KEYS), key=lambda row: RANK[row[1]])
    others = [(key, name) for key, name in named if name not in KEYS and name not in FOREIGN]
    return known, [(key, meant) for key, name in others if (meant := near_miss(name))]


@lru_cache(maxsize=1024)
def near_miss(name: str) -> str | None:
    """The key that is one slip away: two letters swapped, or one added, dropped or wrong."""
    from rapidfuzz.distance.OSA import distance

    for key in KEYS:
        # Most words of four letters are one slip from "date" or "kind", so for a short key only a swap counts.
        if sorted(key) == sorted(name) or (len(key) > 4 and distance(key, name, score_cutoff=1) <= 1):
            return key
    return None


def read_header(header: FrontMatter, path: str, zone: str) -> tuple[Fields, list[Problem]]:
    fields: Fields = {}
    problems = list(header.warnings)
    known, near_misses = reading_plan(tuple(header.values))
    previous = None, ""
    for key, name, read in known:
        value = header.values[key]
        if is_absent(value) and not (name == "title" and value):
            continue
        try:
            if name == previous[1] and value != header.values[previous[0]]:
                raise Unreadable(f'is also set as "{previous[0]}"', "keep one of them")
            previous = key, name
            for field, found in read(value, zone).items():
                if field == "note":
                    kind, message, hint = found
                    problems.append(warning(kind, path, message, hint, header.line_of(key)))
                elif field not in fields or fields[field] == "" or (field in HIDING_KEYS and found):
                    fields[field] = found
                elif field == "aliases":
                    fields[field] += found
        except Unreadable as fault:
            message, hint = fault.args
            problems.append(error("value", path, f"{key} {message}", hint, header.line_of(key)))
    for key, meant in near_misses[:20]:
        line = header.line_of(key)
        problems.append(warning("near-miss-key", path, f'the key "{key}" is ignored', f'did you mean "{meant}"?', line))
    return fields, problems
