"""Lists the HTML files of a built folder."""

import os
from collections.abc import Iterator
from operator import attrgetter

from ...disk.paths import is_within, relative
from ...model.addresses import PAGE_ENDINGS


def html_files(folder: str, skipped: str = "", links: dict[str, str] | None = None) -> Iterator[str]:
    """Paths from the folder. Dot folders, `skipped` and links that leave the folder are passed over.

    `links` gains each file that is reached through a symbolic link, with its real path.
    """

    def visit(below: str, is_linked: bool) -> Iterator[str]:
        try:
            with os.scandir(f"{folder}/{below}") as found:
                entries = sorted(found, key=attrgetter("name"))
        except OSError:
            return
        for entry in entries:
            path, is_link = below + entry.name, entry.is_symlink()
            if entry.name[0] == "." or entry.name == "node_modules" or not path.isprintable():
                continue
            if is_link and not is_safe_link(entry.path, folder):
                continue
            if entry.is_dir():
                if f"/{path}/" != skipped and path.count("/") < 64:
                    yield from visit(f"{path}/", is_linked or is_link)
            elif entry.name.lower().endswith(PAGE_ENDINGS) and entry.is_file():
                if links is not None and (is_linked or is_link):
                    links[path] = relative(os.path.realpath(entry), folder)
                yield path

    return visit("", False)


def is_safe_link(link: str, folder: str) -> bool:
    real = os.path.realpath(link)
    return is_within(real, folder) and not is_within(os.path.realpath(os.path.dirname(link)), real)
