"""Reads a site's folder, and hands what the sources found to the tree."""

import time
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from ..disk.stamps import stamp_now
from ..importers import apply_rules
from ..lastmod.changes import Changes, find_changes, needs_date
from ..model.content import Content, Listing
from ..model.dates import Clock, day_before
from ..model.outline import Outline
from ..model.records import MOST_HEADED, Record
from ..model.settings import Settings
from ..model.site import Options, Page, Site
from ..sources.markdown.cache import ScanCache
from ..sources.markdown.scan import UNREAD, Scan, scan
from ..sources.outline import read_outlines
from ..sources.robots import read_rules
from ..sources.walk import walk
from ..tree.assemble import assemble
from ..tree.relabel import relabel
from ..workers import Advance, in_background

WORTH_ASSEMBLING_AHEAD = 5000  # pages


class Inputs(Struct, frozen=True):
    """All that was read from a site's folder."""

    settings: Settings
    scan: Scan
    changes: Changes
    outlines: Mapping[str, Outline]
    robots_rules: str


def read_inputs(settings: Settings, found: Scan, now: float) -> Inputs:
    """Raises Failure if the outline or the robots rules cannot be read."""
    return Inputs(settings, found, read_changes(settings, found, now), read_outlines(settings), read_rules(settings))


def read_changes(settings: Settings, found: Scan, now: float) -> Changes:
    return find_changes(settings, found.records.values(), found.listing.links, today=day_before(now))


def load_inputs(settings: Settings, now: float, advance: Advance | None = None, clock: Clock = time.time) -> Inputs:
    cache = ScanCache(settings)
    found = scan(settings, cache.records(), advance=advance, clock=clock)
    cache.save(found)
    return read_inputs(settings, found, now)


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
        knows_headings=len(inputs.scan.records) <= MOST_HEADED,
        problems=(*listing.problems, *inputs.changes.problems),
    )
    if settings.cascade:
        from ..frontmatter.keys import read_cascades

        content = replace(content, cascades=read_cascades(list(settings.cascade), settings.timezone))
    content = apply_rules(content, options.maps_only)
    if entries:
        content = replace(content, records={**content.records, **entries})
    return assemble(content, options, now, incumbents)


def load_site(
    settings: Settings, options: Options | None = None, advance: Advance | None = None, now: float | None = None
) -> Site:
    """The site as it is at `now`, by default the present."""
    clock = time.time if now is None else lambda: now
    options, cache = options or Options(), ScanCache(settings)
    earlier = None
    if cache.newer.pages >= WORTH_ASSEMBLING_AHEAD and cache.newer.listing and not settings.literal_urls:
        # Most builds follow an edit that moves no page. So while a worker looks at every file, the last run's records
        # are assembled here: 0.5 s less at 100,000 pages.
        with in_background(survey, settings) as surveyed:
            known = cache.records()
            before = read_inputs(settings, Scan(known, cache.newer.listing), clock())
            earlier = before, make_site(before, options, clock())
            listing, stamps = surveyed()
        found = scan(settings, known, *suspects_among(known, listing, stamps), advance=advance)
    else:
        found = scan(settings, known := cache.records(), advance=advance)
    cache.save(found)
    # The clock is read after the files, so that a file saved meanwhile does not seem to lie in the future.
    if earlier and (site := relabelled(*earlier, found, clock())):
        return site
    del earlier, known
    return make_site(read_inputs(settings, found, clock()), options, clock())


def survey(settings: Settings) -> tuple[Listing, list[int]]:
    """The listing, and the stamp of each of its pages."""
    listing, root = walk(settings), f"{settings.origin.root}/"
    return listing, [stamp_now(root + path) for path in listing.pages]


def suspects_among(
    known: Mapping[str, Record], listing: Listing, stamps: list[int]
) -> tuple[set[str] | None, Listing | None]:
    """The files that have changed, and the listing, with no pages if they are the known ones."""
    if not listing.pages:
        return None, None
    is_same_files = listing.pages == list(known)
    records = known.values() if is_same_files else (known.get(path, UNREAD) for path in listing.pages)
    suspects = {record.path for record, stamp in zip(records, stamps, strict=True) if record.stamp != stamp}
    return suspects, replace(listing, pages=[]) if is_same_files else listing


def relabelled(before: Inputs, site: Site, found: Scan, now: float) -> Site | None:
    """The Site for a new scan, if no page has come, gone or moved since `site` was assembled."""
    if not found.is_same_files or found.listing != before.scan.listing or now >= site.next_change:
        return None
    changes, edited = before.changes, set(found.read)
    today = day_before(now)
    if any(needs_date(each.records[path], today) for path in edited for each in (before.scan, found)):
        changes = read_changes(before.settings, found, now)
        edited.update(path for path, _ in changes.dates.items() ^ before.changes.dates.items())
    if changes.problems != before.changes.problems:
        return None
    return relabel(site, map(found.records.__getitem__, edited), changes.dates, now)
