"""Keeps the records between runs. An edit rewrites only a small file of the records that are newer than the rest."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from ...disk.state import load_cache, save_cache
from ...disk.texts import put_aside, with_data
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
        records: dict[str, Record] = {}
        for few in load_cache(self.root, "scan", self.key, list[Record]):
            put_aside(record.label.text for record in few)
            records.update({record.path: record for record in few})
        put_aside(record.label.text for record in self.newer.records)
        records.update((record.path, record) for record in self.newer.records if record.path in records)
        return records

    def save(self, found: Scan) -> None:
        if not found.records or not found.changed:
            return
        paths = {*found.read, *(record.path for record in self.newer.records if record.path in found.records)}
        if not found.is_same_files or len(paths) > MOST_NEWER:
            save_cache(self.root, "scan", self.key, map(whole, batches(list(found.records.values()), 100)))
            paths.clear()
        save_cache(
            self.root, "edits", self.key, [Newer(whole(found.records[path] for path in paths), len(found.records))]
        )


def whole(records: Iterable[Record]) -> list[Record]:
    """With their text, which was put aside."""
    return [
        replace(record, label=replace(record.label, text=with_data(record.label.text))) if record.label.text else record
        for record in records
    ]
