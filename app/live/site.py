"""Holds the snapshot that is being served, and replaces it whole when the site changes."""

import dataclasses
import logging
import time
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from threading import Lock, RLock

from msgspec.structs import replace

from .. import garbage_collector
from ..load.inputs import Inputs
from ..load.site import make_site
from ..model.dates import Clock
from ..model.problems import Failure, Problem, error, place
from ..model.records import Record
from ..model.site import Options, Page, Site
from ..model.wording import printable
from ..outputs import Output, Outputs
from ..outputs.not_found import NOT_FOUND
from ..tree.relabel import relabel
from .fallback_theme import FallbackTheme
from .kept_back import kept_back, newly_published, without
from .last_good import MOMENT
from .reader import Reader
from .renames import Renames
from .snapshot import Cached, Snapshot
from .stand_ins import hidden_as, taken_down, without_an_address

log = logging.getLogger("twinmap")
Report = Callable[[Sequence[Problem]], object]


def log_problems(problems: Sequence[Problem]) -> None:
    for problem in problems:
        level = logging.ERROR if problem.severity == "error" else logging.WARNING
        log.log(level, "%s", printable(f"{place(problem)}: {problem.message}{problem.hint and f' ({problem.hint})'}"))


class LiveSite:
    def __init__(
        self, origin: Reader | Inputs, options: Options, report: Report = log_problems, clock: Clock = time.time
    ) -> None:
        """`origin` is a folder's reader, or fixed inputs where there is no folder. Raises Failure."""
        self.reader = origin if isinstance(origin, Reader) else None
        self.inputs = origin.inputs if isinstance(origin, Reader) else origin
        self.options, self.report, self.clock = options, report, clock
        self.entries: Mapping[str, Record] = {}
        self.displaced: dict[str, Record] = {}  # the last good version of each page whose new address is refused
        self.kept_back: list[Problem] = []  # says what is not published while the settings cannot be read
        self.renew_locks()
        self.problems: dict[Problem, None] = {}  # the current ones, each reported once
        self.mentioned: set[Problem] = set()
        self.renames = Renames()
        self.stale_since = inf  # when a change was noticed that is not live yet
        self.touches = 0  # changes to the files that are published as they are
        self.pending_work: Iterator[None] | None = None
        self.theme = FallbackTheme(self.inputs.settings, self.report_new)
        self.snapshot = self.make_snapshot(self.inputs, self.theme, None)
        # A site whose pages are all withheld still starts, since a save can mend it.
        if not (self.inputs.scan.records or self.inputs.lists.records or options.hosted):
            raise Failure(*self.snapshot.site.problems)
        self.snapshot.modified = int(self.clock())
        self.pending_work = self.pending_work_for(self.snapshot)
        self.report_new(self.snapshot.site.problems)
        self.do_pending_work(0.1)

    def renew_locks(self) -> None:
        self.lock, self.telling = RLock(), Lock()

    @property
    def due(self) -> float:
        """When the site must be looked at again, even if no file changes."""
        return min(self.snapshot.site.next_change, self.reader.due if self.reader else inf)

    def response_time(self) -> float:
        """The time for Last-Modified. It stops during a refresh, so that old bytes never get the date of new ones."""
        return min(self.clock(), self.stale_since)

    def refresh(self, changed_paths: Container[str] | None = None, entries: Mapping[str, Record] | None = None) -> None:
        """Read what has changed, and serve it. `changed_paths` are the only known files that can have changed."""
        with self.lock:
            self.stale_since = min(self.stale_since, self.clock())
            try:
                self.renew(changed_paths, entries)
            finally:
                self.stale_since = inf

    def take_edits(self, paths: Collection[str]) -> bool:
        """Serve edits that move no page, in a time that hardly depends on the site's size. False if they do more."""
        with self.lock:
            earlier, self.stale_since = self.snapshot, min(self.stale_since, self.clock())
            try:
                is_simple = self.reader and self.reader.inputs is self.inputs and not self.displaced
                records = self.reader.read_edits(paths) if self.reader and is_simple else None
                site = records and relabel(earlier.site, records, self.inputs.changes.dates, self.clock())
                if not (self.reader and records and site):
                    return False
                self.reader.take_edits(records)
                snapshot = Snapshot(earlier.outputs.relabelled(site), earlier)
                snapshot.modified = int(self.clock()) + 1
                self.snapshot, self.inputs, self.pending_work = (
                    snapshot,
                    self.reader.inputs,
                    self.pending_work_for(snapshot),
                )
                return True
            finally:
                self.stale_since = inf

    def catch_up(self) -> None:
        """Refresh a process that has lain idle, and sit out the moment for which new settings are held back."""
        self.refresh()
        if (rest := self.due - self.clock()) <= MOMENT:
            time.sleep(max(rest, 0))
            self.refresh()

    def renew(self, changed_paths: Container[str] | None, entries: Mapping[str, Record] | None) -> None:
        inputs, theme, snapshot, problems = self.inputs, self.theme, self.snapshot, []
        if reader := self.reader:
            reader.read(changed_paths)
            inputs, problems = reader.inputs, list(reader.problems)
            try:
                fresh = FallbackTheme(inputs.settings, self.report_new)
                is_new = reader.debounced("theme", fresh.version, theme.version) != theme.version
                if is_new or inputs.settings != theme.settings:
                    fresh.succeed(theme)
                    theme = fresh
            except Failure as failure:
                problems += failure.problems
        if entries is not None:
            self.entries = entries
        is_due = self.clock() >= snapshot.site.next_change
        is_mended = self.kept_back and reader and not reader.lacks_settings
        if is_due or is_mended or inputs is not self.inputs or theme is not self.theme or entries is not None:
            try:
                snapshot = self.make_snapshot(inputs, theme, snapshot)
            except Failure as failure:
                problems += failure.problems
            else:
                problems += taken_down(self.snapshot.site, snapshot.site, [*problems, *snapshot.site.problems])
                if reader and not self.options.maps_only:
                    self.renames.compare(self.snapshot.site, snapshot.site)
                snapshot.modified = int(self.clock()) + 1
                self.snapshot, self.inputs, self.theme = snapshot, inputs, theme
                self.pending_work = self.pending_work_for(snapshot)
        problems += self.renames.problems
        self.report_new([*problems, *self.kept_back, *snapshot.site.problems, *self.theme.problems], only=True)

    def make_snapshot(self, inputs: Inputs, theme: FallbackTheme, earlier: Snapshot | None) -> Snapshot:
        site = make_site(inputs, self.options, self.clock(), self.entries, earlier.site.pages if earlier else {})
        self.kept_back = []
        if earlier and self.reader and self.reader.lacks_settings and (new := newly_published(earlier.site, site)):
            self.kept_back, inputs = [kept_back(inputs.settings, new)], without(inputs, new)
            site = make_site(inputs, self.options, self.clock(), self.entries, earlier.site.pages)
        if earlier:
            site = self.with_old_addresses(site, inputs, earlier.site)
        read = partial(self.reader.store.read, inputs.settings.origin.root) if self.reader else None
        snapshot = Snapshot(Outputs(site, theme, read), earlier)
        snapshot.plan_maps()
        return snapshot

    def with_old_addresses(self, site: Site, inputs: Inputs, earlier: Site) -> Site:
        """A page whose new address is refused keeps its last good version, until either party to the clash changes."""
        records, before = inputs.scan.records, self.inputs.scan.records
        self.displaced = {
            path: good
            for path in without_an_address(site, records)
            if (good := self.displaced.get(path) or before.get(path))
            and good.digest != records[path].digest
            and self.reader
            and self.reader.store.holds(good)
        }
        if not self.displaced:
            return site
        stand_ins = {path: hidden_as(good, records[path], self.clock()) for path, good in self.displaced.items()}
        inputs = replace(inputs, scan=replace(inputs.scan, records=records | stand_ins))
        mended = make_site(inputs, self.options, self.clock(), self.entries, earlier.pages)
        faults = (problem for problem in site.problems if problem.file in stand_ins and problem.severity == "error")
        return dataclasses.replace(mended, problems=(*mended.problems, *faults))

    def report_new(self, problems: Sequence[Problem], only: bool = False) -> None:
        """Report those that are new. With `only`, forget all others, so that they are reported again if they return."""
        with self.telling:
            new = [problem for problem in dict.fromkeys(problems) if problem not in self.problems]
            self.problems = ({} if only else self.problems) | dict.fromkeys(problems)
        if new:
            self.report(new)

    def report_once(self, problems: Sequence[Problem]) -> None:
        """Report, once, the problems of a file that only a request reads."""
        if new := [problem for problem in problems if problem not in self.mentioned]:
            self.mentioned.update(new)
            self.report(new)

    def render(self, snapshot: Snapshot, url: str, output: Output) -> Cached | None:
        """None if rendering failed. The caller then tries again with the refreshed site."""
        page = snapshot.outputs.page_shown_at(url)
        try:
            return snapshot.render(url, output)
        except Exception as fault:
            if not page or page.is_generated:
                raise
            self.reject_page(page, fault)
            return None

    def reject_page(self, page: Page, fault: Exception) -> None:
        path = page.record.path
        with self.lock:
            if not isinstance(fault, Failure):
                message = f"the page cannot be rendered: {type(fault).__name__}: {fault}"
                fault = Failure(error("render", path, message, "simplify its markup"))
            if self.reader and fault.problems[0].kind not in ("changed", "unreadable"):
                self.reader.last_good.reject(page.record, fault.problems)
            self.refresh({path})

    def do_pending_work(self, seconds: float) -> None:
        with self.lock:
            pending_work, end = self.pending_work, time.monotonic() + seconds
            for _ in pending_work or ():
                if time.monotonic() > end or self.pending_work is not pending_work:
                    return
            if self.pending_work is pending_work:
                self.pending_work = None

    def pending_work_for(self, snapshot: Snapshot) -> Iterator[None]:
        """Work that can wait until a snapshot is live, in small steps: trial renders, and copies of the sources."""
        if snapshot.number > 1:
            garbage_collector.free_old_site()
        if not self.reader:
            return
        last_good, store, site = self.reader.last_good, self.reader.store, snapshot.site
        if snapshot.outputs.theme.paths:  # a broken template must be known before it can count as the last good one
            for url in (site.settings.map.path, NOT_FOUND, *list(site.pages)[:1], *list(site.pages)[-1:]):
                if isinstance(output := snapshot.outputs.get(url), Output):
                    with suppress(Exception):  # a request will meet it again, and deal with it
                        snapshot.render(url, output)
        yield
        site.lineage.page_of("")  # makes the tables that an edit will need
        for page in filter(None, map(site.lineage.page_of, list(last_good.unproven))):
            if not page.visibility.served:
                continue
            try:
                snapshot.outputs.text(page)
            except Exception as fault:
                return self.reject_page(page, fault)
            last_good.unproven.pop(page.record.path, None)
            yield
        last_good.unproven.clear()
        earlier = self.renames.problems
        yield from self.renames.check_links(snapshot.outputs)
        if earlier != (present := self.renames.problems):
            self.report_new([*(problem for problem in self.problems if problem not in earlier), *present], only=True)
        store.keep_only({record.digest for record in (*last_good.live.values(), *self.displaced.values())})
        for record in [record for record in last_good.live.values() if record.digest and not store.holds(record)]:
            store.capture(site.settings.origin.root, record)
            yield
