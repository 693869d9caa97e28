"""Leaves out the files that a generator ignores, and refuses the names that it would spell otherwise."""

import re
import sys
from unicodedata import is_normalized

from msgspec.structs import replace

from ..model.content import Content
from ..model.problems import error


def apply(content: Content, maps_only: bool) -> Content:
    records, files, problems = content.records, content.listing.files, content.problems
    for pattern in map(re.compile, content.settings.exclude_regex):
        records = {path: record for path, record in records.items() if not is_ignored(pattern, path)}
        files = [path for path in files if not is_ignored(pattern, path)]
    if maps_only and content.settings.origin.imported and sys.platform != "darwin":  # macOS takes both as one name
        message = "the name stores an accent apart from its letter, so the generator's address is not the usual one"
        hint = "rename it, typing the accented letters afresh"
        problems += tuple(error("unsupported", p, message, hint) for p in records if not is_normalized("NFC", p))
    return replace(content, records=records, listing=replace(content.listing, files=files), problems=problems)


def is_ignored(pattern: re.Pattern[str], path: str) -> bool:
    """Whether the pattern is found in "/" and the path of the file, or of a folder above it."""
    while path and not pattern.search(f"/{path}"):
        path = path.rpartition("/")[0]
    return bool(path)
