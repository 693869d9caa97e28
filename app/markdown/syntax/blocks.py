"""Keeps what the parsers would drop from a block: the title of a fence, and word of a table's spare cells."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..attributes import pairs
from ..layout import Layout
from ..source import Edit, Held, Note, remark_on

_TITLED = {fence: re.compile(rf"{fence * 3}[^\n`]{{0,200}}?\b(?:title|filename|file)=") for fence in "`~"}
_SPARE_CELLS = Note(
    "left-out",
    "this row has more cells than the table's head, and the last ones are left out",
    r"add a column, or write \| for a bar within a cell",
)


def may_lose_text(text: str) -> bool:
    if "=" in text and any(fence in text and titled.search(text) for fence, titled in _TITLED.items()):
        return True
    if "|" not in text:
        return False
    bars = [line.strip().strip("|").count("|") if "|" in line else len(text) for line in text.split("\n")]
    return any(above < below < len(text) for above, below in pairwise(bars))


def edits(text: str, prose: str, layout: Layout) -> Iterator[Edit]:
    """`prose` lacks the formulas too, in which a bar ends no cell."""
    for start, end, spare in layout.long_rows:
        if spare > layout.prose.count("|", start, end) - prose.count("|", start, end):
            yield remark_on(start, _SPARE_CELLS)
    for start, code in layout.fences:
        line = text[start:code].partition("\n")[0]
        info = line.lstrip("`~")
        named = dict(reversed(pairs(info)))
        if title := named.get("title") or named.get("filename") or named.get("file"):
            yield Edit(start + len(line) - len(info), start + len(line), named.get("", "").lstrip("."))
            yield Edit(code, code, Held("code-title", title, "", start))
