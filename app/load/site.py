"""Reads a site's folder, and hands what the sources found to the tree."""

import time
from collections.abc import Mapping
from contextlib import ExitStack

from msgspec.structs import replace

from ..disk.stamps import stamp_now
from ..importers import apply_rules
from ..model.content import Content, Listing
from ..model.records import Record
from ..model.settings import Settings
from ..model.site import Options, Page, Site
from ..model.urls import file_of
from ..sources.markdown.cache import ScanCache
from ..sources.markdown.drafts import Drafts
from ..sources.markdown.scan import UNREAD, Scan, scan
from ..sources.walk import walk
from ..tree.assemble import assemble
from ..workers import Advance, in_background
from .inputs import Inputs, read_inputs

WORTH_A_WORKER = 20_000  # pages, whose files a worker then looks at while the cache is loaded


def make_site(
    inputs: Inputs,
    options: Options,
    now: float,
    entries: Mapping[str, Record] = {},
    incumbents: Mapping[str, Page] = {},
) -> Site:
    """`entries` are the records of the other sources. `incumbents` keep their addresses in a clash."""
    settings, listing = inputs.settings, inputs.scan.listing
    content = Content(
        settings,
        inputs.scan.records,
        listing,
        inputs.changes.dates,
        inputs.outlines,
        inputs.robots_rules,
        other_indexes=inputs.other_indexes,
        indexes_text=settings.indexes_text(len(inputs.scan.records)),
        problems=(*listing.problems, *inputs.changes.problems, *inputs.lists.problems),
    )
    if settings.cascade:
        from ..frontmatter.keys import read_cascades

        content = replace(content, cascades=read_cascades(list(settings.cascade), settings.timezone))
    if inputs.host_files:
        from ..sources.fetch.host_rules import HostRules

        rules = HostRules(lambda name: inputs.host_files.get(name, ""), f"{settings.base_url}/")
        content = replace(content, is_restricted=lambda url: rules.singles_out(file_of(url)))
    content = apply_rules(content, options.maps_only)
    if entries or inputs.lists.records:
        content = replace(content, records={**content.records, **inputs.lists.records, **entries})
    return assemble(content, options, now, incumbents)


def load_site(
    settings: Settings,
    options: Options | None = None,
    advance: Advance | None = None,
    now: float | None = None,
    deferred: ExitStack | None = None,
    drafts: Drafts | None = None,
) -> Site:
    """The site as it is at `now`, by default the present. Saving the cache is left to `deferred`, if it is given."""
    clock = time.time if now is None else lambda: now
    cache = ScanCache(settings)
    found = scan_changes(cache, settings, advance, drafts)
    with ExitStack() as at_once:
        (deferred or at_once).callback(cache.save, found)
        # The clock is read after the files, so that a file saved meanwhile does not seem to lie in the future.
        return make_site(read_inputs(settings, found, clock()), options or Options(), clock())


def scan_changes(cache: ScanCache, settings: Settings, advance: Advance | None, drafts: Drafts | None) -> Scan:
    if cache.newer.pages < WORTH_A_WORKER:
        return scan(settings, cache.records(), advance=advance, drafts=drafts)
    with in_background(survey, settings) as surveyed:
        known = cache.records()
        if advance:
            advance("Reading", 1, 2)
        listing, stamps = surveyed()
    return scan(settings, known, *changed_among(known, listing, stamps), advance=advance, drafts=drafts)


def survey(settings: Settings) -> tuple[Listing, list[int]]:
    """The listing, and the stamp of each of its pages."""
    listing, root = walk(settings), f"{settings.origin.root}/"
    return listing, [stamp_now(root + path) for path in listing.pages]


def changed_among(
    known: Mapping[str, Record], listing: Listing, stamps: list[int]
) -> tuple[set[str] | None, Listing | None]:
    """What `scan` takes: the changed files, and the listing, whose pages are left out if they are the known ones.

    So a listing that has no pages cannot be passed on, and the scan then starts afresh.
    """
    if not listing.pages:
        return None, None
    is_same_files = listing.pages == list(known)
    records = known.values() if is_same_files else (known.get(path, UNREAD) for path in listing.pages)
    changed_paths = {record.path for record, stamp in zip(records, stamps, strict=True) if record.stamp != stamp}
    return changed_paths, replace(listing, pages=[]) if is_same_files else listing
