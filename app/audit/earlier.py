"""Reads the earlier state of a site, with which `--since` compares it. Its own faults are not reported."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..model.addresses import origin
from ..model.problems import place
from ..model.urls import encode
from ..model.wording import printable
from ..sources.crawl.answers import Answer
from ..sources.fetch.folder import Folder
from .findings import Findings
from .inspector import Inspector
from .links import follow_links
from .listable import listable
from .sitemaps.listing import commonest_root
from .sitemaps.visit import Visit
from .targets import NOWHERE, visited

# The faults that may hide some of its addresses.
UNREAD = ("unreachable", "not-fetched", "not-a-sitemap", "malformed", "gzip", "too-big", "too-many", "nested-index")


class Earlier:
    """Its addresses are given as the new site would spell them, so that a staging copy can be compared."""

    def __init__(self, name: str, reader: Inspector, new: Visit) -> None:
        self.name, self.reader = printable(name), reader
        old = reader.visit
        self.is_whole = old.complete and bool(old.pages) and not old.is_cut
        lastmods = {url: entry.lastmod for url, entry in old.pages.items()}
        if old.is_site and old.complete and not old.sitemaps:
            self.is_whole = follow_links(reader)
            names = listable(reader, reader.answers.values())
            pages = {answer.name: url for url, answer in reversed(reader.answers.items()) if answer.name in names}
            lastmods = dict.fromkeys(sorted(pages.values()), "")
            self.is_whole &= bool(lastmods)
            new.findings.notes.append(f"{self.name} has no sitemap, so its pages were found by their links.")
        start, new_start = _root(old), _root(new)
        if start == new_start:
            start = new_start = ""
        elif lastmods:
            if old.is_site and new.is_site and old.base.startswith(start) and new.base.startswith(new_start):
                start, new_start = old.base, new.base
            new.findings.notes.append(f"The addresses below {start} were compared with those below {new_start}.")
        self.own_urls = {new_start + url.removeprefix(start) if url.startswith(start) else url: url for url in lastmods}
        self.lastmods = {url: lastmods[own] for url, own in self.own_urls.items()}
        self.answers: dict[str, Answer] = {}
        if not reader.is_served:
            self.read(list(self.own_urls))

    def read(self, urls: list[str]) -> None:
        """Adds these pages to `answers`; from a server, only a sample of them unless all were asked for."""
        self.reader.read(self.reader.sample([self.own_urls[url] for url in urls]), "Reading the earlier pages")
        answers = self.reader.answers
        self.answers.update((url, answers[self.own_urls[url]]) for url in urls if self.own_urls[url] in answers)

    def had_file(self, file: str) -> bool:
        """A server is not asked for addresses that may never have been public."""
        source = self.reader.source
        return isinstance(source, Folder) and source.find(source.base + encode(file)) == file

    def why_unread(self) -> str:
        problems = sorted(self.reader.visit.findings.problems, key=lambda problem: problem.kind not in UNREAD)
        return f"{place(problems[0])}: {problems[0].message}" if problems else "not all of it could be read"


@contextmanager
def read_earlier(target: str, new: Visit, *, every_page: bool) -> Iterator[Earlier]:
    """As the site that it says it is or, if none of its pages is then at hand, as a copy of the new one."""
    public = new.base or _root(new)
    with visited(target, None, Findings(), new.advance) as old:
        if not _may_be_copy(old, public):
            yield Earlier(target, Inspector(old, every_page=every_page, with_text=True), new)
            return
    with visited(target, public, Findings(), new.advance) as old:
        yield Earlier(target, Inspector(old, every_page=every_page, with_text=True), new)


def _may_be_copy(old: Visit, public: str) -> bool:
    named = [*old.named, *old.children, *old.pages]
    is_at_hand = any(map(old.source.holds, old.pages))
    return old.base == NOWHERE or (old.has_pages and not is_at_hand and any(url.startswith(public) for url in named))


def _root(visit: Visit) -> str:
    return commonest_root(list(visit.pages.values())) if visit.pages else origin(visit.base or NOWHERE) + "/"
