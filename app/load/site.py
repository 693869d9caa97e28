"""Reads a site's folder, and hands what the sources found to the tree."""

import time
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from ..importers import apply_rules
from ..lastmod.changes import Changes, find_changes
from ..model.content import Content
from ..model.dates import Clock, day_before
from ..model.outline import Outline
from ..model.records import Record
from ..model.settings import Settings
from ..model.site import Options, Page, Site
from ..sources.markdown.scan import Scan, cache_records, cached_records, scan
from ..sources.outline import read_outlines
from ..sources.robots import read_rules
from ..tree.assemble import assemble
from ..workers import Advance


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
    found = scan(settings, cached_records(settings), advance=advance, clock=clock)
    if found.changed and found.records:
        cache_records(settings, found.records)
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
    inputs = load_inputs(settings, clock(), advance)
    # The clock is read after the files, so that a file saved meanwhile does not seem to lie in the future.
    return make_site(inputs, options or Options(), clock())
