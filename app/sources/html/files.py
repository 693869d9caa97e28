"""Lists the HTML files of a built folder."""

import os
from collections.abc import Iterator
from operator import attrgetter

from ...disk.paths import is_within
from .links import PAGE_ENDINGS


def html_files(folder: str, skipped: str = "", below: str = "") -> Iterator[str]:
    """Paths from the folder. Dot folders, `skipped` and links that leave the folder are passed over."""
    try:
        with os.scandir(f"{folder}/{below}") as found:
            entries = sorted(found, key=attrgetter("name"))
    except OSError:
        return
    for entry in entries:
        path = below + entry.name
        if entry.name[0] == "." or entry.name == "node_modules" or not path.isprintable():
            continue
        if entry.is_symlink() and not is_safe_link(entry.path, folder):
            continue
        if entry.is_dir():
            if f"/{path}/" != skipped and path.count("/") < 64:
                yield from html_files(folder, skipped, f"{path}/")
        elif entry.name.lower().endswith(PAGE_ENDINGS) and entry.is_file():
            yield path


def is_safe_link(link: str, folder: str) -> bool:
    real = os.path.realpath(link)
    return is_within(real, folder) and not is_within(os.path.realpath(os.path.dirname(link)), real)
