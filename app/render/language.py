"""The interface's words, plurals, numbers and dates in one language."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cache, cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

CATALOGUES = {"de": "Latn", "es": "Latn", "ru": "Cyrl", "uz": "Latn"}  # each with the script that it is written in
RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}
RIGHT_TO_LEFT_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
DAY_PLACES = {"d": "\1", "dd": "\2"}  # characters that Babel passes through


class Language:
    """Babel and the catalogue are loaded on first need."""

    def __init__(self, code: str) -> None:
        self.tag = code.replace("_", "-")
        self.primary, *rest = self.tag.lower().split("-")
        self.script = next((part.title() for part in rest if len(part) == 4 and part.isalpha()), "")
        self._counts: dict[tuple[str, int], str] = {}
        self._days: dict[str, str] = {}

    @cached_property
    def locale(self) -> "Locale | None":
        """The nearest that Babel knows: "de-simple" is German."""
        from babel import Locale, UnknownLocaleError

        parts = self.tag.split("-")
        for length in range(len(parts), 0, -1):
            with suppress(ValueError, UnknownLocaleError):
                return Locale.parse("_".join(parts[:length]))
        return None

    @property
    def date_locale(self) -> "Locale | str":
        return self.locale or "en"

    @cached_property
    def direction(self) -> str:
        if self.script:
            return "rtl" if self.script in RIGHT_TO_LEFT_SCRIPTS else "ltr"
        return self.locale.text_direction if self.primary not in ("en", *CATALOGUES) and self.locale else "ltr"

    @cached_property
    def name(self) -> str:
        """What its speakers call it."""
        if self.primary == "en":
            return "English"
        return capitalised(self.locale.language_name or "" if self.locale else "") or self.tag

    @cached_property
    def full_name(self) -> str:
        """Its name with the script or region, which tells two forms of one language apart."""
        if self.locale and (self.locale.script or self.locale.territory) and "-" in self.tag:
            return capitalised(self.locale.display_name or self.tag)
        return f"{self.name} ({self.tag})" if "-" in self.tag and self.name != self.tag else self.name

    @cached_property
    def catalogue(self) -> tuple[dict[str, tuple[str, ...]], Callable[[int], int]]:
        """Each message's forms, and the rule that picks the form for a number."""
        if self.primary not in CATALOGUES or self.script not in ("", CATALOGUES[self.primary]):
            return {}, lambda number: number != 1
        from gettext import c2py
        from importlib.resources import files

        from babel.messages.pofile import read_po

        with files("twinmap").joinpath("locales", f"{self.primary}.po").open("rb") as file:
            messages = read_po(file)
        found = {forms(message.id)[0]: forms(message.string or "") for message in messages if message.id}
        return found, c2py(messages.plural_expr)

    def gettext(self, message: str) -> str:
        found = self.catalogue[0].get(message)
        return found[0] if found else message

    def count(self, singular: str, plural: str, number: int) -> str:
        if (singular, number) not in self._counts:
            messages, rule = self.catalogue
            form = messages[singular][rule(number)] if singular in messages else (singular, plural)[number != 1]
            self._counts[singular, number] = form % {"num": self.number(number)}
        return self._counts[singular, number]

    def number(self, number: int) -> str:
        if number < 1000 or not self.catalogue[0]:
            return f"{number:,}"
        from babel.numbers import format_decimal

        return format_decimal(number, locale=self.locale)

    def date(self, iso: str) -> str:
        """A year, a year and month, or a whole date, as in ISO 8601."""
        if len(iso) <= 7:
            return self.month(iso) if len(iso) == 7 else iso
        if iso[:7] not in self._days:  # once a month, since Babel takes 20 µs for each date
            self._days[iso[:7]] = self.day_in(iso[:7])
        return self._days[iso[:7]] % int(iso[8:])

    def month(self, iso: str) -> str:
        first = date.fromisoformat(f"{iso}-01")
        from babel.dates import format_skeleton

        return format_skeleton("yMMMM", first, locale=self.date_locale)

    def day_in(self, month: str) -> str:
        """A whole date with a place for its day."""
        first = date.fromisoformat(f"{month}-01")
        from babel.dates import format_date, get_date_format

        pattern = get_date_format("long", self.date_locale).pattern
        # Outside quotes, "d" or "dd" is the day.
        pattern = re.sub(r"'[^']*'|dd?", lambda found: DAY_PLACES.get(found[0], found[0]), pattern)
        return format_date(first, pattern, self.date_locale).replace("\1", "%d").replace("\2", "%02d")

    def period(self, first: str, last: str) -> str:
        if first == last or len(first) == 4:
            return capitalised(self.date(first)) if first == last else f"{first}–{last}"
        start, end = (date.fromisoformat(f"{iso}-01"[:10]) for iso in (first, last))
        from babel.dates import format_interval

        return capitalised(format_interval(start, end, "yMMMd" if len(first) > 7 else "yMMM", locale=self.date_locale))

    def with_rtl_mark(self, text: str) -> str:
        """Browsers take a text's direction from its first letter, but Persian may well open with a Latin name."""
        if self.direction == "rtl" and (letter := re.search(RIGHT_TO_LEFT_LETTER, text)) and letter.start():
            return f"\u200f{text}"
        return text


def forms(message: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (message,) if isinstance(message, str) else tuple(message)


def capitalised(text: str) -> str:
    # Georgian has capitals in Unicode, but not in writing; title() knows this and upper() does not.
    return text[:1].title() + text[1:]


@cache
def language_for(code: str) -> Language:
    return Language(code)
