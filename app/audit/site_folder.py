"""Asks the owner's own folder why `map` leaves pages out, where the published site cannot show it."""

import os
from collections.abc import Iterable

from ..load.built import load_built
from ..load.built_settings import settings_of_maps
from ..load.from_server import last_crawl
from ..load.reading import matcher
from ..load.settings import FILE, load_settings
from ..model.problems import Failure
from ..sources.html_site.selection import Reason
from .sitemaps.visit import Visit

# The other reasons the audit has seen for itself, and more lately.
UNSEEN = (Reason.DRAFT, Reason.DOUBTFUL, Reason.UNINDEXED, Reason.EXCLUDED, Reason.OMITTED)


def left_out_by_owner(site: str, files: Iterable[str], visit: Visit) -> dict[str, Reason]:
    """By `exclude`, and if this site was mapped from that folder, by all that `explain` knows. No request is made."""
    reasons: dict[str, Reason] = {}
    try:
        mapped = settings_of_maps(site, None, None)
        is_this_site = mapped and visit.base in (f"{mapped.base_url}/", mapped.origin.url)
        if mapped and is_this_site and (not mapped.origin.url or last_crawl(mapped)):
            reasons = {file: why for file, why in load_built(mapped).left_out.items() if why in UNSEEN}
        if os.path.isfile(os.path.join(site, FILE)):
            settings = load_settings(site)
            reasons |= dict.fromkeys(filter(matcher(settings, settings.exclude), files), Reason.EXCLUDED)
    except Failure as failure:
        visit.findings.notes.append(f"Some unlisted pages may be left out on purpose, but this was not read: {failure}")
    return reasons
