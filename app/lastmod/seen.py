"""Dates for the pages that git cannot date: when their text was seen to change."""

import os
import time
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock

from ..disk.state import FOLDER, Versioned, load_versioned, locked, save_versioned, state_folder
from ..model.problems import Failure, warning

FORMAT = 1
MARKDOWN = "dates.json"
REMEDY = "restore it from a backup, or delete it to start the dates afresh"
KEEP_GONE = 30 * 24 * 3600
CLOCK_SLACK = 300  # a file server's clock may run ahead of ours
THREADS = Lock()  # the file lock is only between processes


class Seen(Versioned, frozen=True):
    pages: dict[str, tuple[str, int]]  # path -> hash of its bytes, and seconds since 1970 or 0 for unknown
    gone: dict[str, tuple[int, int]]  # hash -> its date, and when it went: it may come back under any name
    with_git: bool = False  # git dated some pages, which are therefore not among these
    hashing: int = 0  # the version of the rules that say which text is hashed


def seen_dates(
    root: str,
    name: str,
    digests: Mapping[str, int],
    changed_at: Callable[[str], int],
    known_new: Container[str] = (),
    *,
    with_git: bool = False,
    hashing: int = 0,
) -> dict[str, int]:
    """The known dates of these pages, which are all that have no other source. Raises Failure.

    `changed_at` dates a change. It is not asked on the first scan, except for the pages that are `known_new`.
    """
    path, shown = Path(root, FOLDER, name), f"{FOLDER}/{name}"
    if any(os.path.exists(each) and not os.access(each, os.R_OK) for each in (path.parent, path)):
        message = "this user may not read the file, so pages get no dates from it"
        raise Failure(warning("state", shown, message, f"let this user read and write {FOLDER}"))
    hashes = {page: f"{digest:x}" if digest else "" for page, digest in digests.items()}
    with THREADS:
        before = load_versioned(path, shown, Seen, FORMAT, REMEDY)
        after = updated(before, hashes, changed_at, known_new, with_git, hashing)
        if after != before:
            with suppress(OSError), locked(state_folder(root) / "dates.lock"):  # a read-only site keeps nothing
                latest = load_versioned(path, shown, Seen, FORMAT, REMEDY)
                after = after if latest == before else updated(latest, hashes, changed_at, known_new, with_git, hashing)
                save_versioned(path, after)
    return {page: seconds for page, (_, seconds) in after.pages.items() if seconds}


def stored_dates(root: str, digests: Mapping[str, int]) -> dict[str, int]:
    """What was seen earlier of those Markdown files that have not changed since. Raises Failure."""
    seen = load_versioned(Path(root, FOLDER, MARKDOWN), f"{FOLDER}/{MARKDOWN}", Seen, FORMAT, REMEDY)
    pages = seen.pages.items() if seen else ()
    return {path: seconds for path, (digest, seconds) in pages if seconds and digest == f"{digests.get(path, 0):x}"}


def updated(
    before: Seen | None,
    digests: Mapping[str, str],
    changed_at: Callable[[str], int],
    known_new: Container[str],
    with_git: bool,
    hashing: int,
) -> Seen:
    # On the first scan, and the first after git has gone, an mtime may be a copy's or a checkout's.
    is_first = before is None or (before.with_git and not with_git)
    before = before or Seen(FORMAT, {}, {})
    now = int(time.time())
    gone = {digest: dates for digest, dates in before.gone.items() if dates[1] > now - KEEP_GONE}
    displaced = {}  # texts whose name another has taken, as when chapters are renumbered
    for path, (digest, seconds) in before.pages.items():
        if path not in digests:
            gone[digest] = seconds, now
        elif digests[path] != digest:
            displaced[digest] = seconds
    pages, returned = {}, set()
    for path, digest in digests.items():
        known = before.pages.get(path)
        if known and digest in (known[0], ""):  # a broken save changes nothing yet
            pages[path] = known
        elif known and before.hashing != hashing:  # the hashes cannot be compared, and most pages have not changed
            pages[path] = digest, known[1]
        elif digest in gone:
            pages[path] = digest, gone[digest][0]
            returned.add(digest)
        elif digest in displaced:
            pages[path] = digest, displaced[digest]
        elif digest:
            seconds = 0 if is_first and not known and path not in known_new else changed_at(path)
            pages[path] = digest, seconds if seconds < now + CLOCK_SLACK else 0
    gone = {digest: dates for digest, dates in gone.items() if digest not in returned}
    return Seen(FORMAT, pages, gone, with_git, hashing)


def mtime_of(root: str, path: str) -> int:
    try:
        return max(int(os.stat(os.path.join(root, path)).st_mtime), 0)
    except OSError:
        return 0
