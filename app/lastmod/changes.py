"""Finds when pages last changed, for those whose front matter does not say."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from msgspec import Struct

from ..disk.paths import relative
from ..model.content import DateSource
from ..model.dates import format_timestamp
from ..model.problems import Failure, Problem, warning
from ..model.records import Record
from ..model.settings import Settings
from .seen import mtime_of, seen_dates

LAST_SECOND = 253_402_214_400  # of the year 9999


class Changes(Struct, frozen=True):
    dates: dict[str, tuple[str, DateSource]] = {}
    problems: tuple[Problem, ...] = ()


def find_changes(settings: Settings, records: Iterable[Record], links: dict[str, str], today: str) -> Changes:
    """A page whose own lastmod is `today` or later may be dated in the future, so it is looked up as well."""
    site = settings.origin.root
    wanted = [record for record in records if not record.label.lastmod or record.label.lastmod >= today]
    dates: dict[str, tuple[str, DateSource]] = {}
    problems: list[Problem] = []
    beyond = set()  # a shallow clone's files have only the checkout's mtime, however their bytes changed
    if wanted:
        for path, seconds, source in from_git(settings, links, wanted, problems):
            if seconds:
                dates[path] = dated(seconds, source)
            else:
                beyond.add(path)
    try:
        rest = [record for record in wanted if record.path not in dates and record.path not in beyond]
        seen = seen_dates(site, rest, with_git=len(rest) < len(wanted))
        dates.update((path, dated(seconds, "seen")) for path, seconds in seen.items())
    except Failure as failure:
        problems += failure.problems
    return Changes(dates, tuple(problems))


@lru_cache(maxsize=16384)
def dated(seconds: int, source: DateSource) -> tuple[str, DateSource]:
    return format_timestamp(min(seconds, LAST_SECOND)), source


def from_git(
    settings: Settings, links: dict[str, str], wanted: list[Record], problems: list[Problem]
) -> Iterator[tuple[str, int, DateSource]]:
    from .commits import GitError
    from .git import read_history

    site = settings.origin.root
    for top, (folders, pages) in by_repository(settings, wanted, links).items():
        try:
            history = read_history(top, sorted(folders), site)
        except GitError as fault:
            hint = "pages without a date of their own get none from git until this is mended"
            problems.append(warning("git", ".git", f"the history cannot be read: {fault}", hint))
            continue
        beyond = 0
        for path, name in pages.items():
            seconds = history.changed.get(name)
            if name in history.uncommitted:
                if seconds := mtime_of(site, path):
                    yield path, seconds, "uncommitted"
            elif seconds is not None:
                beyond += not seconds
                yield path, seconds, "git"
        if beyond:
            message = f"this is a shallow clone, so git has no date for {beyond:,} of the pages"
            problems.append(warning("git", ".git", message, "run git fetch --unshallow; in CI, set fetch-depth: 0"))


def by_repository(
    settings: Settings, records: list[Record], links: dict[str, str]
) -> dict[str, tuple[set[str], dict[str, str]]]:
    """For each repository, a submodule too: the folders to ask about, and each page's name there."""
    from .git import repository_of

    site = settings.origin.root

    @cache
    def place(folder: str) -> tuple[str, str, str] | None:
        """The repository, the folder's path within it, and the path of the highest folder that holds pages."""
        above, name = posixpath.split(folder)
        if folder and f"{folder}/" not in roots and name != ".." and not os.path.exists(f"{site}/{folder}/.git"):
            if found := place(above):
                return found[0], f"{found[1]}{name}/", found[2]
            return None
        if not (top := repository_of(os.path.join(site, folder))):
            return None
        inner = relative(os.path.realpath(os.path.join(site, folder)), top)
        return top, "" if inner == "." else f"{inner}/", inner

    roots = settings.content_folders()
    found: dict[str, tuple[set[str], dict[str, str]]] = {}
    for record in records:
        folder, _, name = links.get(record.path, record.path).rpartition("/")
        if where := place(folder):
            if where[0] not in found:
                found[where[0]] = set(), {}
            folders, pages = found[where[0]]
            folders.add(where[2])
            pages[record.path] = where[1] + name
    return found
