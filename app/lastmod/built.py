"""Finds when built pages last changed. A build rewrites every file, so an HTML file's mtime says nothing."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from ..disk.paths import relative
from ..disk.record import name_hash
from ..model.content import DateSource
from ..model.dates import Instants, parse_date
from ..model.problems import Failure, Problem
from ..model.records import Record
from ..model.settings import Origin
from .changes import Changes, dated
from .repositories import git_dates
from .seen import mtime_of, seen_dates, stored_dates

LONGEST_CRAWL = 24 * 3600
HASHING = 1  # goes up whenever other parts of a page come to count as its main text


class BuiltPage(Struct, frozen=True, gc=False):
    digest: int  # of its main text
    source: Record | None


def own_dates(declared: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """Of each page's modified and published dates, the modified one if it can be believed.

    A generator that knows no better repeats the day of publishing, or gives every page the time of the build.
    """
    dates = {file: modified for file, (modified, published) in declared.items() if modified not in ("", published)}
    return believable(dates)


def dates_in_sitemap(lastmods: Mapping[str, str], zone: str, now: float) -> dict[str, str]:
    """A server that knows no better gives the time of the request."""
    dates, instants = {}, Instants(zone)
    for file, lastmod in lastmods.items():
        with suppress(ValueError):
            dates[file] = parse_date(lastmod[:60], zone)
    recent = {file for file, date in dates.items() if instants[date] > now - LONGEST_CRAWL}
    is_made_up = 2 * len(recent) > len(dates)
    return believable({file: date for file, date in dates.items() if not (is_made_up and file in recent)})


def believable(dates: Mapping[str, str]) -> dict[str, str]:
    days = Counter(date[:10] for date in dates.values())
    return {file: date for file, date in dates.items() if days[date[:10]] <= max(1, len(dates) / 2)}


def find_built_changes(origin: Origin, pages: Mapping[str, BuiltPage]) -> Changes:
    """By file: the git date of its source, else of the HTML itself, else when its main text was seen to change."""
    sources = {file: page.source for file, page in pages.items() if page.source}
    folders = {source.path.partition("/")[0] + "/" for source in sources.values()}
    of_sources = git_dates(origin.root, folders, {file: source.path for file, source in sources.items()}, origin.state)
    rest = {file: file for file in pages if file not in of_sources.committed and file not in of_sources.uncommitted}
    of_html = git_dates(origin.output, (), {} if origin.url else rest, origin.state)
    problems: list[Problem] = [*of_sources.problems, *of_html.problems]

    def changed_at(file: str) -> int:
        return mtime_of(origin.root, sources[file].path) if file in of_sources.uncommitted else int(time.time())

    dates: dict[str, tuple[str, DateSource]] = dict.fromkeys(pages, dated(0, "seen"))
    try:
        stored = stored_dates(origin.state, {source.path: source.digest for source in sources.values()})
        digests = {file: page.digest for file, page in pages.items()}
        # A file for each folder: one site may be built in several ways, and another's text is no change.
        name = f"dates-{name_hash(origin.url or relative(origin.output, origin.root))[:8]}.json"
        seen = seen_dates(origin.state, name, digests, changed_at, of_sources.uncommitted, hashing=HASHING)
        seen |= {file: stored[source.path] for file, source in sources.items() if source.path in stored}
        dates |= {file: dated(seconds, "seen") for file, seconds in seen.items()}
    except Failure as failure:
        problems += failure.problems
    committed = of_html.committed | of_sources.committed
    dates |= {file: dated(seconds, "git") for file, seconds in committed.items() if seconds}
    return Changes(dates, tuple(problems))
