"""Hugo's page bundles: an index.md owns the other files of its folder."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from ...model.content import Content
from ...model.names import Names
from ...model.records import Record, with_traits

BUNDLE_INDEX = re.compile(r"(?:^|/)index(?:\.[\w-]+)?\.(?:md|markdown|mdown|html?|adoc|ad|org|rst|pandoc|pdc)$", re.I)


def apply(content: Content, maps_only: bool) -> Content:
    names, records = Names(content.settings), dict(content.records)
    for path in records:
        name = path.rpartition("/")[2]
        if name.lower().startswith("index.") and names.is_index(name):
            records[path] = with_traits(records[path], bundle=True)
    for path in list(in_foreign_bundles(names, records, content.listing.files)):
        records[path] = with_traits(records[path], headless=True)
    return replace(content, records=records, files_follow_pages=True)


def in_foreign_bundles(names: Names, records: dict[str, Record], files: list[str]) -> Iterator[str]:
    """The files that are no pages because the index beside them is another language's, or not Markdown."""
    owners: dict[str, set[str]] = {}
    for path in filter(BUNDLE_INDEX.search, (*records, *files)):
        language, name = names.page(path)
        if name.endswith("/") or not name:
            owners.setdefault(posixpath.dirname(path), set()).add(language if path in records else "")
    for path in records if owners else ():
        folder = posixpath.dirname(path)
        while folder and folder not in owners:
            folder = posixpath.dirname(folder)
        if folder and names.page(path)[0] not in owners[folder]:
            yield path
