"""Gives each page its own title and description, by dropping what the whole site repeats."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain

from ...model.names import readable
from ...model.plaintext import SENTENCE_END, shorten
from .links import stem_of
from .page import HtmlPage
from .prose import ENOUGH, FIELD, STOPS

# Every branch begins with a fixed character, so the search skips all others: half the time.
SEPARATOR = re.compile(r"  *(?:[-–—|·•»«›/]|::|--) +|: | (?=\()|  *｜|｜")
MOST_ALIKE = 100  # pages with one title; beyond that, their file names say more
# What editors and generators write where the author gave no title.
PLACEHOLDERS = frozenset(("document", "untitled", "untitled document", "untitled page", "new page 1", "title", "top"))

Cut = tuple[str, str, str]
"""What stands before a separator in a title, the separator, and what follows."""


class Labels:
    """The pages of one language, as each may have its own name for the site."""

    def __init__(self, pages: Collection[HtmlPage], home: HtmlPage | None) -> None:
        self.most = max(2, len(pages) / 2)
        self.home = home
        self.cuts = {title: cuts_of(title) for page in pages for title in (page.title, page.social_title) if title}
        titles = [page.title for page in pages if page.title]
        self.endings = Counter(titles + [after for title in titles for _, _, after in self.cuts[title]])
        self.beginnings = Counter(titles + [before for title in titles for before, _, _ in self.cuts[title]])
        self.headings = Counter(page.heading for page in pages)
        self.own_titles = {page.file: self.candidates(page) for page in pages}
        self.titles = Counter(chain.from_iterable(map(set, self.own_titles.values())))
        # A list of posts repeats how each begins, so only what more pages share is the theme's.
        self.texts = Counter(chain.from_iterable(set(page.paragraphs) for page in pages))
        self.descriptions = Counter(page.description for page in pages)
        self.openings = Counter(page.description.partition(" ")[0] for page in pages)
        self.often_in_text = min(max(2, len(pages) * 0.7), max(10, len(pages) / 100))
        self.often = 2 if len(pages) < 6 else max(3, len(pages) / 100)

    @property
    def site_name(self) -> str:
        counts = chain(self.endings.items(), self.beginnings.items())
        repeated = [part for part, count in counts if count >= self.most]
        name = max(repeated, key=len, default="")
        return name[1:-1] if name.startswith("(") and name.endswith(")") else name

    def own_part(self, title: str, heading: str) -> str:
        for before, separator, after in self.cuts[title]:
            # "Page | Section | Site" repeats its ending only within the section.
            is_frame = before == heading and self.endings[after] > 1 and separator.strip() not in ("", ":")
            if self.is_site_name(after) or is_frame:
                return before
        for before, separator, after in reversed(self.cuts[title]):
            is_heading = bool(heading) and (after.startswith(heading) or heading.startswith(after))
            is_frame = is_heading and self.beginnings[before] > 2
            if (self.is_site_name(before) or is_frame) and separator != " ":
                return after
        return title

    def is_site_name(self, words: str) -> bool:
        """Pages written by hand put it at either end of their titles."""
        return self.endings[words] >= self.most or self.beginnings[words] >= self.most

    def candidates(self, page: HtmlPage) -> list[str]:
        # Where every page's first heading is the site's name, the second is its own.
        heading = page.second_heading if self.headings[page.heading] >= self.most else page.heading
        titles = [self.own_part(title, heading) for title in (page.title, page.social_title) if title]
        return sorted(filter(None, (*titles, heading)), key=lambda title: title.lower() in PLACEHOLDERS)

    def title(self, page: HtmlPage) -> str:
        """The first that no other page has, or else few. One that is the site's name says nothing of the page."""
        titles = self.own_titles[page.file]
        if page is self.home:
            return shorten(next(iter(titles), ""), 200)
        best = ""
        for title in titles:
            count = self.titles[title]
            if count < self.most and count < MOST_ALIKE and self.endings.get(title, 0) < self.most:
                if count == 1:
                    return shorten(title, 200)
                if not best or count < self.often <= self.titles[best]:
                    best = title
        return shorten(best or readable(stem_of(page.file).rpartition("/")[2] or "Home"), 200)

    def description(self, page: HtmlPage, title: str) -> str:
        declared = page.description
        # "declaration: package: java.util" is filled in from a template, like many others on its site.
        is_template = self.openings[declared.partition(" ")[0]] > 20 and FIELD.match(declared)
        is_repeated = self.descriptions[declared] >= self.often
        if declared and not (is_template or is_repeated or same_words(declared, title) or declared == page.title):
            return declared
        own = (
            text for text in page.paragraphs if self.texts[text] < self.often_in_text and not same_words(text, title)
        )
        return shorten(without_title(opening(own), title)) or (declared if page is self.home else "")


def cuts_of(title: str) -> list[Cut]:
    return [(title[: found.start()], found[0], title[found.end() :]) for found in SEPARATOR.finditer(title)]


def same_words(first: str, second: str) -> bool:
    return first.rstrip(".").casefold() == second.casefold()


def opening(paragraphs: Iterable[str]) -> str:
    """The first paragraph, with the next if it is a short sentence. A lead-in loses its colon, or its last sentence."""
    text = ""
    for paragraph in paragraphs:
        if paragraph.endswith((":", "：")):
            whole = max((found.end() for found in SENTENCE_END.finditer(paragraph)), default=0)
            return f"{text} {paragraph[:whole] if whole else paragraph[:-1].rstrip() + '…'}".strip()
        text = paragraph if paragraph.startswith(text) else f"{text} {paragraph}"  # a summary may be repeated in full
        if len(text.encode()) >= ENOUGH or not text.endswith(STOPS):
            break
    return text


def without_title(text: str, title: str) -> str:
    """A manual page's summary repeats its name: "ABORT — abort the current transaction"."""
    name, dash, rest = text.partition(" — ")
    return rest[:1].upper() + rest[1:] if dash and name.partition(",")[0] == title else text
