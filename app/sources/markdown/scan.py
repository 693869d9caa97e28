"""Reads a site's Markdown files into records, on all cores, skipping the files that have not changed."""

import os
import time
from collections.abc import Container, Mapping, Sequence

from msgspec import Struct, msgpack
from msgspec.structs import replace

from ...disk.read import read_file
from ...disk.stamps import settled_stamp, stamp_of
from ...disk.state import load_cache, save_cache
from ...model.content import Listing
from ...model.dates import Clock
from ...model.problems import Failure
from ...model.records import Record
from ...model.settings import Settings
from ...workers import Advance, batches, spread
from ..depends import is_outdated
from ..walk import walk

BATCH = 200
RECORDS = msgpack.Decoder(list[Record])


class Scan(Struct, frozen=True):
    records: dict[str, Record]
    listing: Listing
    changed: bool  # since the records that the scan started from


def cached_records(settings: Settings) -> dict[str, Record]:
    parts = load_cache(settings.origin.root, "scan", settings.timezone, list[Record])
    return {record.path: record for part in parts for record in part}


def cache_records(settings: Settings, records: Mapping[str, Record]) -> None:
    save_cache(settings.origin.root, "scan", settings.timezone, batches(list(records.values()), 2000))


def scan(
    settings: Settings,
    known: Mapping[str, Record],
    suspects: Container[str] | None = None,
    advance: Advance | None = None,
    listing: Listing | None = None,
    clock: Clock = time.time,
) -> Scan:
    """Bring `known` records up to date. If `suspects` is given, only those paths are checked for changes.

    Passing the earlier `listing` skips the walk, for a caller that knows that no file has come or gone.
    """
    is_listed, listing = bool(listing), listing or walk(settings)
    root = os.path.join(settings.origin.root, "")
    records = {path: known.get(path) for path in (known if is_listed else listing.pages)}
    stale = [
        path
        for path, record in records.items()
        if record is None
        or not record.stamp
        or (record.depends and is_outdated(settings, record))
        or ((suspects is None or path in suspects or path in listing.links) and has_changed(root + path, record))
    ]
    if stale:
        # Before the workers fork, so that each need not import them.
        from .. import surroundings  # noqa: F401
        from . import read  # noqa: F401

    jobs = batches(stale, BATCH)
    for done, batch in enumerate(spread(read_batch, (settings, clock), jobs), 1):
        for path, record in zip(jobs[done - 1], RECORDS.decode(batch), strict=True):
            records[path] = record
        if advance:
            advance("Reading", done, len(jobs))
    # Keyed by the records' own strings, so that the listing's copies can go.
    found = {record.path: record for record in records.values() if record}
    listing.pages = []
    return Scan(found, listing, bool(stale) or len(found) != len(known))


def has_changed(file: str, record: Record) -> bool:
    try:
        return stamp_of(os.stat(file)) != record.stamp
    except OSError:
        return True


def read_batch(shared: tuple[Settings, Clock], paths: Sequence[str]) -> bytes:
    from ..surroundings import SiteSurroundings
    from .read import read_record, unread_record

    settings, clock = shared
    root, zone = settings.origin.root, settings.timezone
    records = []
    # A few reads in a row, then their parsing: system calls would push the parsers out of the processor's cache.
    for few in batches(paths, 20):
        for path, found in [(path, try_reading(root, path, clock)) for path in few]:
            if isinstance(found, Failure):
                records.append(unread_record(path, found.problems))
            else:
                around = SiteSurroundings(settings, path)
                record = read_record(found[0], path, found[1], zone, around)
                records.append(replace(record, depends=tuple(around.depends.items())) if around.depends else record)
    return msgpack.encode(records)


def try_reading(root: str, path: str, clock: Clock) -> tuple[bytes, int] | Failure:
    try:
        data, stat = read_file(root, path)
    except Failure as failure:
        return failure
    return data, settled_stamp(stat, clock())
