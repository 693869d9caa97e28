"""Keeps the records between runs. An edit rewrites only a small file of the records that are newer than the rest."""

from msgspec import Struct

from ...disk.state import load_cache, save_cache
from ...model.content import Listing
from ...model.records import Record
from ...model.settings import Settings
from ...workers import batches
from .scan import Scan

MOST_NEWER = 1000


class Newer(Struct, frozen=True):
    records: list[Record] = []
    listing: Listing | None = None
    pages: int = 0  # in both files


class ScanCache:
    """Either file may be lost or old: a record counts only while its own file's stamp matches."""

    def __init__(self, settings: Settings) -> None:
        self.root, self.key = settings.origin.root, settings.timezone
        self.newer = next(load_cache(self.root, "edits", self.key, Newer), Newer())

    def records(self) -> dict[str, Record]:
        parts = load_cache(self.root, "scan", self.key, list[Record])
        records = {record.path: record for part in parts for record in part}
        records.update((record.path, record) for record in self.newer.records if record.path in records)
        return records

    def save(self, found: Scan) -> None:
        if not found.records or not (found.changed or found.listing != self.newer.listing):
            return
        paths = {*found.read, *(record.path for record in self.newer.records)}
        if not found.is_same_files or len(paths) > MOST_NEWER:
            save_cache(self.root, "scan", self.key, batches(list(found.records.values()), 2000))
            paths.clear()
        newer = [found.records[path] for path in paths if path in found.records]
        save_cache(self.root, "edits", self.key, [Newer(newer, found.listing, len(found.records))])
