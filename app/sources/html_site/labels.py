"""Gives each page its own title and description, by dropping what the whole site repeats."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, dropwhile
from operator import not_
from urllib.parse import unquote

from ...model.names import readable
from ...model.text.plaintext import SENTENCE_END, shorten
from ..html.copies import NOT_LETTERS
from ..html.links import stem_of
from ..html.page import HtmlPage
from ..html.prose import DASH, ENOUGH, FIELD, ITEM, LEAD_IN, RUNS_ON, SUMMARY_LABELS, before_gap, is_finished
from ..html.words import as_line

# Every branch begins with a fixed character, so the search skips all others: half the time.
SEPARATOR = re.compile(r"  *(?:[-–—|·•»«›/]|::|--) +|: | (?=[(\[])|  *｜|｜")
MOST_ALIKE = 100  # pages with one title; beyond that, their file names say more
# What editors and generators write where the author gave no title.
PLACEHOLDERS = frozenset(("document", "untitled", "untitled document", "untitled page", "new page 1", "title", "top"))
LABEL = re.compile(r"([^\W\d]{2,14}) ?: +|([^\W\d]{1,4})： *")  # "Note: ", in any language
MOST_VERSIONS = 10
MOST_SHARING = 3  # pages that may have one paragraph: a post, and lists that quote it in ways that we do not know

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
        self.own_headings = Counter(map(self.heading_of, pages))
        self.often = 2 if len(pages) < 6 else max(3, len(pages) / 100)
        # A wiki titles each page with its id. The home page's is not in its address, so the others must tell.
        self.has_ids = sum(map(self.is_titled_by_id, pages)) >= self.most
        self.own_titles = {page.file: self.candidates(page) for page in pages}
        self.titles = Counter(chain.from_iterable(map(set, self.own_titles.values())))
        texts = {(text.lstrip(), self.version_key(page)) for page in pages for text in page.paragraphs}
        self.texts = Counter(text for text, _ in texts)
        self.descriptions = Counter(page.description for page in pages)
        self.openings = Counter(page.description.partition(" ")[0] for page in pages)
        self.often_in_text = min(max(2, len(pages) * 0.7), MOST_SHARING + 1)

    @property
    def site_name(self) -> str:
        counts = chain(self.endings.items(), self.beginnings.items())
        repeated = [part for part, count in counts if count >= self.most]
        name = max(repeated, key=len, default="")
        return name[1:-1] if name[:1] + name[-1:] in ("()", "[]") else name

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

    def heading_of(self, page: HtmlPage) -> str:
        """Where every page's first heading is the site's name, the second is its own."""
        return page.second_heading if self.headings[page.heading] >= self.most else page.heading

    def version_key(self, page: HtmlPage) -> str:
        """The same for the few versions of one page, whose shared text is still its own."""
        heading = self.heading_of(page)
        return heading if heading and self.own_headings[heading] < min(self.most, MOST_VERSIONS) else page.file

    def is_titled_by_id(self, page: HtmlPage) -> bool:
        """Whether its title only spells its address, as "physics:why_lenses" does, and its heading has other words."""
        heading = self.heading_of(page)
        title = self.own_part(page.title, heading) if page.title else ""
        if not (may_be_id(title) and heading) or title in heading or self.own_headings[heading] >= self.often:
            return False
        return NOT_LETTERS.sub("", title) in NOT_LETTERS.sub("", unquote(page.file).lower())

    def candidates(self, page: HtmlPage) -> list[str]:
        heading = self.heading_of(page)
        titles = [self.own_part(title, heading) for title in (page.title, page.social_title) if title]
        if self.has_ids or self.is_titled_by_id(page):
            titles = [heading or name_in(title) if may_be_id(title) else title for title in titles]
        return sorted(filter(None, (*map(as_line, titles), heading)), key=lambda title: title.lower() in PLACEHOLDERS)

    def name_and_tagline(self, home: HtmlPage) -> tuple[str, str] | None:
        """Where other pages are titled "Page | Site", the home page is often "Site | What the site is about"."""
        for before, _, after in self.cuts.get(home.title, ()):
            if before in self.endings or before == home.social_title or after == home.description:
                return None if self.is_site_name(after) else (before, after)
        return None

    def title(self, page: HtmlPage, as_category: str = "") -> str:
        """The first that no other page has, or else few. One that is the site's name says nothing of the page.

        A list that is titled "Category: Physics" or "Physics Archives" has the name by which its posts call it.
        """
        titles = self.own_titles[page.file]
        if page is self.home:
            name, _ = self.name_and_tagline(page) or (next(iter(titles), ""), "")
            return shorten(name, 200)
        if as_category and any(f" {as_category} " in f" {title.replace(':', ' ', 1)} " for title in titles):
            return shorten(as_category, 200)
        best = ""
        for title in titles:
            count = self.titles[title]
            if count < self.most and count < MOST_ALIKE and not self.is_site_name(title):
                if count == 1:
                    return shorten(title, 200)
                if not best or count < self.often <= self.titles[best]:
                    best = title
        return shorten(best or readable(stem_of(page.file).rpartition("/")[2] or "Home"), 200)

    def description(self, page: HtmlPage, title: str) -> str:
        declared = page.description
        if page is self.home and not declared:
            _, tagline = self.name_and_tagline(page) or ("", "")
            declared = tagline if tagline.count(" ") > 2 else ""
        # "declaration: package: java.util" is filled in from a template, like many others on its site.
        is_template = self.openings[declared.partition(" ")[0]] > 20 and FIELD.match(declared)
        is_repeated = self.descriptions[declared] >= self.often
        declared = before_gap(as_line(declared, is_prose=True))
        if declared and not (is_template or is_repeated or same_words(declared, title) or declared == page.title):
            return declared
        own = (
            own_words(text, title) if self.texts[text.lstrip()] < self.often_in_text else "" for text in page.paragraphs
        )
        return shorten(without_title(opening(own), title)) or (declared if page is self.home else "")


def cuts_of(title: str) -> list[Cut]:
    return [(title[: found.start()], found[0], title[found.end() :]) for found in SEPARATOR.finditer(title)]


def may_be_id(title: str) -> bool:
    return title.islower() and " " not in title


def name_in(page_id: str) -> str:
    return readable(page_id.replace("/", ":").strip(":").rpartition(":")[2])


def same_words(first: str, second: str) -> bool:
    return first.rstrip(".").casefold() == second.casefold()


def own_words(text: str, title: str) -> str:
    """Gives "" for the title again, for one item of several, and for an aside such as "Note: …" or "See also …"."""
    bare = text.lstrip()
    if text.startswith(ITEM):
        return ""
    if found := LABEL.match(bare):
        label = (found[1] or found[2]).lower()
        return bare[found.end() :] if label in SUMMARY_LABELS else text if label in title.lower() else ""
    return "" if same_words(bare, title) or bare.startswith("See also") else text


def opening(paragraphs: Iterable[str]) -> str:
    """The first paragraph, and those right after it while it is short. It ends with a whole sentence if it has one."""
    text = ""
    for paragraph in dropwhile(not_, paragraphs):
        if text and not paragraph.startswith((RUNS_ON, text)):
            break
        paragraph = paragraph.lstrip()
        if not is_finished(text) or paragraph.startswith(text):  # a byline gives way, and a summary to its full form
            text = ""
        is_lead_in = LEAD_IN.search(paragraph[-2:])
        if is_lead_in or not is_finished(paragraph):
            whole = max((found.end() for found in SENTENCE_END.finditer(paragraph)), default=0)
            if text or (whole and is_lead_in) or (whole > ENOUGH and paragraph[whole - 1] in ".。"):
                return f"{text} {paragraph[:whole]}".strip()
            if is_lead_in:
                return paragraph[:-1].rstrip() + "…"
        text = f"{text} {paragraph}".lstrip()
        if len(text.encode()) >= ENOUGH:
            break
    return text


def without_title(text: str, title: str) -> str:
    """A manual page's summary repeats its name: "ABORT — abort it", under ABORT, ABORT(7) or "Command ABORT"."""
    name, *rest = DASH.split(text, 1)
    name = name.partition(",")[0].rpartition("::")[2]
    is_repeated = rest and (name in (title, title.rpartition("(")[0].rstrip()) or title.endswith(f" {name}"))
    return rest[0][:1].upper() + rest[0][1:] if is_repeated else text
