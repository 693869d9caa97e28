"""Says which of a site's addresses an audit asks for, and where each one leads."""

import random
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from ..model.addresses import SCRIPT_ENDINGS, is_hosts_own, origin
from ..sources.crawl.answers import Answer, Asker, Scope
from ..sources.crawl.reader import Reader
from ..sources.fetch.folder import Folder
from ..sources.fetch.source import MOST_REDIRECTS
from ..sources.html.links import INDEXES, stem_of
from ..sources.html.page import HtmlPage
from ..sources.html_site.kinds import NOT_FOUND, is_error_page
from .sitemaps.visit import Visit
from .targets import NOWHERE

SAMPLE = 100


class Inspector(Reader):
    def __init__(self, visit: Visit, *, every_page: bool, with_text: bool, with_needs: bool = False) -> None:
        """A folder's pages are read briefly, which halves its time: few are wanted in full, and those are at hand."""
        self.visit, self.site = visit, Scope(visit.base or NOWHERE)
        self.reads_all = every_page or not visit.source.is_served
        scope, is_brief = Scope(origin(self.site.base) + "/"), not (with_text or visit.source.is_served)
        asker = Asker(visit.source, scope, is_brief, with_needs=with_needs and self.reads_all)
        super().__init__(asker, visit.robots, visit.advance)
        self.thorough = Reader(Asker(visit.source, scope), visit.robots, visit.advance) if is_brief else self

    def may_ask(self, url: str) -> bool:
        return self.visit.has_pages and super().may_ask(url) and not is_hosts_own(url)

    def as_asked(self, url: str) -> str:
        """A folder ignores a query."""
        return url if self.is_served else url.partition("?")[0]

    def sample(self, urls: list[str]) -> list[str]:
        """Seeded, so that a second run checks the same pages. The first is usually the home page."""
        if self.reads_all or len(urls) <= SAMPLE:
            return urls
        return [urls[0], *random.Random(0).sample(urls[1:], SAMPLE - 1)]

    def file_of(self, answer: Answer) -> str:
        """A page's name within the site, as `map` knows it."""
        if isinstance(self.source, Folder):
            return answer.name.removeprefix(self.source.shown)
        return self.site.file_of(answer.url)

    def in_full(self, answers: Sequence[Answer]) -> list[HtmlPage]:
        self.thorough.read((answer.url for answer in answers), "Reading pages")
        return [replace(self.thorough.answers[answer.url].page, file=self.file_of(answer)) for answer in answers]

    def route(self, url: str) -> list[Answer]:
        """The answers on the way from an address, as far as they were read. A loop ends after too many redirects."""
        route: list[Answer] = []
        while len(route) <= MOST_REDIRECTS and (answer := self.answers.get(url) or self._without_query(url)):
            route.append(answer)
            if not (url := answer.redirect):
                break
        return route

    def dead_end(self, route: Sequence[Answer]) -> str:
        """Why a route leads to no page, to follow its address in a message. "" where it does, or may."""
        last = route[-1]
        if last.redirect:
            return "redirects in a loop, or too many times" if len(route) > MOST_REDIRECTS else ""
        if last.is_html and route[1:] and hops(route) and self._is_error_page(last):
            return f"redirects to the error page {last.url}"
        # The other statuses turn a robot away, and say nothing of the page.
        if not (last.failure or last.status in (404, 410) or last.status >= 500) or self._is_script(last.url):
            return ""
        fault = self.fault_of(last)
        return f"redirects to {last.url}, which {fault}" if route[1:] else fault

    def fault_of(self, answer: Answer) -> str:
        if answer.failure:
            return f"was not read: {answer.failure}"
        if not isinstance(self.source, Folder):
            return f"answers {answer.status}"
        is_ruled = self.source.find(answer.url)
        return f"answers {answer.status} by the rules for its host" if is_ruled else "has no file in the folder"

    def needs_lenient_host(self, answer: Answer) -> bool:
        """Netlify and Cloudflare give a.html at a/, but GitHub Pages and plain web servers do not."""
        file = self.source.find(answer.url) if isinstance(self.source, Folder) and answer.url.endswith("/") else None
        return bool(file and not file.endswith(INDEXES) and answer.url not in self.visit.pages)

    def _is_error_page(self, answer: Answer) -> bool:
        page = self.in_full([answer])[0]
        return bool(NOT_FOUND(stem_of(page.file))) or is_error_page(page)

    def _is_script(self, url: str) -> bool:
        """A folder's index.php answers for it, once a server runs it."""
        source, start = self.source, url.partition("?")[0].removesuffix("/")
        return isinstance(source, Folder) and any(source.find(f"{start}/index{end}") for end in SCRIPT_ENDINGS)

    def _without_query(self, url: str) -> Answer | None:
        """A page stands for itself with any query, but a server may need the query to answer at all."""
        answer = self.answers.get(url.partition("?")[0])
        return answer if answer and (answer.is_page or not self.is_served) else None


def hops(route: Sequence[Answer]) -> int:
    """Redirects that the owner made, which leaves out a host's adding of a folder's slash."""
    urls = [answer.url for answer in route] + ([route[-1].redirect] if route[-1].redirect else [])
    return sum(after != before + "/" for before, after in pairwise(urls))
