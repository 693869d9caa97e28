"""Keeps the source of every live page, compressed, so that the page outlasts a bad save of its file."""

import zlib
from collections.abc import Set

from ..model.problems import Failure
from ..model.records import Record
from ..sources.markdown.read import read_source


class SourceStore:
    def __init__(self) -> None:
        self.packed: dict[int, bytes] = {}  # by digest, so that a moved file needs no reading

    def read(self, root: str, record: Record) -> bytes:
        """The very bytes that the record was made from. Raises Failure if they are neither here nor on disk."""
        if packed := self.packed.get(record.digest):
            return zlib.decompress(packed)
        data = read_source(root, record)
        self.packed[record.digest] = zlib.compress(data, 1)
        return data

    def capture(self, root: str, record: Record) -> bytes | None:
        try:
            return self.read(root, record)
        except Failure:
            return None

    def holds(self, record: Record) -> bool:
        return record.digest in self.packed

    def keep_only(self, digests: Set[int]) -> None:
        for digest in self.packed.copy().keys() - digests:  # a copy, as requests add to it
            del self.packed[digest]
