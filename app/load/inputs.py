"""Reads all that a Site is made from: the pages' records, their dates, the outlines and the robots rules."""

import time
from collections.abc import Mapping

from msgspec import Struct, field

from ..lastmod.changes import Changes, find_changes
from ..model.content import Listing, Lists
from ..model.dates import Clock, day_before
from ..model.outline import Outline
from ..model.records import Record
from ..model.settings import Settings
from ..sources.depends import included_by_page
from ..sources.markdown.cache import ScanCache
from ..sources.markdown.scan import Scan, scan
from ..sources.outline import read_outlines
from ..sources.robots import read_rules
from ..workers import Advance

HOST_FILES = ("/.htaccess", "/_headers")


class Inputs(Struct, frozen=True):
    """All that was read from a site's folder."""

    settings: Settings
    scan: Scan
    changes: Changes
    outlines: Mapping[str, Outline]
    robots_rules: str
    host_files: Mapping[str, str] = {}  # the text of each .htaccess and _headers, by its path in the static folder
    lists: Lists = field(default_factory=Lists)
    other_indexes: tuple[Record, ...] = ()


def read_inputs(settings: Settings, found: Scan, now: float, lists: Lists | None = None) -> Inputs:
    """Raises Failure if the outline, the robots rules, the host's rules or a list that is not given cannot be read."""
    changes, host_files = read_changes(settings, found, now), read_host_files(settings, found.listing.static)
    outlines, rules = read_outlines(settings), read_rules(settings)
    lists, others = lists or load_lists(settings), read_other_indexes(settings, found.listing)
    return Inputs(settings, found, changes, outlines, rules, host_files, lists, others)


def read_other_indexes(settings: Settings, listing: Listing) -> tuple[Record, ...]:
    if not listing.other_indexes:
        return ()
    from ..sources.other_formats import certain, read_other_source

    return tuple(
        certain(read_other_source(settings.origin.root, path, settings.timezone)) for path in listing.other_indexes
    )


def load_lists(settings: Settings, earlier: Lists | None = None) -> Lists:
    if not settings.entries:
        return Lists()
    from ..sources.lists import read_lists

    return read_lists(settings, earlier)


def read_host_files(settings: Settings, static: list[str]) -> dict[str, str]:
    paths = [path for path in static if path.endswith(HOST_FILES)]
    if not paths:
        return {}
    from ..sources.fetch.host_rules import text_in

    return {path.removeprefix(f"{settings.static}/"): text_in(settings.origin.root, path) for path in paths}


def read_changes(settings: Settings, found: Scan, now: float) -> Changes:
    records = found.records.values()
    return find_changes(settings, records, found.listing.links, day_before(now), included_by_page(settings, records))


def load_inputs(settings: Settings, now: float, advance: Advance | None = None, clock: Clock = time.time) -> Inputs:
    cache = ScanCache(settings)
    found = scan(settings, cache.records(), advance=advance, clock=clock)
    cache.save(found)
    return read_inputs(settings, found, now)
