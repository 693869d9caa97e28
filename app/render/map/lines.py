"""Puts the rows of a layout into words, as lines for the templates."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...model.records import PLAIN
from ...model.site import Page
from ...model.text.plaintext import shorten
from ...model.visibility import Visibility
from ..language import Language
from .layout import Name, anchor_of
from .ranges import SAMPLES, Part, Range
from .rows import Row

PREVIEW = Visibility.PREVIEW
MOST_SPELT_OUT = 10
LONGEST_END = 48  # characters of each title in the name of a range


class Line(Struct, frozen=True, gc=False):
    title: str
    href: str  # "" for a plain heading
    description: str
    kind: str  # a page's kind, or "range"
    anchor: str
    number: str = ""
    draft: bool = False
    count: str = ""  # such as "12 pages", for a branch
    lines: tuple["Line", ...] = ()
    folded: bool = False  # the link leads to a list of the branch's pages
    height: int = 1  # how many lines it shows, its own among them
    date: str = ""  # of publication, in words
    video: str = ""  # such as "Video 4:05"
    whole_href: str = ""  # of the section that the line shows a part of


class Wording:
    def __init__(self, language: Language, base_path: str) -> None:
        self.language, self.base_path = language, base_path

    def lines(self, rows: Sequence[Row], spare: int = 0) -> tuple[Line, ...]:
        """`spare` links may go to the headings that are repeated from other map pages."""
        lines = self.each(rows)
        if any(isinstance(row.pages[0], Part) for row in rows):
            lines = with_parts_linked(lines, iter(range(spare)))
        return tuple(map(self.with_rtl_mark, lines)) if self.language.direction == "rtl" else lines

    def each(self, rows: Sequence[Row]) -> tuple[Line, ...]:
        return tuple([self.whole(row.pages[0]) if row.state == "whole" else self.partial(row) for row in rows])

    def whole(self, page: Page) -> Line:
        href, draft = page.href and self.base_path + page.href, page.visibility is PREVIEW
        if not page.children:
            description = page.description or self.facts(page)
            anchor = (page.key == page.url and page.href[1:]) or anchor_of(page)  # the same, without encoding it again
            placement = page.record.placement
            # The pages that go by date.
            is_dated = placement.date and page.order is None and page.kind == "article"
            date = self.language.date(placement.date[:10]) if is_dated else ""
            video = "" if placement.traits is PLAIN else self.video(page)
            return Line(
                page.title, href, description, page.kind, anchor, page.number, draft, "", (), False, 1, date, video
            )
        return self.branch(page, href, tuple(map(self.whole, page.children)), False)

    def partial(self, row: Row) -> Line:
        page, lines = row.pages[0], self.each(row.rows)
        if row.range:
            href, count = self.base_path + row.link, self.pages(row.size)
            return Line(
                self.name(row.range), href, sampled(row.range, all_titles(row)), "range", "", count=count, folded=True
            )
        href = row.link or page.href
        return self.branch(page, href and self.base_path + href, lines, row.state != "open")

    def branch(self, page: Page, href: str, lines: tuple[Line, ...], folded: bool) -> Line:
        height = 1 + sum([line.height for line in lines])
        marks = anchor_of(page), page.number, page.visibility is PREVIEW
        description = page.description or (holdings(page) if folded else "")
        whole_href = self.base_path + page.whole_href if isinstance(page, Part) and page.whole_href else ""
        count = self.count(page)
        return Line(
            page.title, href, description, page.kind, *marks, count, lines, folded, height, whole_href=whole_href
        )

    def with_rtl_mark(self, line: Line) -> Line:
        title, description = map(self.language.with_rtl_mark, (line.title, line.description))
        return replace(line, title=title, description=description, lines=tuple(map(self.with_rtl_mark, line.lines)))

    def count(self, page: Page) -> str:
        below = page.size - bool(page.url) if page.children else 1
        if isinstance(page, Part) and below < page.total:
            return self.share(below, page.total)
        if page.kind == "textbook" and not any(child.children for child in page.children):
            return self.language.count("%(num)s chapter", "%(num)s chapters", below)
        return self.pages(below)

    def pages(self, number: int) -> str:
        return self.language.count("%(num)s page", "%(num)s pages", number)

    def share(self, shown: int, total: int) -> str:
        numbers = {"shown": self.language.number(shown), "num": self.language.number(total)}
        return self.language.gettext("%(shown)s of %(num)s") % numbers

    def video(self, page: Page) -> str:
        if not (video := page.record.placement.traits.video):
            return ""
        minutes, seconds = divmod(video.seconds, 60)
        length = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
        return self.language.gettext("Video") + (f" {length}" if video.seconds else "")

    def facts(self, page: Page) -> str:
        """What stands in for a missing description."""
        if page.record.label.minutes:
            return self.language.count("%(num)s min read", "%(num)s min read", page.record.label.minutes)
        if page.kind in ("section", "textbook"):
            return self.language.gettext("Overview")
        if not page.is_ours:
            return self.language.date(page.lastmod[:10]) if page.lastmod else page.url
        return self.language.gettext("Page")

    def name(self, name: Name) -> str:
        if isinstance(name, Page):
            return name.title
        if name.measure == "date":
            return self.language.period(name.first, name.last)
        if name.measure == "number":
            return self.language.gettext("Chapters %(first)s–%(last)s") % {"first": name.first, "last": name.last}
        if name.measure == "position":
            return self.from_to(name.samples[0], name.last_title) if name.entries > 1 else name.samples[0]
        return name.first if name.entries == 1 else self.from_to(name.first, name.last)

    def span(self, names: Sequence[Name]) -> str:
        """One name for everything from the first of these to the last."""
        first, last = names[0], names[-1]
        if first is last:
            return self.name(first)
        if isinstance(first, Range) and isinstance(last, Range) and first.measure == last.measure != "position":
            if first.measure != "date":
                return self.name(replace(first, last=last.last, entries=first.entries + last.entries))
            grain = min(len(first.last), len(last.first))  # the newest come first
            return self.language.period(last.first[:grain], first.last[:grain])
        return self.from_to(
            first.title if isinstance(first, Page) else first.samples[0],
            last.title if isinstance(last, Page) else last.last_title,
        )

    def from_to(self, first: str, last: str) -> str:
        """In words, since a dash between two titles reads as a topic and its subtopic."""
        ends = {"first": shorten(first, LONGEST_END), "last": shorten(last, LONGEST_END)}
        return self.language.gettext("From “%(first)s” to “%(last)s”") % ends


def with_parts_linked(lines: tuple[Line, ...], spare: Iterator[int]) -> tuple[Line, ...]:
    def linked(line: Line) -> Line:
        is_linked = line.whole_href and not line.href and next(spare, None) is not None
        return replace(
            line, href=line.whole_href if is_linked else line.href, lines=with_parts_linked(line.lines, spare)
        )

    return tuple([linked(line) if line.lines else line for line in lines])


def holdings(section: Page) -> str:
    """What stands in for a section's description: the first titles in it."""
    titles = "\u00a0· ".join(child.title for child in section.children[:SAMPLES])
    return titles + ("\u00a0…" if len(section.children) > SAMPLES else "")


def all_titles(row: Row) -> list[str]:
    """The titles in a range, if they are few enough to show them all."""
    is_short = row.range and len(row.pages) == row.range.entries <= MOST_SPELT_OUT
    return [page.title for page in row.pages] if is_short else []


def sampled(name: Range, titles: Sequence[str]) -> str:
    """A range's titles or the first few, leaving out those that its name has already."""
    titles = titles or name.samples
    is_whole = len(titles) == name.entries
    if name.measure in ("title", "branch", "position") and name.entries > len(name.samples):
        titles = titles[1:-1] if is_whole else titles[1:]
    return "\u00a0· ".join(titles) + ("" if is_whole else "\u00a0…")
