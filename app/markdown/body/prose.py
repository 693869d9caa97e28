"""Finishes the HTML of plain prose without building a tree, in a third of the time.

Where a page has no HTML of its author's, the parser has one spelling for each tag and escapes any other "<". Most such
pages need only ids for their headings and final addresses for their links. Any other is left to the tree.
"""

import re
from html import escape, unescape

from ...model.plaintext import clean_line
from ..anchors import anchor
from ..document import parse_html, text_of
from ..references import wiki_target
from ..source import GAP, Source
from ..spelling import plain_text
from .headings import is_title, take_free_id
from .links import Resolve, final_address, may_have_bare_urls
from .records import Body, Heading
from .sanitize import has_controls

_NEEDS_WORK = re.compile(
    r"""<(?:
        h(?P<level>[1-6])> (?: (?P<bare>[\w ,.'’?!()-]++) | (?P<marked>(?:[^<]++|</?(?:code|em|strong)>)*+) ) </h[1-6]>
        | (?P<opening>a\ href|img\ src)="(?P<address>[^"]*+)"
        | (?P<code>pre><code>)
        | h[1-6] | pre | table | div | sup | input
    )""",
    re.VERBOSE,
)


def finish_prose(html: str, source: Source, title: str, resolve: Resolve) -> Body | None:
    """The same Body as the tree would give, or None. `html` is CommonMark's."""
    if "<" in source.text or source.held or source.notes or "{" in html or "[" in html or GAP in html:
        return None  # braces and brackets may be attributes, callouts or a marker for the contents
    if may_have_bare_urls(html) or has_controls(html):
        return None
    parts: list[str] = []
    headings: list[Heading] = []
    ids: set[str] = set()
    repeats: dict[str, int] = {}
    title_id, done = "", 0
    for found in _NEEDS_WORK.finditer(html):
        level, bare, marked, opening, written, code = found.groups()
        start, end = found.span()
        parts.append(html[done:start])
        done = end
        if level:
            text, words = (clean_line(bare), bare) if bare else _read_marked(marked, source)
            name = take_free_id(anchor(words), ids, repeats)
            if not title_id and is_title(text, title):
                if start:
                    return None  # only the tree can tell whether it opens the page
                title_id = name
                continue
            level = "2" if level == "1" else level
            parts.append(f'<h{level} id="{name}">{bare or marked}</h{level}>')
            if text:
                headings.append(Heading(int(level), name, text))
        elif opening:
            if ":" in written and not written.startswith("https://"):
                return None  # the sanitizer judges other schemes
            if (address := final_address(wiki_target(unescape(written)), resolve)) is None:
                return None
            loading = ' loading="lazy"' if opening == "img src" else ""
            parts.append(f'<{opening}="{escape(address)}"{loading}')
        elif code:
            parts.append('<pre tabindex="0"><code>')
        else:
            return None
    parts.append(html[done:])
    return Body("".join(parts).strip(), title_id, tuple(headings), frozenset(ids), (), ())


def _read_marked(html: str, source: Source) -> tuple[str, str]:
    """A heading's text for the outline, and the words for its id."""
    heading = parse_html(html)
    return plain_text(heading, source), text_of(heading)
