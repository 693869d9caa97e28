"""Mends what a parser would misread at the cost of the author's words."""

import re
from collections import Counter
from collections.abc import Iterator

from ..containers import KINDS
from ..signs import holds
from ..source import Edit

_LINE = re.compile(
    r"""\n[ \t>]*+ (?:
      (?:\#{1,6}|[-*+]|\d{1,9}[.)]) (?P<space>\xa0)
    | (?:!!!|\?\?\?\+?)\ ?(?P<kind>[\w-]++) \ ++ (?P<title>[^\n]*[^\s"]) [ \t]*+$
    | (?:(?:[-*+:]|\d{1,9}[.)])\ *+)? (?P<label>\[(?!\^)[^\[\]]{0,999}+\]): \s*+ (?P<target>\S++) )""",
    re.MULTILINE | re.VERBOSE,
)
_BRACKETED = re.compile(r"\[[^\[\]]*+\]")
_POSITIONS = ("inline", "inline end")  # of a callout in Material for MkDocs


def gives_cause(text: str) -> bool:
    if "\xa0" in text or holds(text, "!!!") or holds(text, "???") or holds(text, "]:"):
        return any(not found["target"] or _is_word(found["target"]) for found in _LINE.finditer("\n" + text))
    return False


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
        elif found["target"] and _is_word(found["target"]):
            # "[Anna]: Hello" would define a link that nothing uses.
            labels = labels or Counter(map(_key, _BRACKETED.findall(text)))
            if labels[_key(text[found.start("label") - 1 : found.end("label") - 1])] == 1:
                yield Edit(found.end("label") - 1, found.end("label"), "&#58;")


def _is_word(target: str) -> bool:
    return not target.startswith(("{{<", "{{%", "<", "#")) and "/" not in target and "." not in target.rstrip(".")


def _key(label: str) -> str:
    return " ".join(label.casefold().split())
