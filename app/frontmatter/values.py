"""Reads single front matter values. Each function raises Unreadable rather than guess."""

import re
from datetime import date, datetime, time
from math import isfinite
from typing import Any

from ..model.dates import format_moment, parse_date, zone_named
from ..model.protocol import CHANGEFREQS
from ..model.text.plaintext import clean_line

FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
FILE_DATES = frozenset(("created", "last modified", "git created", "git last modified"))  # Eleventy's
ABSENT = frozenset(("", "~", "null", "Null", "NULL"))


class Unreadable(ValueError):
    """What is wrong with a value, to follow its key in a sentence, and a hint."""


def is_absent(value: Any) -> bool:
    return value.strip() in ABSENT if isinstance(value, str) else value is None or value == [] or value == {}


def text(value: Any) -> str:
    if isinstance(value, str):
        return clean_line(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float):
        return str(value).lower()
    raise Unreadable("is a list or a table, where text is expected", "put it in quotes")


def texts(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, float | bool) for item in items):
        raise Unreadable("holds an item that is not read as text", "put each item in quotes")
    return tuple(text(item) for item in items if not is_absent(item))


def flag(value: Any) -> bool:
    found = FLAGS.get(str(value).strip().lower())
    if found is None:
        raise Unreadable(f'is "{str(value)[:60]}", which is neither true nor false', "write true or false")
    return found


def number(value: Any) -> float:
    try:
        # "1,5" is a decimal comma, but "1,500" could be either.
        found = float(re.sub(r",(?=\d\d?$)", ".", value) if isinstance(value, str) and "," in value else value)
        if isfinite(found):
            return found
    except (TypeError, ValueError, OverflowError):
        pass
    raise Unreadable(f'is "{str(value)[:60]}", which is not a number', "write a number such as 10 or 0.5")


def moment(value: Any, zone: str) -> str:
    if isinstance(value, datetime) and 1 < value.year < 9999:  # by way of text, 100,000 take a second longer
        return format_moment(value if value.tzinfo else value.replace(tzinfo=zone_named(zone)))
    typed = value if isinstance(value, str) else text(value)
    if typed.startswith("0001-01-01") or typed.lower() in FILE_DATES:  # the first is Hugo's "no date"
        return ""
    try:
        return parse_date(typed, zone)
    except ValueError as fault:
        raise Unreadable(f'"{typed[:60]}" {fault}', "write it as year-month-day, such as 2025-03-04") from None


def choice(value: Any, choices: tuple[str, ...]) -> str:
    found = text(value).lower()
    if found not in choices:
        raise Unreadable(f'cannot be "{found[:60]}"', f"choose one of: {', '.join(choices)}")
    return found


def priority(value: Any) -> str:
    found = number(value)
    if not 0 <= found <= 1:
        raise Unreadable(f"is {found:g}, outside 0.0 to 1.0", "write a number such as 0.8, or leave it out")
    return str(round(abs(found), 3))


def changefreq(value: Any) -> str:
    return choice(value, CHANGEFREQS)


def seconds(value: Any) -> int:
    """From 754, "12:34" or "PT12M34S"."""
    typed = text(value).upper()
    found = re.fullmatch(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9})", typed)
    found = found or re.fullmatch(r"(?:PT)?(?:(\d{1,9})H ?)?(?:(\d{1,9})M ?)?(?:(\d{1,9})S)?", typed)
    if not found:
        raise Unreadable(f'has the duration "{typed[:60]}"', "write seconds, such as 754, or minutes, such as 12:34")
    hours, minutes, rest = map(int, found.groups("0"))
    return hours * 3600 + minutes * 60 + rest
