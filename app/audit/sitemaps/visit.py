"""Judges a site's robots.txt and each of its sitemaps, in the order in which a crawler meets them."""

from contextlib import suppress
from typing import IO

from ...model.addresses import folder, origin
from ...model.protocol import MAX_BYTES, MAX_ROBOTS_BYTES
from ...model.robots import Robots
from ...sources.fetch.source import ACCEPT_GZIP, Elsewhere, Source, Unreadable, exists, followed
from ...sources.sitemaps.document import Document
from ...workers import Advance
from ..findings import Findings, Log
from .entries import Listed, read_entries
from .headers import check_caching, check_media_type
from .listing import add_once, check_scope, commonest_root
from .robots import check_robots, named


class Visit:
    def __init__(self, source: Source, findings: Findings, advance: Advance) -> None:
        self.source, self.findings, self.advance = source, findings, advance
        self.base = ""  # the site's address with its last slash, or else that of the sitemap's folder
        self.is_site = False  # whether a whole site was named, and not one sitemap
        self.has_pages = False  # whether the source can be asked for pages
        self.robots = Robots()
        self.named: dict[str, int] = {}  # the sitemaps in robots.txt, with their lines
        self.knows_robots = False  # whether the host's robots.txt was read, or found not to exist
        self.pages: dict[str, Listed] = {}
        self.in_this_index: dict[str, Listed] = {}  # two programs' sitemaps may well list the same pages
        self.children: dict[str, Listed] = {}
        self.visited: set[str] = set()
        self.complete = True  # whether every sitemap of this host that was named could be read
        self.names_other_hosts = False  # whether robots.txt names sitemaps elsewhere too
        self.is_cut = False  # whether one of them breaks off, and so may have lost entries
        self.sitemaps = 0

    def log(self, url: str) -> Log:
        return Log(self.findings, self.source.name(url))

    def read_robots(self, target: str) -> bool:
        """Takes the rules from the root of the target's host. Says whether there is any point in going on."""
        url = origin(target) + "/robots.txt"
        log = self.log(url)
        try:
            with followed(self.source, url, MAX_ROBOTS_BYTES) as (_, reply):
                self.knows_robots = reply.status < 500
                if reply.status == 200:
                    self.robots, self.named = check_robots(reply.body, log)
                elif reply.status >= 500:
                    message = f"robots.txt answers {reply.status}, which closes the whole site to crawlers"
                    log.error("robots", 0, message, "answer 200, or 404 if there are no rules")
        except Unreadable as failure:
            if isinstance(failure, Elsewhere) and exists(self.source, target):
                log.warning("not-fetched", 0, str(failure))
                return True
            log.error("unreachable", 0, str(failure), "check the address, and give the one at which the site answers")
            return False
        return True

    def check_sitemap(self, url: str, parent: Listed | None = None) -> None:
        """Reads a sitemap, and those that it lists. `parent` is the index entry that led here."""
        if url in self.visited:
            return
        self.visited.add(url)
        if not parent:
            self.in_this_index = {}
        log = self.log(url)
        if closed := self.robots.closed_to(url):
            # Closing a site to all but Google and a few others is a choice.
            report = log.warning if "*" in closed and "Googlebot" not in closed else log.error
            report("robots", 0, f"robots.txt closes this sitemap to {named(closed)}", "allow it")
        try:
            with followed(self.source, url, MAX_BYTES, ACCEPT_GZIP) as (final, reply):
                if reply.status != 200:
                    raise Unreadable(f"it answers {reply.status}" if self.source.is_served else "there is no such file")
                document, entries = self.read(reply.body, folder(url), log)
            if final != url:
                log.warning("http", 0, f"the sitemap redirects to {final}", "name the final address")
        except Unreadable as failure:
            self.complete = False
            where = Log(self.findings, parent.file) if parent else log
            where.error("unreachable", parent.line if parent else 0, f"the sitemap {url} was not read: {failure}")
            return
        if self.source.is_served and document.whole:
            check_media_type(final, reply, document.is_xml, log)
            if self.sitemaps == 1:  # one server treats its sitemaps alike
                with suppress(Unreadable):
                    check_caching(final, reply, self.source, log)
        if document.is_index and parent:
            self.complete = False
            self._nested(parent)
        elif document.is_index:
            self.check_children(url, entries)

    def check_children(self, index: str, entries: list[Listed]) -> None:
        for done, entry in enumerate(entries):
            self.advance("Reading sitemaps", done, len(entries))
            if entry.url == index:
                self._nested(entry)
            elif self.source.holds(entry.url):
                self.check_sitemap(entry.url, entry)
            else:
                self.complete = False

    def read(self, body: IO[bytes], scope: str | None, log: Log) -> tuple[Document, list[Listed]]:
        """Takes in one sitemap. `scope` is the address of its folder, where that is known."""
        document, entries = read_entries(body, log)
        self.sitemaps += 1
        self.complete &= document.whole
        self.is_cut |= document.is_cut
        self.findings.checked.add("found")
        if entries:
            self.findings.checked |= {"limits", "urls", "values"}
            staging = "if this is a copy of that site, pass its address as --base-url"
            check_scope(entries, scope or commonest_root(entries), log, staging if scope else "")
            add_once(entries, self.children if document.is_index else self.in_this_index, log)
            for entry in () if document.is_index else entries:
                if entry.url not in self.pages or self.pages[entry.url].has_media > entry.has_media:
                    self.pages[entry.url] = entry
        return document, entries

    def _nested(self, entry: Listed) -> None:
        message = f"{entry.url} is an index, and an index cannot list another"
        self.findings.add("error", "nested-index", entry.file, entry.line, message, "list its sitemaps here instead")
