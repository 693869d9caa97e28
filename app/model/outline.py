"""An outline: the order and nesting that an author wrote down, as in SUMMARY.md."""

from collections.abc import Iterable, Iterator

from msgspec import Struct


class OutlineItem(Struct):
    title: str = ""
    path: str = ""  # from the site's folder; "" for a heading
    line: int = 0
    numbered: bool = True
    items: list["OutlineItem"] = []


class Outline(Struct, frozen=True):
    file: str
    items: list[OutlineItem]


def all_items(items: Iterable[OutlineItem]) -> Iterator[OutlineItem]:
    for item in items:
        yield item
        yield from all_items(item.items)
