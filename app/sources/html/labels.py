"""Gives each page its own title and description, by dropping what the whole site repeats."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from ...model.names import readable
from ...model.plaintext import SENTENCE_END, shorten
from .links import stem_of
from .page import HtmlPage
from .text import ENOUGH, FIELD, STOPS

SEPARATOR = re.compile(r" +(?:[-–—|·•»«›/]|::|--) +|: | (?=\()| *[｜]")


class Labels:
    """The pages of one language, as each may have its own name for the site."""

    def __init__(self, pages: Collection[HtmlPage], home: HtmlPage | None) -> None:
        self.most = max(2, len(pages) / 2)
        self.home = home
        self.endings = Counter(part for page in pages for part in {page.title, *endings(page.title)})
        self.beginnings = Counter(part for page in pages for part in {page.title, *beginnings(page.title)})
        self.own_titles = {page.file: self.candidates(page) for page in pages}
        self.titles = Counter(title for titles in self.own_titles.values() for title in set(titles))
        # A list of posts repeats how each begins, so only what more pages share is the theme's.
        self.texts = Counter(text for page in pages for text in set(page.paragraphs))
        self.descriptions = Counter(page.description for page in pages)
        self.openings = Counter(page.description.partition(" ")[0] for page in pages)
        self.often_in_text = min(max(2, len(pages) * 0.7), max(10, len(pages) / 100))
        self.often = 2 if len(pages) < 6 else max(3, len(pages) / 100)

    @property
    def site_name(self) -> str:
        repeated = [part for part, count in (self.endings | self.beginnings).items() if count >= self.most]
        name = max(repeated, key=len, default="")
        return name[1:-1] if name.startswith("(") and name.endswith(")") else name

    def own_part(self, title: str, heading: str) -> str:
        for found in SEPARATOR.finditer(title):
            before, after = title[: found.start()], title[found.end() :]
            # "Page | Section | Site" repeats its ending only within the section.
            is_frame = before == heading and self.endings[after] > 1 and found[0].strip() not in ("", ":")
            if self.endings[after] >= self.most or is_frame:
                return before
        for found in reversed(list(SEPARATOR.finditer(title))):
            if self.beginnings[title[: found.start()]] >= self.most and found[0] != " ":
                return title[found.end() :]
        return title

    def candidates(self, page: HtmlPage) -> list[str]:
        titles = (self.own_part(page.title, page.heading), self.own_part(page.social_title, page.heading), page.heading)
        return [title for title in titles if title]

    def title(self, page: HtmlPage) -> str:
        """The first that few other pages have. A title that is only the site's name says nothing of the page."""
        titles = self.own_titles[page.file]
        if page is self.home:
            return shorten(next(iter(titles), ""), 200)
        own = [title for title in titles if max(self.titles[title], self.endings[title]) < self.most]
        best = next((title for title in own if self.titles[title] < self.often), next(iter(own), ""))
        return shorten(best or readable(stem_of(page.file).rpartition("/")[2] or "Home"), 200)

    def description(self, page: HtmlPage, title: str) -> str:
        declared = page.description
        # "declaration: package: java.util" is filled in from a template, like many others on its site.
        is_template = self.openings[declared.partition(" ")[0]] > 20 and FIELD.match(declared)
        is_repeated = self.descriptions[declared] >= self.often
        if declared and not (is_template or is_repeated or same_words(declared, title) or declared == page.title):
            return declared
        own = [
            text for text in page.paragraphs if self.texts[text] < self.often_in_text and not same_words(text, title)
        ]
        return shorten(without_title(opening(own), title)) or (declared if page is self.home else "")


def endings(title: str) -> Iterator[str]:
    return (title[found.end() :] for found in SEPARATOR.finditer(title))


def beginnings(title: str) -> Iterator[str]:
    return (title[: found.start()] for found in SEPARATOR.finditer(title))


def same_words(first: str, second: str) -> bool:
    return first.rstrip(".").casefold() == second.casefold()


def opening(paragraphs: list[str]) -> str:
    """The first paragraph, with the next if it is a short sentence. A lead-in loses its colon, or its last sentence."""
    text = ""
    for paragraph in paragraphs:
        if paragraph.endswith((":", "：")):
            whole = max((found.end() for found in SENTENCE_END.finditer(paragraph)), default=0)
            return f"{text} {paragraph[:whole] if whole else paragraph[:-1].rstrip() + '…'}".strip()
        text = f"{text} {paragraph}".strip()
        if len(text.encode()) >= ENOUGH or not text.endswith(STOPS):
            break
    return text


def without_title(text: str, title: str) -> str:
    """A manual page's summary repeats its name: "ABORT — abort the current transaction"."""
    name, dash, rest = text.partition(" — ")
    return rest[:1].upper() + rest[1:] if dash and name.partition(",")[0] == title else text
