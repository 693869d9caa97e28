"""Hugo's page bundles: an index.md owns the other files of its folder."""

import posixpath
import re

from msgspec.structs import replace

from ...model.names import Names
from ...model.records import Record

BUNDLE_INDEX = re.compile(r"(?:^|/)index(?:\.[\w-]+)?\.(?:md|markdown|mdown|html?|adoc|ad|org|rst|pandoc|pdc)$", re.I)


def in_foreign_bundles(names: Names, records: dict[str, Record], files: list[str]) -> dict[str, Record]:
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
