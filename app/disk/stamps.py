"""The cheap test of whether a file has changed: a hash of its size and times."""

import os


def stamp_of(stat: os.stat_result) -> int:
    return hash((stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


def settled_stamp(stat: os.stat_result, now: float) -> int:
    """0 for a file so fresh that a second save, within one tick of the file system's clock, would not show."""
    tick = 50_000_000 if stat.st_mtime_ns % 10**9 or stat.st_ctime_ns % 10**7 else 2 * 10**9
    return 0 if abs(now * 1e9 - max(stat.st_ctime_ns, stat.st_mtime_ns)) < tick else stamp_of(stat)
