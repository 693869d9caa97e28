"""Re-reads a site's folder. Where the settings, the rules or a page break, their last good version stays."""

import os
import time
from collections.abc import Callable, Collection, Container, Sequence
from math import inf
from typing import TypeVar

from msgspec.structs import replace

from ..disk.stamps import stamp_now
from ..importers import labels_may_move_pages
from ..lastmod.changes import needs_date
from ..load.inputs import Inputs, load_inputs, load_lists, read_changes, read_inputs
from ..model.content import Listing, Lists
from ..model.dates import Clock, day_before
from ..model.names import is_page
from ..model.problems import Failure, Problem, error
from ..model.records import Record
from ..model.settings import Settings
from ..sources.depends import included_files
from ..sources.markdown.scan import Scan, scan
from ..tree.warnings import nothing_to_publish
from .last_good import MOMENT, PAUSE, LastGood
from .store import SourceStore
from .watch import ChangedPaths, folders_to_watch, git_folders, is_git_at_work, is_read

Value = TypeVar("Value")


class Reader:
    def __init__(self, load_settings: Callable[[], Settings], may_be_empty: bool, clock: Clock = time.time) -> None:
        """Raises Failure: at the start there is nothing to fall back on."""
        self.load_settings, self.may_be_empty, self.clock = load_settings, may_be_empty, clock
        self.store = SourceStore()
        self.last_good = LastGood(self.store, clock)
        settings = load_settings()
        self.had_settings = has_settings(settings)
        self.list_stamps = list_stamps(settings)
        self.inputs = load_inputs(settings, clock(), clock=clock)
        self.scanned = self.last_good.live = self.inputs.scan.records
        self.listing: Listing | None = self.inputs.scan.listing
        self.included = included_files(self.scanned.values())
        self.problems: list[Problem] = []
        self.due = inf  # when something that is held back must be looked at again
        self.pending: dict[str, tuple[object, float]] = {}
        self.lacks_settings = False  # those in use are old ones, as the present ones cannot be read or used
        self.is_behind = False  # changes were passed over, so any file may have one

    def read(self, changed_paths: Container[str] | None) -> None:
        """Bring `inputs` up to date. It stays the same object if nothing that matters has changed."""
        self.problems, self.due = [], inf
        before = self.inputs
        loaded = self.settings_now()
        wanted = self.debounced("settings", loaded, before.settings)
        changed_paths, self.is_behind = None if self.is_behind else changed_paths, wanted != loaded
        if self.is_behind:  # files that came with the new settings must never be judged by the old ones
            self.problems += self.last_good.problems
            return
        for settings in (wanted, before.settings) if wanted and wanted != before.settings else (before.settings,):
            if found := self.scan(settings, changed_paths, loaded):
                break
        else:
            return
        self.lacks_settings = settings != wanted
        lists = self.current_lists(settings)
        try:
            after = read_inputs(settings, found, self.clock(), lists)
        except Failure as failure:
            self.problems += failure.problems
            after = self.under_old_rules(settings, found)
        rules = self.debounced(
            "rules", after.robots_rules, before.robots_rules, MOMENT if after.robots_rules else PAUSE
        )
        after = replace(after, robots_rules=rules, lists=lists)
        if differ(before, after):
            self.inputs = after

    def current_lists(self, settings: Settings) -> Lists:
        """They are read again only once a change has lasted a moment, as half a list is a valid one."""
        stamps, before = self.debounced("lists", list_stamps(settings), self.list_stamps), self.inputs
        if self.lacks_settings or (stamps == self.list_stamps and settings == before.settings):
            return before.lists
        self.list_stamps = stamps
        return load_lists(settings, before.lists)

    def read_edits(self, paths: Collection[str]) -> list[Record] | None:
        """The new records, if these are only sound edits that move no page. Else None, and nothing is taken in."""
        settings, live = self.inputs.settings, self.last_good.live
        edits = ChangedPaths([path for path in paths if not self.is_temporary_file(path)])
        if self.is_behind or self.pending or labels_may_move_pages(settings) or not self.are_only_edits(edits):
            return None
        known = {path: self.scanned[path] for path in edits.paths}
        if any(live.get(path) is not record or path in self.included for path, record in known.items()):
            return None
        records = scan(settings, known, listing=Listing(), clock=self.clock).records.values()
        is_plain = (self.last_good.is_plain_edit(settings.origin.root, record) for record in records)
        return list(records) if all(is_plain) else None

    def is_temporary_file(self, path: str) -> bool:
        """Whether an editor made the file in order to save another, and it has gone again."""
        listing, below = self.inputs.scan.listing, f"{path}/"
        if path in self.scanned or os.path.lexists(os.path.join(self.inputs.settings.origin.root, path)):
            return False
        others = (*listing.files, *listing.static)
        is_read_too = is_read(self.inputs.settings, path) and not is_page(path)
        return not (is_read_too or path in others or any(name.startswith(below) for name in (*self.scanned, *others)))

    def take_edits(self, records: Sequence[Record]) -> None:
        edited = {record.path: record for record in records}
        self.last_good.take_edits(edited)
        self.scanned = self.scanned | edited
        self.inputs = replace(self.inputs, scan=replace(self.inputs.scan, records=self.last_good.live))
        if any(needs_date(record, day_before(self.clock())) for record in records):
            self.due = min(self.due, self.clock() + MOMENT)  # asking git takes as long as the site is large

    def settings_now(self) -> Settings | None:
        """None while they cannot be read."""
        old = self.inputs.settings
        try:
            new = self.load_settings()
            if self.had_settings and not has_settings(new):  # the defaults might publish what it excluded
                hint = "put it back, or restart the server to use the defaults"
                raise Failure(
                    error("settings", old.origin.file, "the file, or one that it imports, is empty or has gone", hint)
                )
        except Failure as failure:
            self.problems += failure.problems
            return None
        self.had_settings = has_settings(new)
        # With content/ gone, the default would be the site's whole folder.
        has_lost_content = new.content == "." and not os.path.isdir(os.path.join(new.origin.root, old.content))
        return replace(new, content=old.content) if has_lost_content else new

    def scan(self, settings: Settings, changed_paths: Container[str] | None, loaded: Settings | None) -> Scan | None:
        """A scan that holds only the records that may go live. None if the content is not there, or is in flux."""
        started, old = self.clock(), self.inputs.settings
        is_same = settings == old
        known, changed_paths = (
            self.scanned if settings.reading_key == old.reading_key else {},
            changed_paths if is_same else None,
        )
        listing = self.listing if self.are_only_edits(changed_paths) else None
        found = scan(settings, known, changed_paths, listing=listing, clock=self.clock)
        self.listing = None
        folders = (os.path.join(settings.origin.root, folder) for folder in settings.content_folders())
        if not found.records and not ((is_same or self.may_be_empty) and any(map(os.path.isdir, folders))):
            self.problems.append(nothing_to_publish(settings, found.listing, ()))
            return None
        has_new = not listing and not found.records.keys() <= self.scanned.keys()
        # A pull may have begun since the settings were read, and it writes them after the content.
        if has_new and (is_git_at_work(list(git_folders(folders_to_watch(settings)))) or self.settings_now() != loaded):
            self.is_behind, self.due = True, 0
            self.problems += self.last_good.problems
            return None
        self.scanned, self.listing = found.records, found.listing
        if found.changed:
            self.included = included_files(found.records.values())
        self.last_good.admit(settings, found.records, started, is_same)
        self.problems += self.last_good.problems
        self.due = min(self.due, self.last_good.due)
        return Scan(self.last_good.live, found.listing)

    def are_only_edits(self, changed_paths: Container[str] | None) -> bool:
        """Whether known pages were written to, and nothing else happened, so that no folder needs listing again."""
        if not isinstance(changed_paths, ChangedPaths) or not self.listing or not 0 < len(changed_paths.paths) < 100:
            return False
        root, links = self.inputs.settings.origin.root, self.listing.links
        files = (os.path.join(root, path) for path in changed_paths.paths)
        is_known = all(path in self.scanned and path not in links for path in changed_paths.paths)
        return (
            is_known and not self.last_good.waiting and all(os.path.isfile(f) and not os.path.islink(f) for f in files)
        )

    def under_old_rules(self, settings: Settings, found: Scan) -> Inputs:
        """Pages still follow their files while the outline or the robots rules cannot be read."""
        old = self.inputs
        changes = read_changes(settings, found, self.clock())
        outlines = old.outlines if settings.languages == old.settings.languages else {}
        return replace(old, settings=settings, scan=found, changes=changes, outlines=outlines)

    def debounced(self, name: str, new: Value, old: Value, seconds: float = MOMENT) -> Value:
        """A new value counts once it has lasted a while, as half a file can be valid and mean something else."""
        now = self.clock()
        value, since = self.pending.pop(name, (old, now))
        since = since if value == new else now
        if new == old:
            return old
        self.pending[name] = new, since
        if now >= since + seconds:
            return new
        self.due = min(self.due, since + seconds)
        return old


def list_stamps(settings: Settings) -> list[int]:
    return [stamp_now(os.path.join(settings.origin.root, file)) for file in settings.entries]


def has_settings(settings: Settings) -> bool:
    """Whether their file is there and holds something, and so does any generator's file that it names."""
    names = {settings.origin.file, settings.import_from} - {"", "none"}
    try:
        return all(os.stat(os.path.join(settings.origin.root, name)).st_size > 0 for name in names)
    except OSError:
        return False


def differ(before: Inputs, after: Inputs) -> bool:
    """A file that was only touched, or saved unchanged, is no reason for a new Site."""
    old, new = before.scan.records, after.scan.records
    if len(old) != len(new):
        return True
    for path, record in new.items():
        other = old.get(path)
        if other is not record and (other is None or replace(other, stamp=record.stamp) != record):
            return True
    return before.scan.listing != after.scan.listing or replace(before, scan=after.scan) != after
