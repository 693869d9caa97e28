"""Keeps the text of pages out of memory, in a temporary file with no name, until the search index asks for it."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from threading import Lock

from msgspec import json
from msgspec.structs import force_setattr, replace
from xxhash import xxh3_64_intdigest

from ..model.records import NO_TEXT, FullText, Passage

PLACES: dict[int, tuple[int, int]] = {}  # by a text's digest, its file and its offset there


class TextFile:
    """Only grows. A forked process reads its parent's, and writes to one of its own."""

    def __init__(self) -> None:
        from tempfile import TemporaryFile

        with TemporaryFile() as file:
            self.file = os.dup(file.fileno())
        self.size, self.lock = 0, Lock()

    def add(self, texts: dict[int, bytes]) -> None:
        whole = b"".join(texts.values())
        with self.lock:
            if os.pwrite(self.file, whole, self.size) == len(whole):
                for digest, data in texts.items():
                    PLACES[digest] = self.file, self.size
                    self.size += len(data)


@cache
def file_of_process(process: int) -> TextFile:
    return TextFile()


def full_text(passages: Sequence[Passage]) -> FullText:
    if not (passages := [passage for passage in passages if passage.heading or passage.text]):
        return NO_TEXT
    data = json.encode(passages)
    return FullText(xxh3_64_intdigest(data), len(data), data)


def put_aside(texts: Iterable[FullText | None]) -> None:
    """Empties each text's `data`. That stays in memory where the disk is full, or the system has no pwrite."""
    held = [text for text in texts if text and text.data]
    if hasattr(os, "pwrite") and (new := {text.digest: text.data for text in held if text.digest not in PLACES}):
        with suppress(OSError):
            file_of_process(os.getpid()).add(new)
    for text in held:
        if text.digest in PLACES:
            force_setattr(text, "data", b"")


def read_back(text: FullText) -> bytes:
    """A list of passages, in JSON."""
    if data := text.data:
        return data
    if not text.size:
        return b"[]"
    file, offset = PLACES[text.digest]
    return os.pread(file, text.size, offset)


def with_data(text: FullText | None) -> FullText | None:
    """A copy that is whole again, as a cache needs it."""
    return replace(text, data=read_back(text)) if text and text.size else text
