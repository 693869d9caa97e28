"""Spells in HTML the ways to hide a block or a phrase that one dialect or both would show as text."""

import re
from collections.abc import Iterator
from html import escape
from textwrap import dedent

from ...model.text.unseen import is_unseen
from ..attributes import AT_START, ATTRIBUTE_LIST, attributes_in, hides
from ..elements import HIDDEN_BY_SHEET
from ..layout import Layout
from ..source import HIDES, Edit, margin_of
from ..unseen import with_sheets_applied
from .tags import attributes_of, closers_of

_OWN_LINE = re.compile(rf"^{ATTRIBUTE_LIST}[ \t]*+$", re.MULTILINE)
_PHRASE_TAGS = ("span", "font", "small", "b", "i", "em", "strong", "mark", "p")
_NEW_BLOCK = re.compile(r"\n\n|<(?:p|div|h[1-6]|[uod]l|table|pre|blockquote)\b", re.IGNORECASE).search
_OPENING = '<div hidden markdown="1">\n'
_PHRASE = re.compile(rf"(?<![\]\\!])\[(?!\^)(?:[^\[\]]|\[[^\[\]]*+\])*+(?P<end>\](?P<list>{ATTRIBUTE_LIST}))")
_DIV_FENCE = re.compile(
    r"^[ \t]*+(?P<fence>(?::{3,}+|/{3,}+) *+(?P<name>[^\n]*+))(?=(?P<options>(?:\n {4}[^\n]++)*+))", re.MULTILINE
)
_CALLOUT = re.compile(r"^[ \t]*+(?P<opener>(?:!!!|\?\?\?\+?) ?(?P<classes>[\w -]++))", re.MULTILINE)


def edits(text: str, prose: str, layout: Layout) -> Iterator[Edit]:
    styles = [tag for tag in layout.tags if tag.name == "style"]
    sheets = "".join(text[start : closer.end] for start, closer in closers_of(text, styles).items())
    for found in _OWN_LINE.finditer(prose):  # kramdown's and Hugo's, which belongs to a whole list, quote or table
        if hides(found[0]) or (sheets and _is_hidden_by(sheets, found[0])):
            above, below = margin_of(text, max(found.start() - 1, 0)), text[found.end() + 1 : found.end() + 80]
            opens = not above.strip() and below.partition("\n")[0].strip()
            yield Edit(*found.span(), _marker("below" if opens else "above"))
    for start, code in layout.fences:
        given = AT_START.search(text[start:code].partition("\n")[0])
        if given and hides(given[0]):
            yield Edit(start, start, _marker("below", re.sub(r"[^\s>]", " ", margin_of(text, start))))
    for found in _PHRASE.finditer(prose) if "]{" in prose else ():  # Pandoc's
        if hides(found["list"]):
            yield from (Edit(found.start(), found.start() + 1, "<span hidden>"), Edit(*found.span("end"), "</span>"))
    for found in _CALLOUT.finditer(prose):
        if is_unseen("div", {"class": found["classes"]}.get):
            yield Edit(start := found.start("opener"), start, _marker("below", margin_of(text, start)))
    yield from _fenced_divs(prose)
    yield from _long_phrases(text, prose, layout)


def _is_hidden_by(sheets: str, attribute_list: str) -> bool:
    given = "".join(f' {name}="{escape(value)}"' for name, value in attributes_in(attribute_list).items())
    return HIDDEN_BY_SHEET in with_sheets_applied(f"{sheets}<p{given}>")


def _long_phrases(text: str, prose: str, layout: Layout) -> Iterator[Edit]:
    """A hidden <span> would end at the next block, and the rest of what its author put inside would show."""
    tags = [tag for tag in layout.tags if tag.name in _PHRASE_TAGS and prose[tag.start] == "<"]
    closers = closers_of(text, tags)
    for tag in tags:
        closer = closers.get(tag.start)
        is_long = closer and _NEW_BLOCK(text, tag.end, closer.start)
        if closer and is_long and is_unseen(tag.name, attributes_of(text[tag.start : tag.end]).get):
            yield from (Edit(tag.start, tag.start, f"\n\n{_OPENING}\n"), Edit(closer.end, closer.end, "\n\n</div>\n\n"))


def _marker(side: str, margin: str = "") -> str:
    return f'\n{margin}<hr {HIDES}="{side}">\n{margin}\n{margin}'


def _fenced_divs(prose: str) -> Iterator[Edit]:
    """Pandoc's `:::` and pymdown's `///`. A hidden one that is never closed hides the rest of the page."""
    opened: list[bool] = []
    for found in _DIV_FENCE.finditer(prose):
        if name := found["name"].strip(" :"):
            opened.append(
                _is_hidden_div(name) if found["fence"][0] == ":" else _is_hidden_block(name, found["options"])
            )
            if opened[-1]:
                yield Edit(*found.span("fence"), _OPENING)
        elif opened and opened.pop():
            yield Edit(*found.span("fence"), f"\n{margin_of(prose, found.start('fence'))}</div>\n")


def _is_hidden_div(name: str) -> bool:
    """`::: {.hidden}` or `::: hidden`."""
    return hides(name) if name[0] == "{" else " " not in name and hides(f".{name}")


def _is_hidden_block(name: str, options: str) -> bool:
    """`/// html | div.hidden`, or any block whose options in YAML hide it, as `attrs: {class: hidden}` does."""
    import yaml

    kind, _, selector = name.partition("|")
    if kind.strip() == "html" and hides(selector.replace(".", " .").replace("[", " ").replace("]", " ")):
        return True
    try:
        given = yaml.load(dedent(options), yaml.BaseLoader)["attrs"]
        return is_unseen("div", {key: value for key, value in given.items() if isinstance(value, str)}.get)
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, RecursionError):  # then they are no such options
        return False
