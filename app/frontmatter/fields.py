"""Turns a page's front matter into the fields of its record, with a problem for each key that cannot be used."""

from functools import lru_cache
from typing import Any

from ..model.problems import Problem, error, warning
from .keys import HIDING_KEYS, KEYS, Fields, Reader, key_name
from .lookalikes import DATES_OF_PUBLISHING, SPELLINGS, as_meant, hiding_fields, may_be_lookalike, near_miss
from .split import FrontMatter
from .values import Unreadable, is_absent

RANK = {key: rank for rank, key in enumerate(KEYS)}


@lru_cache(maxsize=256)
def reading_plan(keys: tuple[Any, ...]) -> tuple[list[tuple[Any, str, Reader]], list[Any]]:
    """The known keys in order of precedence, and those that resemble one. Most pages of a site share one plan."""
    named = [(key, key_name(key)) for key in keys]
    known = sorted(((key, name, KEYS[name]) for key, name in named if name in KEYS), key=lambda row: RANK[row[1]])
    return known, [key for key, name in named if may_be_lookalike(name) or near_miss(name) or name == "cascade"]


def read_header(header: FrontMatter, path: str, zone: str) -> tuple[Fields, list[Problem]]:
    fields: Fields = {}
    problems = list(header.warnings)
    known, lookalikes = reading_plan(tuple(header.values))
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
    if lookalikes:
        problems += [note for key in lookalikes if (note := read_lookalike(header, key, fields, path, zone))][:20]
    return fields, problems


def read_lookalike(header: FrontMatter, key: Any, fields: Fields, path: str, zone: str) -> Problem | None:
    """Adds to `fields` whatever a key that is not ours was meant to hide, and gives the warning for it."""
    name, (meant, value) = key_name(key), as_meant(key, header.values[key])
    if name == "cascade" and value != header.values[key]:
        fields["cascades"] = hiding_fields(key, value, zone).get("cascades", ())
        message = "a key under cascade is none of ours, but may be meant to hide pages, so it is read as one that does"
        hint = "write draft, publishDate or expiryDate in its place; or, if they are not to be hidden, delete it"
        return warning("near-miss-key", path, message, hint, header.line_of(key))
    if meant == key:
        ours = near_miss(name)
        if not ours or (len(ours) < 5 and sorted(ours) != sorted(name)):  # most short words are a slip from "kind"
            return None
        hint = f'did you mean "{SPELLINGS.get(ours, ours)}"?'
        return warning("near-miss-key", path, f'the key "{key}" is ignored', hint, header.line_of(key))
    add_hiding(fields, hiding_fields(meant, value, zone))
    if name in DATES_OF_PUBLISHING:  # nearly always past, and no slip
        return None
    sign = " = " if header.is_toml else ": "
    line = f"{meant}{sign}{str(value).lower()[:40]}" if isinstance(value, bool) else f"{meant}{sign}{str(value)[:40]}"
    message = f'"{key}" is no key of ours, but may be meant to hide the page, so it is read as {line}'
    hint = f"write {line} in its place; or, if the page is not to be hidden, delete or rename the key"
    return warning("near-miss-key", path, message, hint, header.line_of(key))


def add_hiding(fields: Fields, more: Fields) -> None:
    """Nothing that hides the page already is lifted."""
    for field, found in more.items():
        if field in ("date", "publish"):
            fields["publish"] = max(found, fields.get("publish") or fields.get("date", ""))
        elif field == "expiry":
            fields[field] = min(found, fields.get(field) or found)
        else:
            fields[field] = fields.get(field, ()) + found if field == "cascades" else found
