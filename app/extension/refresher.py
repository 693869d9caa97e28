"""Runs a host application's sources in the background, and hands their last good entries to the live site."""

import os
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from contextlib import AbstractContextManager, suppress
from contextvars import Context, ContextVar
from math import inf
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any

from ..disk.state import replace_file
from ..live.site import LiveSite, log
from ..model.problems import Problem, error, warning
from ..model.records import Record
from ..sources.entries import Entry, read_entries

Source = Callable[[], Iterable[Entry] | AsyncIterable[Entry] | Awaitable[Iterable[Entry]]]
SourceContext = Callable[[str], AbstractContextManager[object] | None]
"""Given the site's origin, makes the context in which a source runs. None once the application has gone."""
TICK = 0.25
RETRY = 5.0
SHOWN = 20
IN_SOURCE = ContextVar("in_source", default=False)


class Refresher:
    def __init__(
        self, live: LiveSite, sources: list[Source], interval: float | None, signal: Path, context: SourceContext
    ) -> None:
        """The `signal` file is rewritten to ask for a refresh, as the process that asks is one of several."""
        self.live, self.sources, self.interval = live, sources, interval or inf
        self.signal, self.context = signal, context
        self.resolve: Callable[[Any], Any] = lambda given: given  # an adapter's way to await an async source
        self.good: dict[Source, list[Record]] = {}
        self.answered = 0  # how many sources the live site holds
        self.told: set[object] = set()
        self.signalled, self.due, self.settings = b"", 0.0, live.inputs.settings
        self.renew_locks()

    def renew_locks(self) -> None:
        self.lock, self.asked, self.stopped = Lock(), Event(), Event()
        self.has_files, self.has_run = Event(), Event()

    def start(self) -> None:
        Thread(target=self.run, name="twinmap-sources", daemon=True).start()

    def stop(self) -> None:
        self.stopped.set()

    def expect_source(self) -> None:
        self.has_run.clear()
        self.asked.set()

    def wait(self, seconds: float) -> None:
        """Until every source has been tried."""
        if not self.stopped.is_set() and not IN_SOURCE.get():
            self.has_run.wait(seconds)

    @property
    def is_whole(self) -> bool:
        """Whether every source has answered at least once."""
        return self.answered >= len(self.sources)

    def ask(self, wait: bool) -> None:
        if IN_SOURCE.get():  # as from a commit hook: it would run the sources for ever
            return
        with suppress(OSError):  # then only this process hears
            self.signal.parent.mkdir(exist_ok=True)
            replace_file(self.signal, [os.urandom(8).hex().encode()])
        if wait:
            # In a thread of its own, so that the sources neither see the caller's user nor close its connections.
            thread = Thread(target=Context().run, args=(self.pull,), name="twinmap-refresh", daemon=True)
            thread.start()
            thread.join()
        else:
            self.asked.set()

    def read_signal(self) -> bytes:
        try:
            return self.signal.read_bytes()
        except OSError:
            return b""

    def run(self) -> None:
        try:
            self.live.catch_up()
        finally:
            self.has_files.set()
        while not self.stopped.is_set():
            is_stale = self.settings != self.live.inputs.settings or self.live.clock() >= self.due
            if is_stale or self.asked.is_set() or self.read_signal() != self.signalled:
                self.pull()
            self.asked.wait(TICK)

    def pull(self) -> None:
        """Run every source. One that raises keeps its earlier entries, and is soon tried again."""
        IN_SOURCE.set(True)
        with self.lock:
            self.asked.clear()
            self.signalled, self.settings = self.read_signal(), self.live.inputs.settings
            before, told, problems = dict(self.good), set[object](), list[Problem]()
            sources = list(self.sources)
            for source in sources:
                try:
                    self.read(source, problems)
                except BaseException as fault:  # sys.exit() too, which would end this thread in silence
                    told.add(key := (source, repr(fault)))
                    if key not in self.told:
                        log.exception("the source %s failed, and its earlier entries stay", name_of(source))
            rest = min(RETRY, self.interval) if told else self.interval
            try:
                if self.good != before:
                    self.live.refresh((), self.joined(problems))
                self.answered = len(self.good)
            except Exception:
                log.exception("the entries could not be put on the maps")
                self.good, rest = before, RETRY
            if len(problems) > SHOWN:
                problems[SHOWN:] = [error("entry", "sources", f"{len(problems) - SHOWN:,} more entries are left out")]
            self.live.report([problem for problem in problems if problem not in self.told])
            self.told, self.due = told.union(problems), self.live.clock() + rest
            if sources == self.sources:
                self.has_run.set()

    def read(self, source: Source, problems: list[Problem]) -> None:
        settings = self.settings
        if not (context := self.context(settings.base_url.removesuffix(settings.base_path))):
            return
        with context:
            records = read_entries(self.resolve(source()), settings, name_of(source), problems)
        if records != self.good.get(source):
            self.good[source] = records

    def joined(self, problems: list[Problem]) -> dict[str, Record]:
        """The entries of all sources by path. Where several have one path, the first counts."""
        records: dict[str, Record] = {}
        for source, own in self.good.items():
            for record in own:
                if records.setdefault(record.path, record) is not record:
                    message = f"the entry {record.path} is given more than once"
                    problems.append(warning("entry", name_of(source), message, "give each page once"))
        return records


def name_of(source: Source) -> str:
    return f"{getattr(source, '__name__', 'source')}()"
