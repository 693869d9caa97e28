"""Tells from a folder's files whether something is still copying into it."""

import os
import re
from contextlib import suppress

from msgspec import Struct

from ..disk.stamps import stamp_of
from ..model.names import is_page

RSYNC_PART = re.compile(r"\..+\.[0-9A-Za-z]{6}").fullmatch


class Contents(Struct, frozen=True):
    stamps: int  # of every file, those that the site ignores too
    has_files: bool  # other than pages. These may be large, and so slow to arrive
    has_part: bool  # of a file that rsync has yet to finish


def contents_of(folder: str) -> Contents:
    stamps, names = 0, list[str]()
    for at, _, files in os.walk(folder):
        names += files
        for name in files:
            with suppress(OSError):
                stamps ^= hash((at, name, stamp_of(os.lstat(os.path.join(at, name)))))
    return Contents(stamps, not all(map(is_page, names)), any(map(RSYNC_PART, names)))
