"""Asks a source for many addresses, each once: a folder on all cores, and a server a few at a time."""

import random
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..workers import batches, spread
from .answers import Answer, ask
from .crawl import MOST_REDIRECTS, Crawl
from .server import CONNECTIONS, Server
from .sources import Source

SAMPLE = 100
REQUESTS_A_BATCH = 20
FILES_A_BATCH = 250


class Reader:
    def __init__(self, crawl: Crawl, *, every_page: bool, with_text: bool) -> None:
        self.crawl, self.with_text = crawl, with_text
        self.is_served = isinstance(crawl.source, Server)
        self.reads_all = every_page or not self.is_served
        self.answers: dict[str, Answer] = {}

    def may_ask(self, url: str) -> bool:
        crawl = self.crawl
        return crawl.has_pages and crawl.source.holds(url) and (not self.is_served or crawl.robots.allows(url))

    def sample(self, urls: list[str]) -> list[str]:
        """Seeded, so that a second run checks the same pages. The first is usually the home page."""
        if self.reads_all or len(urls) <= SAMPLE:
            return urls
        return [urls[0], *random.Random(0).sample(urls[1:], SAMPLE - 1)]

    def read(self, urls: Iterable[str], stage: str) -> None:
        wanted = [url for url in dict.fromkeys(urls) if url not in self.answers and self.may_ask(url)]
        jobs = batches(wanted, REQUESTS_A_BATCH if self.is_served else FILES_A_BATCH)
        results = (
            self._fetch(jobs) if self.is_served else spread(_read_files, (self.crawl.source, self.with_text), jobs)
        )
        for done, answers in enumerate(results, 1):
            self.answers.update((answer.url, answer) for answer in answers if answer)
            self.crawl.advance(stage, done, len(jobs))

    def read_through_redirects(self, urls: Iterable[str], stage: str) -> None:
        for _ in range(MOST_REDIRECTS + 1):
            urls = list(urls)
            self.read(urls, stage)
            urls = [answer.redirect for answer in map(self.answers.get, urls) if answer and answer.redirect]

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

    def _fetch(self, jobs: list[Sequence[str]]) -> Iterator[list[Answer | None]]:
        pool = ThreadPoolExecutor(CONNECTIONS)
        try:
            for urls in jobs:
                yield list(pool.map(partial(ask, self.crawl.source, with_text=self.with_text), urls))
        finally:
            # Ctrl-C must not wait for a Retry-After to pass.
            pool.shutdown(wait=False, cancel_futures=True)


def _read_files(shared: tuple[Source, bool], urls: Sequence[str]) -> list[Answer | None]:
    source, with_text = shared
    return [ask(source, url, with_text=with_text) for url in urls]
