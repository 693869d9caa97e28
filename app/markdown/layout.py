"""Asks the parser where a page's code, comments, formulas and HTML tags lie, so that the rest is known to be text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Any

from msgspec import Struct
from pyromark import Markdown, Options

from .dollars import judge

BLOCKS = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_DEFINITION_LIST
Span = tuple[int, int]

_PARSER = Markdown(options=BLOCKS | Options.ENABLE_MATH)
_TO_BLANKS = bytes(10 if byte == 10 else 0 for byte in range(256))
# Emphasis has no bearing on the layout, and makes a third of the events. A "+" starts a list item as a "*" does.
_NO_EMPHASIS = bytes.maketrans(b"*_", b"+x")
_CALLOUT = re.compile(rb'(\n[ \t>]*+)(?:(?:!!!|\?\?\?)[^\n]{2}|===(?=[+!]* +")..)')
_TAG_NAME = re.compile(r"<(/?)([A-Za-z][\w-]*+)")
_VERBATIM = frozenset(("pre", "code", "script", "style", "textarea"))
_MOST_PARSES = 6  # each halves a run of prices


class Tag(Struct, frozen=True, order=True):
    start: int
    end: int
    name: str  # in lower case
    closes: bool


class Layout(Struct):
    """Offsets are into the page's text."""

    prose: str = ""  # the text, with BLANK for each character of code and comments
    code: list[Span] = []
    formulas: list[Span] = []  # between single dollar signs, which the span includes
    not_formulas: list[int] = []  # dollar signs that the parser would pair, but that are prices or the like
    doubtful: list[int] = []  # those of them that may be meant for a formula after all
    tags: list[Tag] = []
    fences: list[tuple[int, int]] = []  # where each starts, and where its code does
    tables: list[Span] = []
    long_rows: list[tuple[int, int, int]] = []  # of tables: the span of each, and how many more cells than the head
    unclosed_comment: int | None = None


def blanked(text: str, spans: list[Span]) -> str:
    """The text with BLANK in each span. Offsets and lines stay as they are."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            parts += text[done:start], text[start:end].encode("ascii", "replace").translate(_TO_BLANKS).decode()
            done = end
    return "".join(parts) + text[done:]


@lru_cache(maxsize=2)  # several steps in a row ask for the same text
def layout_of(text: str) -> Layout:
    # The parser gets a stand-in of the same length. It is ASCII, since ranges count bytes, and each indented callout
    # is a list item, so that its text is not taken for code.
    data = _CALLOUT.sub(lambda found: _as_item(found, text), ("\n" + text).encode("ascii", "replace"))
    stand_in = bytearray(data[1:].translate(_NO_EMPHASIS))
    doubtful: list[int] = []
    for _ in range(_MOST_PARSES):
        layout = Layout(doubtful=doubtful)
        if blocks := _read(layout, text, stand_in.decode()):
            _read(layout, text, *_as_paragraphs(stand_in.decode(), blocks))
            for found in (layout.formulas, layout.tags):
                found.sort()
        if not layout.not_formulas:
            break
        for offset in layout.not_formulas:  # each pair hid what lay between its signs
            stand_in[offset] = ord("%")
    layout.prose = blanked(text, layout.code)
    return layout


def _as_item(found: re.Match[bytes], text: str) -> bytes:
    return found[1] + b"-   x" if text[found.end(1) - 1].isascii() else found[0]  # other scripts' letters are "?" too


def _as_paragraphs(stand_in: str, blocks: list[Span]) -> tuple[str, list[int]]:
    """The parser does not look into a block of HTML, so it gets each again as one line. With each line's shift."""
    lines = ["x" + stand_in[start:end].replace("\n", " ") + "\n\n" for start, end in blocks]
    places = accumulate(map(len, lines), initial=1)
    return "".join(lines), [start - place for (start, _), place in zip(blocks, places, strict=False)]


def _read(layout: Layout, text: str, stand_in: str, shifts: Iterable[int] = ()) -> list[Span]:
    """Adds what lies in `stand_in`, and gives its blocks of HTML. `shifts` lead from each paragraph to the text."""
    blocks, shifts, shift = list[Span](), iter(shifts), 0
    html_end = cell_end = -1
    fence = None
    opened: Tag | None = None  # of an element whose text is not Markdown
    event: Any
    for event, where in _PARSER.events_with_range(stand_in, merge_text=True):
        if type(event) is str:
            continue
        if "Text" in event:
            if fence is not None:
                layout.fences.append((fence, where["start"] + shift))
                fence = None
            continue
        start, end = where["start"] + shift, where["end"] + shift
        if "Code" in event:
            layout.code.append((start, end))
        elif (kind := event.get("End")) is not None:
            fence = None
            if kind == "Paragraph":
                opened = None
            elif kind == "Table":
                layout.tables.append((start, end))
            elif kind == "TableCell":
                cell_end = end
            elif kind == "TableRow" and (spare := text[cell_end:end].strip("| \t\n")):
                layout.long_rows.append((start, end, spare.count("|") + 1))
        elif (kind := event.get("Start")) is not None:
            if kind == "Paragraph":
                shift = next(shifts, 0)
                continue
            code = kind.get("CodeBlock") if type(kind) is dict else None
            is_nested = code == "Indented" and _is_nested(text, start, html_end)
            if kind == "HtmlBlock" or is_nested:
                blocks += () if _is_open_comment(layout, text, start, end) else [(start, end)]
                html_end = end
            elif code:
                layout.code.append((start, end))
                fence = None if code == "Indented" else start
        elif "InlineMath" in event:
            verdict = judge(text, start, end)
            if verdict == "formula":
                layout.formulas.append((start, end))
            else:
                layout.not_formulas.append(start)
                if verdict == "doubtful":
                    layout.doubtful.append(start)
        elif "InlineHtml" in event:
            if text.startswith("<!--", start):
                layout.code.append((start, end))
            elif named := _TAG_NAME.match(text, start):
                tag = Tag(start, end, named[2].lower(), bool(named[1]))
                layout.tags.append(tag)
                if opened and tag.closes and tag.name == opened.name:
                    layout.code.append((opened.end, start))
                    opened = None
                elif not opened and tag.name in _VERBATIM and not tag.closes:
                    opened = tag
    return blocks


def _is_nested(text: str, start: int, html_end: int) -> bool:
    """People indent what they nest in shortcodes, in HTML and in a list within HTML, and mean no code by it."""
    if html_end >= 0 and start - html_end < 80 and text[html_end:start].isspace():
        return text[start] == "<" or not text[max(0, html_end - 80) : html_end].rstrip().endswith(">")
    return text.startswith(("{{<", "{{%"), start)


def _is_open_comment(layout: Layout, text: str, start: int, end: int) -> bool:
    """Whether a block of HTML is a comment that does not end in it. Such a block is added to the layout's code."""
    if not text[start:end].lstrip().startswith("<!--") or text.find("-->", start, end) >= 0:
        return False
    if layout.unclosed_comment is None and text.rfind("-->") < start:
        layout.unclosed_comment = start
    layout.code.append((start, end))
    return True
