"""Dates for a site without git: the mtime that a file had when its bytes were seen to change."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock

from ..state import FOLDER, Versioned, load_kept, locked, save_kept, state_folder
from .records import Record

FORMAT = 1
NAME = "dates.json"
REMEDY = "restore it from a backup, or delete it to start the dates afresh"
KEEP_GONE = 30 * 24 * 3600
THREADS = Lock()  # the file lock is only between processes


class Seen(Versioned, frozen=True):
    pages: dict[str, tuple[str, int]]  # path -> hash of its bytes, and seconds since 1970 or 0 for unknown
    gone: dict[str, tuple[int, int]]  # hash -> its date, and when it went: it may come back under any name


def seen_dates(root: str, records: Sequence[Record]) -> dict[str, int]:
    """The known dates of these pages, which are all that have no other source."""
    path = Path(root, FOLDER, NAME)
    with THREADS:
        before = load_kept(path, f"{FOLDER}/{NAME}", Seen, FORMAT, REMEDY)
        after = updated(before, root, records)
        if after != before:
            with suppress(OSError), locked(state_folder(root) / "dates.lock"):  # a read-only site keeps nothing
                latest = load_kept(path, f"{FOLDER}/{NAME}", Seen, FORMAT, REMEDY)
                after = after if latest == before else updated(latest, root, records)
                save_kept(path, after)
    return {name: seconds for name, (_, seconds) in after.pages.items() if seconds}


def updated(before: Seen | None, root: str, records: Sequence[Record]) -> Seen:
    if before is None:  # the first scan: these mtimes may be a copy's or a download's
        return Seen(FORMAT, {record.path: (f"{record.digest:x}", 0) for record in records if record.digest}, {})
    now = int(time.time())
    present = {record.path for record in records}
    gone = {digest: dates for digest, dates in before.gone.items() if dates[1] > now - KEEP_GONE}
    gone |= {digest: (seconds, now) for path, (digest, seconds) in before.pages.items() if path not in present}
    pages, returned = {}, set()
    for record in records:
        digest, known = f"{record.digest:x}", before.pages.get(record.path)
        if known and (known[0] == digest or not record.digest):  # a broken save changes nothing yet
            pages[record.path] = known
        elif digest in gone:
            pages[record.path] = digest, gone[digest][0]
            returned.add(digest)
        elif record.digest:
            pages[record.path] = digest, mtime_of(root, record.path)
    return Seen(FORMAT, pages, {digest: dates for digest, dates in gone.items() if digest not in returned})


def mtime_of(root: str, path: str) -> int:
    try:
        return max(int(os.stat(os.path.join(root, path)).st_mtime), 0)
    except OSError:
        return 0
