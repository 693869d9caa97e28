"""Dates in English, as Babel gives them. Loading Babel would be a twentieth of a build of 1,000 pages."""

from datetime import date

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
DASH = "\u2009–\u2009"


def month(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.year}"


def day_in(first: date) -> str:
    """A whole date in this month, with a place for its day."""
    return f"{MONTHS[first.month - 1]} %d, {first.year}"


def period(start: date, end: date, *, has_days: bool) -> str:
    """The year, and the month of two days, is said once where both ends share it."""
    first, last = (MONTHS[each.month - 1][:3] + (f" {each.day}" if has_days else "") for each in (start, end))
    before_year = ", " if has_days else " "
    if start.year != end.year:
        first += f"{before_year}{start.year}"
    elif has_days and start.month == end.month:
        last = str(end.day)
    return f"{first}{DASH}{last}{before_year}{end.year}"
