"""Mends what a parser would misread at the cost of the author's words."""

import re
from collections import Counter
from collections.abc import Iterator

from ..containers import KINDS
from ..signs import holds
from ..source import Edit

_NO_ADDRESS = r"\s*+ (?![<\#]|\{\{[<%]|[^\s/]*+/|[^\s.]*+\.++\S) \S"  # a word, after the colon of a definition
_LINE = re.compile(
    rf"""\n[ \t>]*+ (?:
      (?:\#{{1,6}}|[-*+]|\d{{1,9}}[.)]) (?P<space>\xa0)
    | (?:!!!|\?\?\?\+?)\ ?(?P<kind>[\w-]++) \ ++ (?P<title>[^\n]*[^\s"]) [ \t]*+$
    | (?!\*\[)  # an abbreviation, to Python-Markdown
      (?:(?:[-*+:]|\d{{1,9}}[.)])\ *+)? (?P<label>\[(?!\^)[^\[\]]{{0,999}}+\]): (?={_NO_ADDRESS}) )""",
    re.MULTILINE | re.VERBOSE,
)
_DEFINES_WORD = re.compile(rf"\]: {_NO_ADDRESS}", re.VERBOSE)
_BRACKETED = re.compile(r"\[[^\[\]]*+\]")
_POSITIONS = ("inline", "inline end")  # of a callout in Material for MkDocs


def may_contain_slip(text: str) -> bool:
    has_sign = (
        "\xa0" in text or holds(text, "!!!") or holds(text, "???") or ("]" in text and _DEFINES_WORD.search(text))
    )
    return bool(has_sign and _LINE.search("\n" + text))


def edits(text: str, prose: str) -> Iterator[Edit]:
    labels: Counter[str] | None = None
    for found in _LINE.finditer("\n" + prose):
        start, end = (offset - 1 for offset in found.span(found.lastgroup or 0))
        if found["space"]:  # pasted from a web page, or typed with the Option key still down
            yield Edit(start, end, " ")
        elif found["title"] and found["title"] not in _POSITIONS:
            if found["kind"].lower() in KINDS or text[end : end + 80].lstrip("\n").startswith(("    ", "\t")):
                yield from (Edit(start, start, '"'), Edit(end, end, '"'))
            else:  # "??? what now" is no callout
                first = found.start() + len(found[0]) - len(found[0].lstrip("\n \t>")) - 1
                yield Edit(first, first + 1, f"&#{ord(text[first])};")
        elif found["label"]:
            # "[Anna]: Hello" would define a link that nothing uses.
            labels = labels or Counter(map(_key, _BRACKETED.findall(text)))
            if labels[_key(text[found.start("label") - 1 : found.end("label") - 1])] == 1:
                yield Edit(found.end("label") - 1, found.end("label"), "&#58;")


def _key(label: str) -> str:
    return " ".join(label.casefold().split())
