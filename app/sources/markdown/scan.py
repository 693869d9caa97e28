"""Reads a site's Markdown files into records, on all cores, skipping the files that have not changed."""

import os
import time
from collections import deque
from collections.abc import Collection, Container, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct, msgpack
from msgspec.structs import force_setattr, replace

from ...disk.read import read_file
from ...disk.stamps import settled_stamp, stamp_now
from ...disk.texts import put_aside
from ...model.content import Listing
from ...model.dates import Clock
from ...model.names import Names
from ...model.problems import Failure
from ...model.records import Placement, Record
from ...model.settings import Settings
from ...workers import Advance, spread, tapering
from ..depends import VAULT, is_outdated
from ..walk import walk
from .drafts import Drafting, Drafts, Encoded

SMALLEST_JOB = 40  # files
BATCH_BYTES = 600_000  # of files that go through each step together, and whose trees take about 25 times as much
UNREAD = Record("")
RECORDS = msgpack.Decoder(list[Record])


class Scan(Struct, frozen=True):
    records: dict[str, Record]
    listing: Listing
    read: list[str] = []  # the files that were read afresh: those added, and those that may have changed
    is_same_files: bool = True  # as in the records that the scan started from

    @property
    def changed(self) -> bool:
        return bool(self.read) or not self.is_same_files


class Reading(Struct, frozen=True):
    """What each worker of a scan needs."""

    settings: Settings
    clock: Clock
    with_text: bool
    drafts: Drafts | None
    known: Mapping[str, Record]  # a file that was only touched needs no draft


def scan(
    settings: Settings,
    known: Mapping[str, Record],
    changed_paths: Container[str] | None = None,
    listing: Listing | None = None,
    advance: Advance | None = None,
    clock: Clock = time.time,
    drafts: Drafts | None = None,
) -> Scan:
    """Bring `known` records up to date. If `changed_paths` is given, only those paths are checked for changes.

    Passing a `listing` skips the walk. One with no pages stands for the known ones. `drafts` gains those of new text.
    """
    is_listed, listing = bool(listing), listing or walk(settings)
    paths: Collection[str] = known if is_listed and not listing.pages else listing.pages
    root, links = os.path.join(settings.origin.root, ""), listing.links
    records = dict(known) if paths is known else {path: known.get(path, UNREAD) for path in paths}
    with_text = settings.indexes_text(len(paths))
    stale = [
        path
        for path, record in records.items()
        if not record.stamp
        or (with_text and record.label.text is None)
        or (record.depends and is_outdated(settings, record))
        or (
            (changed_paths is None or path in changed_paths or path in links) and stamp_now(root + path) != record.stamp
        )
    ]
    is_same_files = paths is known or (len(records) == len(known) and all(path in known for path in stale))
    jobs = tapering(stale, max(SMALLEST_JOB, min(len(stale) // 32, 120), len(stale) // 100))
    reading = Reading(settings, clock, with_text, drafts, known if drafts else {})
    for done, (batch, drafted) in enumerate(spread(read_batch, reading, jobs), 1):
        if drafts:
            drafts.keep(drafted)
        own = {path: path for path in jobs[done - 1]}
        decoded = RECORDS.decode(batch)
        put_aside(record.label.text for record in decoded)
        for record in decoded:
            records[record.path] = sharing(record, own[record.path])
        if advance:
            advance("Reading", done, len(jobs))
    if known and paths is not known:  # keyed by the records' own strings, so that the listing's copies can go
        records = {record.path: record for record in records.values()}
    listing.pages = []
    return Scan(records, listing, stale, is_same_files)


def sharing(record: Record, path: str) -> Record:
    """One object for each path and date, and not for each use of it: 40 MB less in a build of 100,000 pages."""
    force_setattr(record, "path", path)
    placement = record.placement
    if placement == (shared := only_dated(placement.date)):
        force_setattr(record, "placement", shared)
    else:
        force_setattr(placement, "date", shared.date)
    force_setattr(record.label, "lastmod", only_dated(record.label.lastmod).date)
    return record


@lru_cache(maxsize=16_384)
def only_dated(date: str) -> Placement:
    return Placement(date=date)


def read_batch(reading: Reading, paths: Sequence[str]) -> tuple[bytes, list[Encoded]]:
    """The files' records, encoded, and their drafts."""
    from ..surroundings import SiteSurroundings
    from .read import digest_of, unread_record
    from .record import PageFile, read_records

    settings, names = reading.settings, Names(reading.settings)
    records, drafted = [], []
    waiting = deque(paths)
    while waiting:
        files, depends, size = [], [], 0
        while waiting and size < BATCH_BYTES:
            path = waiting.popleft()
            try:
                data, stat = read_file(settings.origin.root, path)
            except Failure as failure:
                records.append(unread_record(path, failure.problems))
                continue
            size += len(data)
            around, drafting = SiteSurroundings(settings, path), None
            if reading.drafts and reading.known.get(path, UNREAD).digest != digest_of(data):
                drafting = Drafting(reading.drafts, names.page(path)[0], settings.markdown)
            files.append(PageFile(data, path, settled_stamp(stat, reading.clock()), around, drafting))
            depends.append(around.depends)
        made = read_records(files, settings.timezone, with_text=reading.with_text)
        for file, record, asked in zip(files, made, depends, strict=True):
            records.append(replace(record, depends=tuple(asked.items())) if asked else record)
            # Rendering must ask again whether the page lies in a vault, so that its receipt has the answer.
            if file.drafting and not any(path.endswith(VAULT) for path in asked):
                drafted += file.drafting.made
    return msgpack.encode(records), drafted
