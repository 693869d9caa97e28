"""Notices when a running site drops an address, and finds the links that led there."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from posixpath import basename, dirname, splitext
from urllib.parse import unquote

from ..model.moves import Marks, alias_line, find_moves
from ..model.problems import Failure, Problem, warning
from ..model.site import Page, Site
from ..model.visibility import Visibility
from ..outputs import Outputs

MOST = 50  # addresses that are followed, of the latest to go


class Renames:
    def __init__(self) -> None:
        self.lost: dict[str, tuple[Marks, str]] = {}  # each address, with what its page is known by and its file
        self.moves: dict[str, str] = {}  # the present address of those pages that have one
        self.names: dict[str, None] = {}  # a link to what is lost holds one of these
        self.must_read_all = False
        self.addresses: list[Problem] = []
        self.links: dict[str, list[Problem]] = {}  # by the file that holds them

    @property
    def problems(self) -> list[Problem]:
        return [*self.addresses, *(problem for problems in list(self.links.values()) for problem in problems)]

    def compare(self, before: Site, after: Site) -> None:
        """A page that is held back has not lost its address, and neither has one that had none in public."""
        gone = {url: before.pages[url] for url in sorted(before.pages.keys() - after.pages.keys(), key=len)}
        gone = {url: page for url, page in gone.items() if page.record.path not in after.unserved}
        if names := list(islice(names_of(gone, before.files.keys() - after.files.keys()), MOST)):
            self.names, self.must_read_all = dict.fromkeys([*self.names, *names][-4 * MOST :]), True
        public = (page for page in gone.values() if page.record.has_body and page.visibility is not Visibility.PREVIEW)
        lost = self.lost | {page.url: (marks_of(page), page.record.path) for page in islice(public, MOST)}
        still = [url for url in lost if url not in after.pages and url not in after.redirects]
        undone = {new for old, new in self.moves.items() if old in after.pages}
        self.lost = {url: lost[url] for url in still[-MOST:] if url not in undone}
        self.moves = {old: new for old, new in self.moves.items() if old in self.lost and new in after.pages}
        added = {url: marks_of(after.pages[url]) for url in after.pages.keys() - before.pages.keys()} if still else {}
        for url, (marks, _) in self.lost.items():  # one at a time, as a page that is renamed twice has lost two
            self.moves = find_moves({url: marks}, added, [url], added) | self.moves
        self.must_read_all |= not added.keys().isdisjoint(self.moves.values())
        self.addresses = [self.problem_of(url, after) for url in self.lost]

    def problem_of(self, url: str, site: Site) -> Problem:
        if page := site.pages.get(self.moves.get(url, "")):
            message = f"the page moved to {page.url}, and {url} now leads nowhere"
            has_aliases = page.record.placement.traits.aliases
            hint = f"add {url} to its aliases" if has_aliases else f"add to its front matter: {alias_line(url)}"
            return warning("moved", page.record.path, message, hint)
        hint = f"if another page takes its place, add to that one's front matter: {alias_line(url)}"
        return warning("gone", self.lost[url][1], f"{url} is gone, with no redirect", hint)

    def check_links(self, outputs: Outputs) -> Iterator[None]:
        """In small steps. Once every page has been read, only those with such links are read again."""
        site, found = outputs.site, {}
        pages = site.pages.values() if self.must_read_all else map(site.lineage.page_of, self.links)
        for page in filter(None, pages):
            if page.record.has_body and page.visibility.served and outputs.is_rendered(page):
                with suppress(Failure):
                    found[page.record.path] = self.dead_links(outputs, page)
            yield
        self.links, self.must_read_all = {path: dead for path, dead in found.items() if dead}, False

    def dead_links(self, outputs: Outputs, page: Page) -> list[Problem]:
        has_moved = page.url in self.moves.values()  # so any of its own links may have broken
        if not has_moved and not self.names_in(outputs.source_of(page.record).decode(errors="replace")):
            return []
        dead = text.dead if (text := outputs.text(page)) else {}
        return [problem for problem, written in dead.items() if has_moved or self.names_in(written)]

    def names_in(self, text: str) -> bool:
        return any(map(unquote(text).casefold().__contains__, self.names))


def marks_of(page: Page) -> Marks:
    return page.record.digest, page.title


def names_of(gone: dict[str, Page], files: set[str]) -> Iterator[str]:
    """A link into a section that has gone holds the section's name."""
    for url, page in gone.items():
        if f"{dirname(url.rstrip('/'))}/" not in gone:
            names = (splitext(basename(path.rstrip("/")))[0] for path in (url, page.record.path))
            yield from filter(None, map(str.casefold, names))
    yield from (basename(url).casefold() for url in sorted(files))
