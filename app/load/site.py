"""Reads a site from disk in one go."""

import time

from msgspec.structs import replace

from ..lastmod.changes import find_changes
from ..model.dates import day_before
from ..model.settings import Settings
from ..model.site import Options, Site
from ..sources.markdown.scan import Scan, cache_records, cached_records, scan
from ..sources.outline import read_outlines
from ..sources.robots import read_rules
from ..tree.assemble import Inputs, assemble
from ..workers import Advance


def read_inputs(settings: Settings, found: Scan, now: float) -> Inputs:
    """Raises Failure if the outline or the robots rules cannot be read."""
    changes = find_changes(settings, found, today=day_before(now))
    return Inputs(settings, found, changes, read_outlines(settings), read_rules(settings))


def load_inputs(settings: Settings, now: float, advance: Advance | None = None) -> Inputs:
    found = scan(settings, cached_records(settings), advance=advance)
    if found.changed and found.records:
        cache_records(settings, found.records)
    return read_inputs(settings, found, now)


def load_site(settings: Settings, options: Options | None = None, advance: Advance | None = None) -> Site:
    """Options with no `now` mean the present."""
    options = options or Options()
    inputs = load_inputs(settings, options.now or time.time(), advance)
    # The clock is read after the files, so that a file saved meanwhile does not seem to lie in the future.
    return assemble(inputs, replace(options, now=options.now or time.time()))
