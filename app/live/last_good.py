"""Decides which version of each file goes live: not a broken one, nor one caught in the middle of a change."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import inf

from msgspec.structs import replace

from ..frontmatter.stray import find_stray
from ..model.dates import Clock, day_before
from ..model.names import Names
from ..model.problems import Problem, warning
from ..model.records import Record, Switches, with_traits
from ..model.settings import Settings
from ..sources.markdown.read import split_page
from .copying import Contents, contents_of
from .stand_ins import hidden_as
from .store import SourceStore

# How many seconds a doubtful change must last before it goes live.
MOMENT = 0.25  # enough for an editor to finish a save
PAUSE = 2.0  # where going live too early would publish a draft, or empty the site
LONGEST = 30.0  # the most that a change waits while files come and go elsewhere, or while a copy is stalled
BLANK = b" \t\r\n-+{\xef\xbb\xbf"


class LastGood:
    def __init__(self, store: SourceStore, clock: Clock) -> None:
        self.store, self.clock = store, clock
        self.live: dict[str, Record] = {}
        self.good: dict[str, Record] = {}  # for each faulty file, its last good version as it was
        self.unproven: dict[str, Record | None] = {}  # not yet rendered -> the version to go back to
        self.rejected: dict[str, tuple[int, Sequence[Problem]]] = {}  # the digest that failed to render, and why
        self.problems: list[Problem] = []  # of the versions that were kept out
        self.due = inf  # when a file that is held back must be looked at again
        self.started = self.now = self.moved_at = 0.0
        self.waiting: dict[str, float] = {}
        self.waited: dict[str, float] = {}
        self.arriving: dict[str, tuple[Contents, float]] = {}  # each new folder, and since when it has been so

    def admit(self, settings: Settings, found: Mapping[str, Record], started: float, same_rules: bool) -> None:
        """Bring `live` up to date with a scan that began at `started`. Under new rules, files may rightly vanish."""
        before, records = self.live, dict(found)
        self.started, self.now, self.due, self.problems = started, self.clock(), inf, []
        self.waited, self.waiting = self.waiting, {}
        changed = [record for path, record in found.items() if record is not before.get(path)]
        new = [record.path for record in changed if record.path not in before]
        gone = before.keys() - found.keys() if len(found) - len(new) < len(before) else set()
        if any(path not in self.waited for path in (*new, *gone)):
            self.moved_at = self.now
        early = self.ahead_of_index(settings, new) if same_rules else ()
        self.good = {record.path: self.good[record.path] for record in changed if record.path in self.good}
        for record in changed:
            if record.path in early:
                self.keep_waiting(record.path)
                del records[record.path]
            elif chosen := self.choose(settings.origin.root, record, before.get(record.path)):
                records[record.path] = chosen
            else:
                del records[record.path]
        names = Names(settings)
        if unsettled := {governed_by(names, path) for path in new if path not in records}:
            for path in new:  # their index is held back, and may be about to hide them
                if path in records and not unsettled.isdisjoint(folders_above(path)):
                    self.keep_waiting(path)
                    del records[path]
        if gone and same_rules:
            records.update((path, before[path]) for path in self.kept_though_gone(settings, gone, not found))
        self.rejected = {path: verdict for path, verdict in self.rejected.items() if path in found}
        self.live = records

    def choose(self, root: str, record: Record, earlier: Record | None) -> Record | None:
        path = record.path
        if path in self.rejected and self.rejected[path][0] == record.digest:
            record = as_broken(record, self.rejected[path][1])
        if earlier and replace(record, stamp=earlier.stamp) == earlier:
            self.good.pop(path, None)
            return record
        if record.placement.traits.broken:
            is_unreadable = any(problem.kind == "unreadable" for problem in record.problems)
            if is_unreadable and self.holds(path, MOMENT):  # as when an editor saves by renaming
                return earlier
            if not earlier and self.holds(path, PAUSE):  # the rest of its header, with a draft key, may be on its way
                self.problems += record.problems
                return None
            return self.stand_in(record, earlier) if earlier else record
        data = self.store.capture(root, record)
        if data is None:  # saved again since the scan
            self.due = 0
            return earlier
        is_blank = not data.strip(BLANK)
        if earlier and restricts(earlier, self.now):
            if is_blank:
                message = "the file is empty, so its last version still holds, which may hide pages"
                self.problems.append(warning("empty-file", path, message, "write its text again, or delete it"))
                return earlier
            may_show = earlier.placement.traits.broken or hidden_as(record, earlier, self.now) != record
            stray = find_stray(split_page(data, path), path, was_hidden=True) if may_show else None
            if stray and stray.hides:
                self.problems.append(stray.problem)
                return earlier
            is_cut_short = data.lstrip(b" \t\r\n\xef\xbb\xbf")[0] in b"-+{" and not split_page(data, path).text
            if is_cut_short and self.holds(path, PAUSE):  # a header that stops too soon to be known as one
                return earlier
        elif is_blank and self.holds(path, PAUSE):  # most programs empty a file before they write it
            return earlier
        self.unproven.setdefault(path, self.good.pop(path, earlier))
        return record

    def is_plain_edit(self, root: str, record: Record) -> bool:
        """Whether `admit` would take this version at once, and it changes only the page's label and text."""
        earlier = self.live[record.path]
        is_alike = (earlier.placement, earlier.depends) == (record.placement, record.depends)
        if not is_alike or restricts(earlier, self.clock()) or record.path in self.rejected:
            return False
        return bool((self.store.capture(root, record) or b"").strip(BLANK))

    def take_edits(self, edited: Mapping[str, Record]) -> None:
        for path in edited:
            self.unproven.setdefault(path, self.live[path])
        self.live = {**self.live, **edited}

    def stand_in(self, faulty: Record, earlier: Record) -> Record:
        """The last good version, under whatever the faulty one plainly says that hides it."""
        good = self.good.setdefault(faulty.path, earlier)
        if good.placement.traits.broken or not self.store.holds(good):
            return hidden_as(faulty, good, self.now)
        self.problems += faulty.problems
        return hidden_as(good, faulty, self.now)

    def ahead_of_index(self, settings: Settings, new: list[str]) -> set[str]:
        """New pages in a new folder that has no index file, and is not still: one that hides them may be on its way."""
        earlier, self.arriving = self.arriving, {}
        if not new:
            return set()
        names = Names(settings)
        known = {folder_of(path) for path in (*self.live, *settings.content_folders())}
        ready = {above for folder in known for above in folders_up(folder)}
        ready |= {folder_of(path) for path in new if names.is_index(path.rpartition("/")[2])}
        tops = {path: min(folders, key=len) for path in new if (folders := set(folders_above(path)) - ready)}
        for folder in set(tops.values()):
            contents = contents_of(os.path.join(settings.origin.root, folder))
            before, since = earlier.get(folder, (None, 0.0))
            since = since if contents == before else self.now
            end = since + (LONGEST if contents.has_part else PAUSE if contents.has_files else MOMENT)
            if self.started < end:
                self.arriving[folder] = contents, since
                self.due = min(self.due, end, self.now + PAUSE)
        return {path for path, folder in tops.items() if folder in self.arriving}

    def kept_though_gone(self, settings: Settings, gone: Collection[str], is_emptied: bool) -> set[str]:
        """The vanished files that stay for now. An index file never goes before the pages that it may be hiding."""
        staying, names = set(self.maybe_returning(settings, gone, is_emptied)), Names(settings)
        folders = {folder for path in staying for folder in folders_above(path)}
        for path in gone if staying else ():
            if path not in staying and governed_by(names, path) in folders and restricts(self.live[path], self.now):
                self.keep_waiting(path)
                staying.add(path)
        return staying

    def maybe_returning(self, settings: Settings, gone: Collection[str], is_emptied: bool) -> Iterator[str]:
        root, names = settings.origin.root, Names(settings)
        lost = tuple(folder for folder in settings.content_folders() if not os.path.isdir(os.path.join(root, folder)))
        # The whole folder may be on its way out, and another on its way in.
        is_sweeping = len(gone) > max(len(self.live) // 2, 20) or is_emptied
        for path in gone:
            file = os.path.join(root, path)
            governs = names.is_index(path.rpartition("/")[2]) or os.path.isdir(file.rpartition(".")[0])
            if path.startswith(lost):
                self.waiting[path] = 0
                yield path
            elif is_sweeping or (governs and restricts(self.live[path], self.now)):
                if self.holds(path, PAUSE, until_still=True):
                    yield path
            elif os.path.lexists(file) and self.holds(path, MOMENT):
                yield path

    def keep_waiting(self, path: str) -> float:
        """Gives when the wait began."""
        self.waiting[path] = self.waited.get(path) or self.now
        return self.waiting[path]

    def holds(self, path: str, seconds: float, until_still: bool = False) -> bool:
        """Whether the change must still wait. With `until_still`, the wait starts anew when any file comes or goes."""
        since = self.keep_waiting(path)
        end = min(max(since, self.moved_at if until_still else 0) + seconds, since + LONGEST)
        if self.started >= end:
            del self.waiting[path]
            return False
        self.due = min(self.due, end)
        return True

    def reject(self, record: Record, problems: Sequence[Problem]) -> None:
        """Go back to the version before this one, which was read but fails to render."""
        self.rejected[record.path] = record.digest, problems
        live = self.live.get(record.path)
        if live and live.digest == record.digest:
            earlier = self.unproven.pop(record.path, None)
            self.live = self.live | {record.path: earlier or as_broken(record, problems)}


def as_broken(record: Record, problems: Sequence[Problem]) -> Record:
    return replace(with_traits(record, broken=True), problems=tuple(problems))


def restricts(record: Record, now: float) -> bool:
    """Whether the file may keep itself, or pages below it, from visitors or from crawlers."""
    traits = record.placement.traits
    is_ahead = record.placement.date > day_before(now)
    return traits.switches != Switches() or bool(traits.cascades) or traits.headless or traits.broken or is_ahead


def governed_by(names: Names, path: str) -> str:
    """The folder that a file can hide: its own for an index file, else the one of its name."""
    return folder_of(path) if names.is_index(path.rpartition("/")[2]) else path.rpartition(".")[0]


def folders_above(path: str) -> Iterator[str]:
    return folders_up(folder_of(path))


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_up(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""
