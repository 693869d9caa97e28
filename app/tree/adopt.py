"""Applies an adopted generator's rules to the scanned records: what it ignores, and what belongs to a bundle."""

import posixpath
import re
import sys
from unicodedata import is_normalized

from msgspec.structs import replace

from ..problems import Problem, error
from ..settings import Settings
from .literal import Addresser
from .names import Names
from .records import Record
from .scan import Scan

BUNDLE_INDEX = re.compile(r"(?:^|/)index(?:\.[\w-]+)?\.(?:md|markdown|mdown|html?|adoc|ad|org|rst|pandoc|pdc)$", re.I)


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
        records = records | in_strange_bundles(Names(settings), records, files)
    if settings.literal_urls and not settings.url_keys:
        from .posts import with_post_addresses

        found = with_post_addresses(settings, records, problems if maps_only else [])
        records = {record.path: record for record in found}
    elif settings.literal_urls:
        addresser = Addresser(settings, records, maps_only)
        records = {path: addresser.amended(record) for path, record in records.items()}
        problems += addresser.problems * maps_only
    return replace(scan, records=records, listing=replace(scan.listing, files=files))


def is_ignored(pattern: re.Pattern[str], path: str) -> bool:
    """Whether the pattern is found in "/" and the path of the file, or of a folder above it."""
    while path and not pattern.search(f"/{path}"):
        path = path.rpartition("/")[0]
    return bool(path)


def in_strange_bundles(names: Names, records: dict[str, Record], files: list[str]) -> dict[str, Record]:
    """The files that are no pages because the index beside them is another language's, or not Markdown."""
    owners: dict[str, set[str]] = {}
    for path in filter(BUNDLE_INDEX.search, (*records, *files)):
        language, name = names.page(path)
        if name.endswith("/") or not name:
            owners.setdefault(posixpath.dirname(path), set()).add(language if path in records else "")
    found = {}
    for path, record in records.items() if owners else ():
        folder = posixpath.dirname(path)
        while folder and folder not in owners:
            folder = posixpath.dirname(folder)
        if folder and names.page(path)[0] not in owners[folder]:
            found[path] = replace(record, traits=replace(record.traits, headless=True))
    return found
