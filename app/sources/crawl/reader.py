"""Asks a source for many addresses, each once: a folder on all cores, and a server a few at a time."""

import time
from collections.abc import Iterable, Iterator, Sequence
from multiprocessing.pool import ThreadPool

from ...model.robots import Robots
from ...workers import Advance, batches, forks_at_hand, spread, started, tapering
from ..fetch.source import CONNECTIONS, MOST_REDIRECTS
from ..html.scan import make_small
from .answers import Answer, Asker

RETRY_PAUSES = (0.25, 1.0)  # seconds
FILES_A_BATCH = 250
REQUESTS_A_BATCH = 16
WORTH_PROCESSES = 100  # addresses


class Reader:
    def __init__(self, asker: Asker, robots: Robots, advance: Advance) -> None:
        self.asker, self.robots, self.advance = asker, robots, advance
        self.source, self.is_served = asker.source, asker.source.is_served
        self.answers: dict[str, Answer] = {}

    def may_ask(self, url: str) -> bool:
        return self.source.holds(url) and (not self.is_served or self.robots.allows(url))

    def read(self, urls: Iterable[str], stage: str, waiting: int = 0) -> None:
        """`waiting` is the number of addresses that are known to come later, for the progress bar."""
        wanted = [url for url in dict.fromkeys(urls) if url not in self.answers and self.may_ask(url)]
        total = len(self.answers) + len(wanted) + waiting
        for answers in (
            self.fetch(wanted) if self.is_served else spread(ask_all, self.asker, batches(wanted, FILES_A_BATCH))
        ):
            make_small([answer.page for answer in answers if answer])
            self.answers.update((answer.url, answer) for answer in answers if answer)
            self.advance(stage, len(self.answers), total)

    def read_until_answered(self, urls: list[str], stage: str, waiting: int = 0) -> None:
        """A busy server's 500 is often gone a moment later. One that gave no answer at all has had its tries."""
        self.read(urls, stage, waiting)
        for pause in RETRY_PAUSES:
            if not (again := [url for url in urls if url in self.answers and self.answers[url].status >= 500]):
                break
            time.sleep(pause)
            failed = {url: self.answers.pop(url) for url in again}
            self.read(again, stage, waiting)
            self.answers.update((url, answer) for url, answer in failed.items() if url not in self.answers)

    def read_through_redirects(self, urls: Iterable[str], stage: str) -> None:
        for _ in range(MOST_REDIRECTS + 1):
            urls = list(urls)
            self.read(urls, stage)
            urls = [answer.redirect for answer in map(self.answers.get, urls) if answer and answer.redirect]

    def fetch(self, urls: list[str]) -> Iterator[list[Answer | None]]:
        """Threads share one core. A process for each connection maps PostgreSQL's manual in a third less time."""
        if len(urls) >= WORTH_PROCESSES and forks_at_hand():
            self.source.hang_up()
            with started(CONNECTIONS - 1, ask_all, self.asker, tapering(urls, REQUESTS_A_BATCH)) as batches_done:
                yield from batches_done
        elif urls:
            with ThreadPool(CONNECTIONS) as pool:  # whose threads, unlike an executor's, do not hold up Ctrl-C
                yield from ([answer] for answer in pool.imap(self.asker.ask, urls))
                pool.close()
                pool.join()  # a process that has threads may not fork


def ask_all(asker: Asker, urls: Sequence[str]) -> list[Answer | None]:
    return [asker.ask(url) for url in urls]
