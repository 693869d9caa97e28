"""The cheap test of whether a file has changed: a hash of its size and times."""

import os
import sys


def stamp_of(stat: os.stat_result) -> int:
    return hash((stat.st_size, stat.st_mtime_ns, ctime_of(stat)))


def stamp_now(file: str) -> int:
    """0 for a file that cannot be looked at."""
    try:
        return stamp_of(os.stat(file))
    except OSError:
        return 0


def ctime_of(stat: os.stat_result) -> int:
    """On Windows, when the file was made. From Python 3.12, `fstat` and `stat` disagree there on st_ctime."""
    if sys.platform == "win32":
        return getattr(stat, "st_birthtime_ns", stat.st_ctime_ns)
    return stat.st_ctime_ns


def settled_stamp(stat: os.stat_result, now: float) -> int:
    """0 for a file that must be read again next time."""
    return 0 if is_fresh(stat, now) else stamp_of(stat)


def is_fresh(stat: os.stat_result, now: float) -> bool:
    """Whether a second save, within one tick of the file system's clock, would not show."""
    modified, changed = stat.st_mtime_ns, ctime_of(stat)
    tick = 50_000_000 if modified % 10**9 or changed % 10**7 else 2 * 10**9
    return abs(now * 1e9 - max(changed, modified)) < tick
