"""Keeps the records between runs. An edit rewrites only a small file of the records that are newer than the rest."""

from msgspec import Struct

from ...disk.state import load_cache, save_cache
from ...model.content import Listing
from ...model.records import Record
from ...model.settings import Settings
from ...workers import batches
from .scan import Scan

MOST_NEWER = 1000


class Part(Struct, frozen=True, array_like=True):
    """Holds one stretch of the large cache file, which is read and written a stretch at a time."""

    records: list[Record] = []
    tree: bytes = b""  # what was assembled from just the records of this file


class Newer(Struct, frozen=True):
    records: list[Record] = []
    listing: Listing | None = None
    pages: int = 0  # in both files


class ScanCache:
    """Either file may be lost or old: a record counts only while its own file's stamp matches."""

    def __init__(self, settings: Settings) -> None:
        self.root, self.key = settings.origin.root, settings.reading_key
        self.newer = next(load_cache(self.root, "edits", self.key, Newer), Newer())

    def records(self) -> dict[str, Record]:
        return self.with_newer(self.older()[0])

    def older(self) -> tuple[dict[str, Record], bytes]:
        """The large file's records, and its tree if it has one."""
        parts = list(load_cache(self.root, "scan", self.key, Part))
        return {record.path: record for part in parts for record in part.records}, parts[-1].tree if parts else b""

    def with_newer(self, records: dict[str, Record]) -> dict[str, Record]:
        records.update((record.path, record) for record in self.newer.records if record.path in records)
        return records

    def edits(self, found: Scan) -> set[str] | None:
        """The paths whose records may differ from the large file's. None if that must be written again."""
        paths = {*found.read, *(record.path for record in self.newer.records if record.path in found.records)}
        return paths if found.is_same_files and len(paths) <= MOST_NEWER else None

    def save(self, found: Scan, tree: bytes = b"") -> None:
        if not found.records or not (tree or found.changed or found.listing != self.newer.listing):
            return
        paths = None if tree else self.edits(found)
        if paths is None:
            parts = [Part(list(few)) for few in batches(list(found.records.values()), 2000)]
            save_cache(self.root, "scan", self.key, [*parts, Part(tree=tree)])
        newer = [found.records[path] for path in paths or ()]
        save_cache(self.root, "edits", self.key, [Newer(newer, found.listing, len(found.records))])
