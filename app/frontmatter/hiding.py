"""Reads what still can be read of a faulty header, one entry at a time, for the lines that hide its page."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any

from ..model.problems import Failure, closest
from ..model.records import FOREVER, SOME_DAY, Placement, Switches, Traits
from .formats import parse_toml
from .keys import KEYS, Fields, key_name
from .lookalikes import SPELLINGS, as_meant, may_be_lookalike, only_hiding
from .split import FENCE, JSON
from .values import FLAGS, Unreadable, is_absent
from .yaml_header import MAX_BYTES, parse_yaml

# Each flag that hides a page, with the value by which it does.
HIDING_FLAGS = dict.fromkeys(("draft", "noindex", "unlisted", "headless"), True)
HIDING_FLAGS |= dict.fromkeys(("published", "publish"), False)
SCHEDULING_KEYS = ("date", "publishdate", "pubdate", "published", "publish")
# For text that no parser accepts: a word, whatever stands for the colon, and the rest.
LOOSE_LINE = re.compile(r"[^\w#]*(\w[\w-]*)(\W*)(.*)")


def loose_entry(line: str) -> tuple[str, str, bool]:
    """A line's first word, its value, and whether a colon or an equals sign parts them."""
    found = LOOSE_LINE.match(line.partition(" #")[0])
    if not found:
        return "", "", False
    return found[1], found[3].rstrip(" \t\"',-+}"), found[2].lstrip(" \t\"'").startswith((":", "="))


def is_fence(line: str) -> bool:
    marks = line.strip()
    return len(marks) > 1 and (marks == "..." or not marks.strip("-+–—"))


def header_lines(text: str) -> Iterator[str]:
    """Up to the closing fence or, where that is lost, up to the page's text."""
    fence = FENCE.match(text)
    if not fence and not JSON.match(text):
        return
    head = text[fence.end() : 2 * MAX_BYTES] if fence else text[: 2 * MAX_BYTES].replace(', "', ',\n "')
    previous = "---"
    for line in head.split("\n"):
        is_prose = not previous and line[:1] not in " \t#[" and not loose_entry(line)[2]
        if is_prose or line.startswith(("```", "~~~", "}")) or (is_fence(line) and not line.startswith("  ")):
            return
        yield line
        previous = line.strip()


def entries_of(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each key's line with those that continue it. A TOML table runs on to the next one of another name."""
    entry: list[str] = []
    for line in lines:
        if entry and entry[0].startswith("["):
            is_new = line.startswith("[") and loose_entry(line)[0] != loose_entry(entry[0])[0]
        else:
            is_new = line[:1] not in " \t#]" and not line.startswith("- ")
        if is_new and entry:
            yield entry
            entry = []
        entry.append(line)
    if entry:
        yield entry


def parsed(entry: list[str]) -> dict[str, Any] | None:
    with suppress(Failure):
        return parse_toml("\n".join(entry), "")
    with suppress(Failure):
        return parse_yaml("\n".join(entry), "", 1)[0]
    return None


class Salvage:
    """Gathers all that would hide a page. What would show it counts for nothing, as the header is not to be trusted."""

    def __init__(self, zone: str) -> None:
        self.zone = zone
        self.fields: Fields = {}
        self.doubt = ""  # until when a value that cannot be read may be hiding the page
        self.drafts: set[bool] = set()

    def read_header(self, text: str) -> None:
        for entry in entries_of(header_lines(text)):
            names = (key_name(loose_entry(line)[0]) for line in entry)
            if not any(name in SPELLINGS or may_be_lookalike(name) for name in names):
                continue
            if (values := parsed(entry)) is not None:
                for key, value in values.items():
                    self.read(key, value)
            elif key_name(loose_entry(entry[0])[0]) == "cascade":  # there is no telling which pages it is for
                inner = Salvage(self.zone)
                inner.read_lines(entry)
                if inner.fields or inner.doubt:
                    self.doubt = FOREVER
            else:
                self.read_lines(entry)
        if self.drafts == {True}:  # hidden for certain, whatever else cannot be read
            self.doubt = ""

    def read_lines(self, lines: Iterable[str]) -> None:
        for key, value, has_sign in map(loose_entry, lines):
            if key_name(key) == "cascade" and has_sign:
                self.read_lines([value])
            elif has_sign or value.lower() in FLAGS or value[:4].isdigit():
                self.read(key, value)

    def read(self, key: str, value: Any) -> None:
        key, value = as_meant(key, value)
        name = key_name(key)
        if is_absent(value) or name not in SPELLINGS:
            return
        try:
            fields = KEYS[name](value, self.zone)
        except Unreadable:
            self.doubt = max(self.doubt, may_hide_until(name, str(value).lower()))
            return
        if "draft" in fields:
            self.drafts.add(fields["draft"])
        for field, found in only_hiding(fields).items():
            if field in ("date", "publish", "expiry"):
                self.fields[field] = max(found, self.fields.get(field, ""))
            elif field == "cascades":
                self.fields[field] = self.fields.get(field, ()) + found
            else:
                self.fields[field] = found

    def placement(self) -> Placement:
        fields = self.fields
        traits = Traits(
            Switches(**{key: fields[key] for key in Switches.__struct_fields__ if key in fields}),
            cascades=fields.get("cascades", ()),
            headless=fields.get("headless", False),
            broken=True,
            may_hide_until=FOREVER if len(self.drafts) > 1 else self.doubt,
        )
        return Placement(date=fields.get("date", ""), traits=traits)


def may_hide_until(name: str, typed: str) -> str:
    """Until when a value that cannot be read may be hiding the pages below its file. "" if it cannot be."""
    if name in HIDING_FLAGS and not (name in SCHEDULING_KEYS and typed[:1].isdigit()):
        meant = closest(typed, ("true", "false", "yes", "no"))
        return "" if meant and FLAGS[meant] is not HIDING_FLAGS[name] else FOREVER
    if name in SCHEDULING_KEYS:
        return latest_reading(typed)
    return FOREVER if name in ("cascade", "robots") else ""


def latest_reading(typed: str) -> str:
    """The last day that a faulty date, such as 03/04/2025, can stand for."""
    numbers = re.findall(r"[0-9]+", typed)[:3]
    if len(numbers) == 3 and all(len(number) <= 2 for number in numbers):
        numbers[2] = f"20{numbers[2]:0>2}"
    year = max((number for number in numbers if len(number) == 4), default="")
    if year < "1000":
        return SOME_DAY
    others = [int(number) for number in numbers if len(number) <= 2]
    # No month is shorter than 28 days, so the result is always a day that exists.
    days = (f"{month:02}-{min(day, 28):02}" for month, day in permutations(others, 2) if 0 < month <= 12 and day)
    return f"{year}-{max(days, default='12-31')}"
