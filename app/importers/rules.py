"""Applies an adopted generator's rules to the scanned records: what it ignores, and what belongs to a bundle."""

import re
import sys
from unicodedata import is_normalized

from msgspec.structs import replace

from ..model.names import Names
from ..model.problems import Problem, error
from ..model.settings import Settings
from ..sources.markdown.scan import Scan
from .hugo.addresses import AddressRules
from .hugo.bundles import in_foreign_bundles


def adopted(settings: Settings, scan: Scan, maps_only: bool, problems: list[Problem]) -> Scan:
    records, files = scan.records, scan.listing.files
    for pattern in map(re.compile, settings.exclude_regex):
        records = {path: record for path, record in records.items() if not is_ignored(pattern, path)}
        files = [path for path in files if not is_ignored(pattern, path)]
    if maps_only and settings.origin.imported and sys.platform != "darwin":  # macOS takes both spellings as one name
        message = "the name stores an accent apart from its letter, so the generator's address is not the usual one"
        hint = "rename it, typing the accented letters afresh"
        problems += (error("unsupported", path, message, hint) for path in records if not is_normalized("NFC", path))
    if settings.bundles:
        records = records | in_foreign_bundles(Names(settings), records, files)
    if settings.literal_urls and not settings.url_keys:
        from .mkdocs.posts import with_post_addresses

        found = with_post_addresses(settings, records, problems if maps_only else [])
        records = {record.path: record for record in found}
    elif settings.literal_urls:
        addresser = AddressRules(settings, records, maps_only)
        records = {path: addresser.amended(record) for path, record in records.items()}
        problems += addresser.problems * maps_only
    return replace(scan, records=records, listing=replace(scan.listing, files=files))


def is_ignored(pattern: re.Pattern[str], path: str) -> bool:
    """Whether the pattern is found in "/" and the path of the file, or of a folder above it."""
    while path and not pattern.search(f"/{path}"):
        path = path.rpartition("/")[0]
    return bool(path)
