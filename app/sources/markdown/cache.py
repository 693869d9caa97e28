"""Keeps the records between runs. An edit rewrites only a small file of the records that are newer than the rest."""

from msgspec import Struct

from ...disk.state import load_cache, save_cache
from ...model.records import Record
from ...model.settings import Settings
from ...workers import batches
from .scan import Scan

MOST_NEWER = 1000


class Newer(Struct, frozen=True):
    """The small file holds the records that were read since the large one was written."""

    records: list[Record] = []
    pages: int = 0  # in both files


class ScanCache:
    """Either file may be lost or old: a record counts only while its own file's stamp matches."""

    def __init__(self, settings: Settings) -> None:
        self.root, self.key = settings.origin.root, settings.reading_key
        self.newer = next(load_cache(self.root, "edits", self.key, Newer), Newer())

    def records(self) -> dict[str, Record]:
        records = {
            record.path: record for few in load_cache(self.root, "scan", self.key, list[Record]) for record in few
        }
        records.update((record.path, record) for record in self.newer.records if record.path in records)
        return records

    def save(self, found: Scan) -> None:
        if not found.records or not found.changed:
            return
        paths = {*found.read, *(record.path for record in self.newer.records if record.path in found.records)}
        if not found.is_same_files or len(paths) > MOST_NEWER:
            save_cache(self.root, "scan", self.key, batches(list(found.records.values()), 2000))
            paths.clear()
        save_cache(self.root, "edits", self.key, [Newer([found.records[path] for path in paths], len(found.records))])
