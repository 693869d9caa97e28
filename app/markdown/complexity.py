"""Refuses a page whose markup would take too long to read, or is nested deeper than HTML parsers go."""

import re

from ..model.problems import Failure, error

MOST_MARKS = 600_000
MOST_TAGS = 250_000
MOST_NESTING = 200
MOST_ATTRIBUTES = 500
# Below this many tags, no arrangement of them is slow.
FEW_TAGS = 1_000

_MARKS = "\n*_[]<>`|$~{&\\"
_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*+)")
_CROWDED_TAG = re.compile(
    rf"""<[A-Za-z][^\s<>/]*+(?:[\s/]*+[^\s<>/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){{{MOST_ATTRIBUTES}}}"""
)
_NO_END_NEEDED = frozenset({
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr", "p",
    "li", "dt", "dd", "tr", "td", "th", "option", "path", "rect", "circle", "ellipse", "line", "polygon", "polyline",
    "stop", "use",
})  # fmt: skip
# Left open, these are copied into every block that follows.
_FORMATTING = frozenset({
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
})  # fmt: skip


def too_deep(limit: int) -> Failure:
    message = f"quotes, lists, callouts or HTML tags are nested more than {limit} deep, or are never closed"
    return Failure(error("too-complex", "", message, "close each tag that is opened, and nest less"))


def too_much(what: str, limit: int) -> Failure:
    return Failure(error("too-complex", "", f"the page has more than {limit:,} {what}", "split it into several pages"))


def count_marks(text: str) -> int:
    return sum(map(text.count, _MARKS))


def check_source(text: str) -> None:
    if len(text) > MOST_MARKS and count_marks(text) > MOST_MARKS:
        raise too_much("lines and markup characters", MOST_MARKS)


def check_html(html: str) -> None:
    if len(html) > 20_000 and _CROWDED_TAG.search(html):
        raise too_much("attributes on one HTML tag", MOST_ATTRIBUTES)
    if len(html) < FEW_TAGS * 3 or (tags := html.count("<")) < FEW_TAGS:
        return
    if tags > MOST_TAGS:
        raise too_much("HTML tags once it is rendered", MOST_TAGS)
    stack: list[str] = []
    abandoned = copied = 0
    between_cells = False
    for closes, name in _TAG.findall(html.lower()):
        if name == "table":
            between_cells = not closes
        elif name in ("td", "th", "caption"):
            between_cells = bool(closes)
        elif between_cells and name not in ("tr", "thead", "tbody", "tfoot"):
            abandoned += 1  # the parser moves it out of the table, slowly
        if name in _NO_END_NEEDED and name != "p":
            continue
        if not closes:
            if name != "p" or stack[-1:] != ["p"]:
                stack.append(name)
            if len(stack) > MOST_NESTING:
                raise too_deep(MOST_NESTING)
        elif name in stack:
            while (inner := stack.pop()) != name:
                abandoned += 1
                copied += inner in _FORMATTING
    copied += len(_FORMATTING.intersection(stack))
    if abandoned * tags > 50_000_000 or copied * tags > 500_000:
        raise too_deep(MOST_NESTING)
