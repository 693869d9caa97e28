"""An outline: the order and nesting that an author wrote down, as in SUMMARY.md."""

from collections.abc import Iterable, Iterator

from msgspec import Struct


class OutlineItem(Struct):
    title: str = ""
    path: str = ""  # from the site's folder; "" for a heading
    line: int = 0
    numbered: bool = True
    entries: list["OutlineItem"] = []


class Outline(Struct, frozen=True):
    file: str
    entries: list[OutlineItem]


def all_items(entries: Iterable[OutlineItem]) -> Iterator[OutlineItem]:
    for entry in entries:
        yield entry
        yield from all_items(entry.entries)
