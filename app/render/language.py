"""The interface's words, plurals, numbers and dates in one language."""

from functools import cache


class Language:
    def __init__(self, code: str) -> None:
        self.tag = code.replace("_", "-")
        self.direction = "ltr"
        self.name = code

    def gettext(self, message: str) -> str:
        return message

    def ngettext(self, singular: str, plural: str, number: int) -> str:
        return singular if number == 1 else plural

    def count(self, singular: str, plural: str, number: int) -> str:
        return self.ngettext(singular, plural, number) % {"num": f"{number:,}"}

    def period(self, first: str, last: str) -> str:
        """Both are a year, a year and month, or a whole date, as in ISO 8601."""
        return first if first == last else f"{first} – {last}"


@cache
def language_for(code: str) -> Language:
    return Language(code)
