"""Says which of a site's addresses an audit asks for, and where each one leads."""

import random
from collections.abc import Sequence

from ..model.addresses import origin
from ..sources.crawl.answers import Answer, Asker, Scope
from ..sources.crawl.reader import Reader
from ..sources.fetch.source import MOST_REDIRECTS
from .targets import NOWHERE
from .visit import Visit

SAMPLE = 100


class Inspector(Reader):
    def __init__(self, visit: Visit, *, every_page: bool, with_text: bool) -> None:
        scope = Scope(origin(visit.base or NOWHERE) + "/")
        super().__init__(Asker(visit.source, scope, is_brief=not with_text), visit.robots, visit.advance)
        self.visit = visit
        self.reads_all = every_page or not self.is_served

    def may_ask(self, url: str) -> bool:
        return self.visit.has_pages and super().may_ask(url)

    def sample(self, urls: list[str]) -> list[str]:
        """Seeded, so that a second run checks the same pages. The first is usually the home page."""
        if self.reads_all or len(urls) <= SAMPLE:
            return urls
        return [urls[0], *random.Random(0).sample(urls[1:], SAMPLE - 1)]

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
        # The other statuses turn a robot away, and say nothing of the page.
        if not (last.failure or last.status in (404, 410) or last.status >= 500):
            return ""
        fault = self.fault_of(last)
        return f"redirects to {last.url}, which {fault}" if route[1:] else fault

    def fault_of(self, answer: Answer) -> str:
        if answer.failure:
            return f"was not read: {answer.failure}"
        return f"answers {answer.status}" if self.is_served else "has no file in the folder"

    def _without_query(self, url: str) -> Answer | None:
        """A page stands for itself with any query, but a server may need the query to answer at all."""
        answer = self.answers.get(url.partition("?")[0])
        return answer if answer and (answer.is_page or not self.is_served) else None
