"""Puts the rows of a layout into words, as lines for the templates."""

from collections.abc import Sequence

from msgspec import Struct

from ..tree.site import Page
from .language import Language
from .layout import Name, anchor_of
from .ranges import Range
from .rows import Row


class Line(Struct, frozen=True, gc=False):
    title: str
    href: str  # "" for a plain heading
    description: str
    kind: str  # a page's kind, or "range"
    anchor: str
    number: str = ""
    count: str = ""  # such as "12 pages", for a branch
    lines: tuple["Line", ...] = ()
    folded: bool = False  # the link leads to a list of the branch's pages


class Wording:
    def __init__(self, language: Language, base_path: str) -> None:
        self.language, self.base_path = language, base_path

    def lines(self, rows: Sequence[Row]) -> tuple[Line, ...]:
        return tuple(self.whole(row.pages[0]) if row.state == "whole" else self.partial(row) for row in rows)

    def whole(self, page: Page) -> Line:
        href = page.href and self.base_path + page.href
        if not page.children:
            return Line(page.title, href, page.description or self.facts(page), page.kind, anchor_of(page), page.number)
        count, lines = self.count(page), tuple(map(self.whole, page.children))
        return Line(page.title, href, page.description, page.kind, anchor_of(page), page.number, count, lines)

    def partial(self, row: Row) -> Line:
        page, lines = row.pages[0], self.lines(row.rows)
        if row.range:
            count = self.language.count("%(num)s page", "%(num)s pages", row.size)
            return Line(
                self.name(row.range), self.base_path + row.link, sampled(row.range), "range", "", "", count, (), True
            )
        href, is_folded = row.link or page.href, row.state != "open"
        count = self.count(page) if page.children else ""
        description = page.description or ("" if count else self.facts(page))
        return Line(
            page.title,
            href and self.base_path + href,
            description,
            page.kind,
            anchor_of(page),
            page.number,
            count,
            lines,
            is_folded,
        )

    def count(self, page: Page) -> str:
        below = page.size - bool(page.url)
        if page.kind == "textbook" and not any(child.children for child in page.children):
            return self.language.count("%(num)s chapter", "%(num)s chapters", below)
        return self.language.count("%(num)s page", "%(num)s pages", below)

    def facts(self, page: Page) -> str:
        """What stands in for a missing description."""
        if page.record.minutes:
            return self.language.count("%(num)s min read", "%(num)s min read", page.record.minutes)
        return self.language.gettext("Overview" if page.kind in ("section", "textbook") else "Page")

    def name(self, name: Name) -> str:
        if isinstance(name, Page):
            return name.title
        if name.measure == "date":
            return self.language.period(name.first, name.last)
        if name.measure == "number":
            return self.language.gettext("Chapters %(first)s–%(last)s") % {"first": name.first, "last": name.last}
        if name.measure == "position":
            return f"{name.first}–{name.last}"
        return name.first if name.entries == 1 else f"{name.first} – {name.last}"


def sampled(name: Range) -> str:
    return " · ".join(name.samples) + " …" * (name.entries > len(name.samples))
