"""Reads dates as people write them, into the two forms that sitemaps allow."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache

from .problems import closest

Clock = Callable[[], float]
"""Gives the seconds since 1970, as time.time does."""

MONTHS = "january february march april may june july august september october november december"
TIME = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]))"
    r"(?: ?(?P<half>[ap])\.?m\.?)? ?(?P<utc>z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?: [a-z]{3,5})?)?)?"
)
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
SPELLINGS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<day>\d\d?)(?P<either_way>[-/])(?P<month>\d\d?)[-/](?P<year>\d{4})",
    WEEKDAY + r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    WEEKDAY + r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?(?P<month>[a-z]{3,})\.?,?[ -](?P<year>\d{4})",
)


@cache
def zone_named(name: str) -> tzinfo:
    """Raises LookupError, with a hint."""
    if name.upper() == "UTC":
        return UTC
    from zoneinfo import ZoneInfo, available_timezones

    try:
        if name != "localtime":  # the machine's own zone would make builds differ
            return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        pass
    names = {known.lower(): known for known in available_timezones() - {"localtime"}}
    if known := names.get(name.lower().replace(" ", "_")):
        return ZoneInfo(known)
    meant = closest(name.lower(), names, 0.6)
    raise LookupError(f'did you mean "{names[meant]}"?' if meant else 'use a name such as "Asia/Tashkent"')


@lru_cache(maxsize=8192)
def parse_date(text: str, zone: str) -> str:
    """ "2025-03-04" or "2025-03-04T09:30:00+05:00". Raises ValueError with the reason."""
    if len(text) == 10 and text[4] == text[7] == "-":  # nearly every date, and twenty times as fast this way
        with suppress(ValueError):
            return date.fromisoformat(text).isoformat()
    words = " ".join(text.lower().replace("–", "-").replace("‑", "-").split())
    found = next((found for spelling in SPELLINGS if (found := re.fullmatch(spelling + TIME, words, re.ASCII))), None)
    if not found:
        raise ValueError("is not a date that can be read")
    part = found.groupdict()
    day, month = int(part["day"]), month_number(part["month"])
    if part.get("either_way"):
        if day != month and max(day, month) <= 12:
            raise ValueError("is ambiguous: either number could be the month")
        day, month = max(day, month), min(day, month)
    try:
        when = date(int(part["year"]), month, day)
        if part["hour"] is None:
            return when.isoformat()
        hour = int(part["hour"])
        if part["half"] and hour <= 12:
            hour = hour % 12 + 12 * (part["half"] == "p")
        offset = timedelta(hours=int(part["hours"] or 0), minutes=int(part["minutes"] or 0))
        at = timezone(-offset if part["sign"] == "-" else offset) if part["sign"] or part["utc"] else zone_named(zone)
        return format_moment(
            datetime(when.year, month, day, hour, int(part["minute"] or 0), int(part["second"] or 0), 0, at)
        )
    except (ValueError, OverflowError):
        raise ValueError("is not a day or time that exists") from None


def month_number(month: str) -> int:
    if month.isdigit():
        return int(month)
    for number, name in enumerate(MONTHS.split(), 1):
        if name.startswith(month):
            return number
    raise ValueError("does not name a month in English")


def format_moment(moment: datetime) -> str:
    offset = moment.utcoffset() or timedelta()
    if offset.seconds % 60 or abs(offset) > timedelta(hours=14):  # the schema allows neither
        moment = moment.astimezone(UTC)
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def format_timestamp(seconds: float) -> str:
    return format_moment(datetime.fromtimestamp(seconds, UTC))


def day_before(now: float) -> str:
    """Any date that sorts before this one is past, whatever its zone."""
    return format_timestamp(max(now - 24 * 3600, 0))[:10]


class Instants(dict[str, float]):
    """Seconds since 1970 for dates in the sitemap's form, each worked out once. A day starts in the site's zone."""

    def __init__(self, zone: str) -> None:
        self.zone = zone_named(zone)

    def __missing__(self, text: str) -> float:
        moment = datetime.fromisoformat(text)
        self[text] = seconds = (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp()
        return seconds


def http_time(header: str) -> float:
    """The seconds since 1970 in a Last-Modified header, or 0."""
    from email.utils import mktime_tz, parsedate_tz

    with suppress(ValueError, OverflowError):
        return mktime_tz(parts) if header and (parts := parsedate_tz(header)) else 0
    return 0
