"""Finds when Markdown pages last changed, for those whose front matter does not say."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from msgspec import Struct

from ..model.content import DateSource
from ..model.dates import format_timestamp
from ..model.problems import Failure, Problem
from ..model.records import Record
from ..model.settings import Settings
from .seen import MARKDOWN, mtime_of, seen_dates

LAST_SECOND = 253_402_214_400  # of the year 9999


class Changes(Struct, frozen=True):
    dates: dict[str, tuple[str, DateSource]] = {}
    problems: tuple[Problem, ...] = ()


def needs_date(record: Record, today: str) -> bool:
    """A page whose own lastmod is `today` or later may be dated in the future, so it is looked up as well."""
    return not record.label.lastmod or record.label.lastmod >= today


def find_changes(
    settings: Settings,
    records: Iterable[Record],
    links: dict[str, str],
    today: str,
    included: Mapping[str, Mapping[str, int]] = {},
) -> Changes:
    """`included` has, for a page, the files that it includes and a hash of each. It is as new as the newest of them."""
    site = settings.origin.root
    wanted = {record.path: record.digest for record in records if needs_date(record, today)}
    included = {page: files for page, files in included.items() if page in wanted}
    wanted |= {path: digest for files in included.values() for path, digest in files.items()}
    problems: list[Problem] = []
    committed: dict[str, int] = {}
    uncommitted: set[str] = set()
    dates: dict[str, tuple[str, DateSource]] = {}
    if wanted:
        from .repositories import git_dates

        found = git_dates(site, settings.content_folders(), {path: links.get(path, path) for path in wanted}, site)
        committed, uncommitted, problems = found.committed, found.uncommitted, found.problems
        dates = {path: dated(0, "git") for path in found.unreadable}
        dates |= {path: dated(seconds, "git") for path, seconds in committed.items()}
    try:
        rest = {path: digest for path, digest in wanted.items() if path not in committed}
        seen = seen_dates(site, MARKDOWN, rest, partial(mtime_of, site), uncommitted, with_git=bool(committed))
        dates |= {path: dated(at, "uncommitted" if path in uncommitted else "seen") for path, at in seen.items()}
    except Failure as failure:
        problems += failure.problems
    for page, files in included.items():
        if known := [dates[path] for path in (page, *files) if path in dates]:
            dates[page] = max(known)
    return Changes(dates, tuple(problems))


@lru_cache(maxsize=16384)
def dated(seconds: int, source: DateSource) -> tuple[str, DateSource]:
    """0 seconds give "", for a date that git cannot tell."""
    return format_timestamp(min(seconds, LAST_SECOND)) if seconds else "", source
