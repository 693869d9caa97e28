"""Finds the lines of [redirects] for which `map` may write a page: those whose old address holds nothing else."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from ..disk.read import read_bytes
from ..disk.record import FolderRecord
from ..model.addresses import resolved
from ..model.moves import A_REDIRECT, REDIRECT_SCRIPT
from ..model.problems import Problem, warning
from ..model.settings import Settings
from ..model.urls import encode, file_of, full_address, old_urls
from ..sources.html.links import FOLDER
from ..sources.html.page import HtmlPage, read_page


def is_our_redirect(name: str, record: FolderRecord) -> bool:
    """As `map` wrote it, or minified since."""
    return record.is_of_maps(name) and (
        record.is_as_written(name) or REDIRECT_SCRIPT in read_bytes(str(record.out), name)
    )


def without_lines(settings: Settings, taken: Iterable[str]) -> Settings:
    dropped = set(taken)
    return replace(settings, redirects={old: new for old, new in settings.redirects.items() if old not in dropped})


def no_redirect(settings: Settings, url: str, holder: str) -> Problem:
    message = f"no redirect is written at {url}, as {holder} is already there"
    return warning("alias", settings.origin.file, message, "remove what is there, or that line of [redirects]")


def free_in_folder(settings: Settings, record: FolderRecord, problems: list[Problem]) -> Settings:
    """The settings without the lines that a file is in the way of. A generator's own redirect needs no warning."""
    taken = []
    for old, url in old_urls(settings).items():
        names = [file_of(url), *([f"{url[1:-1]}.html"] if url[-1] == "/" and old[-1] != "/" else [])]
        if holder := next(filter(None, (holder_of(name, record) for name in names)), ""):
            taken.append(old)
            is_page = holder in names and os.path.isfile(record.out / holder)
            if not (is_page and read_page(read_bytes(str(record.out), holder), FOLDER, holder).redirect):
                problems.append(no_redirect(settings, url, holder))
    return without_lines(settings, taken)


def free_on_server(settings: Settings, holders: Mapping[str, str], problems: list[Problem]) -> Settings:
    """The same for a running site, given what the crawl found at each old address."""
    taken = {old: url for old, url in old_urls(settings).items() if holders.get(old)}
    problems += (no_redirect(settings, url, holders[old]) for old, url in taken.items() if holders[old] != A_REDIRECT)
    return without_lines(settings, taken)


def holder_of(name: str, record: FolderRecord) -> str:
    """Another's file at this name, or one that stands where its folder would."""
    for place in (Path(name), *Path(name).parents[:-1]):
        path, is_folder = record.out / place, place != Path(name)
        if os.path.islink(path):
            return place.as_posix()
        if os.path.isfile(path) and (is_folder or not is_our_redirect(name, record)):
            return place.as_posix()
        if os.path.isdir(path) and not is_folder:
            return name
    return ""


def redirect_pages(settings: Settings) -> dict[str, HtmlPage]:
    """Those that are about to be written, so that a link to an old address leads on from the first run."""
    pages = {}
    for old, url in old_urls(settings).items():
        new = settings.redirects[old]
        link = (
            full_address(settings, url, new) if new.startswith("/") else resolved(settings.base_url + encode(url), new)
        )
        pages[file_of(url)] = HtmlPage(file_of(url), redirect=link)
    return {file: page for file, page in pages.items() if not f"/{file}".startswith(settings.map.path)}
