"""Fills in address patterns such as /:year/:month/:slug/."""

import re
from datetime import date

from msgspec import Struct

from ..model.settings import Settings
from ..model.urls import cleaned

TOKEN = re.compile(r"\\:|:(\w+)(?:\[([^\]]*)\])?")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905


class UnknownToken(ValueError):
    """A token whose value cannot be known for this page."""


class Facts(Struct, frozen=True):
    """What a pattern may ask about a page."""

    name: str
    title: str
    slug: str
    sections: tuple[str, ...]
    day: date | None  # None where it is not known


def filled(pattern: str, facts: Facts, settings: Settings) -> str:
    title = cleaned(facts.title.replace("/", "-"), settings)
    slug, name = cleaned(facts.slug, settings), facts.name
    values = {"title": title, "slug": slug or title, "section": "".join(facts.sections[:1])}
    values |= dict.fromkeys(("filename", "contentbasename"), name)
    values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name)
    values |= date_values(facts.day) if facts.day else {}

    def value(token: re.Match[str]) -> str:
        if not token[1]:
            return ":"
        if token[1] == "sections":
            return "/".join(facts.sections[cut(token[2] or ":", token[0])])
        if token[1] not in values or token[2]:
            raise UnknownToken(token[0])
        return values[token[1]]

    return TOKEN.sub(value, pattern)


def cut(text: str, token: str) -> slice:
    """ "1:", ":last" or "last" as a slice."""
    if not re.fullmatch(r"(\d{1,9}|last)?:(\d{1,9}|last)?|\d{1,9}|last", text):
        raise UnknownToken(token)
    ends = [-1 if end == "last" else int(end) if end else None for end in text.split(":")]
    return slice(*ends) if ends[1:] else slice(ends[0], (ends[0] or 0) + 1 or None)


def date_values(day: date) -> dict[str, str]:
    """By name, and by the parts of Go's reference date, Monday 2 January 2006."""
    month, weekday = MONTHS[day.month - 1], DAYS[day.weekday()]
    values = {
        "year": day.year,
        "2006": f"{day.year:04}",
        "06": f"{day.year % 100:02}",
        **dict.fromkeys(("month", "01"), f"{day.month:02}"),
        "1": day.month,
        **dict.fromkeys(("monthname", "January"), month),
        "Jan": month[:3],
        **dict.fromkeys(("day", "02"), f"{day.day:02}"),
        "2": day.day,
        "weekday": day.isoweekday() % 7,
        **dict.fromkeys(("weekdayname", "Monday"), weekday),
        "Mon": weekday[:3],
        "yearday": day.timetuple().tm_yday,
    }
    return {token: str(value) for token, value in values.items()}
