"""Reads a page's headings for the search index, with the ids that rendering gives them."""

import re
from collections.abc import Sequence

from ..body.footnotes import shape_footnotes
from ..body.headings import read_headings, shape_headings
from ..body.mathml import typeset
from ..body.prose import finish_prose
from ..body.records import Heading
from ..body.sanitize import without_controls
from ..body.unseen import without_unseen
from ..commonmark import commonmark
from ..document import parse_html, text_of
from ..includes import expand_includes
from ..prepare import prepare
from ..signs import may_have_unseen
from ..source import OPEN, Source
from ..surroundings import Surroundings

MOST_HEADINGS = 200  # of one page
LONGEST = 120
_HEADING = re.compile(r"<h[1-6]>.*?</h[1-6]>", re.DOTALL)  # as the parser spells one


def find_headings(body: str, title: str, around: Surroundings) -> tuple[tuple[str, str], ...]:
    """Each with its text and its id. Both dialects are read by the fast parser. Raises Failure."""
    # As on the maps, nothing is quoted from an included file that may prove to be hidden.
    text = expand_includes(body, around, only=()).text
    source = prepare(text, around.in_vault, trust="<" in text and around.trusts_html())
    html = commonmark(source)
    if may_have_unseen(text):
        html = without_unseen(html)
    prose = (
        None
        if "<" in source.text or may_have_unseen(text)
        else finish_prose(_only_headings(html), source, title, resolve=str)
    )
    headings = prose.headings if prose else _from_tree(html, source, title)
    return tuple([(heading.text[:LONGEST], heading.id) for heading in headings[:MOST_HEADINGS]])


def _only_headings(html: str) -> str:
    """The headings, after a paragraph if none opens the page. That saves a sixth, and a table needs no tree."""
    return ("" if _HEADING.match(html) else "<p></p>") + "".join(_HEADING.findall(html))


def _from_tree(html: str, source: Source, title: str) -> Sequence[Heading]:
    body = parse_html(without_controls(html))
    if "[^" in source.text:  # a footnote's mark is no part of a heading
        shape_footnotes(body, str)
    outline = read_headings(body, source, title, is_mkdocs=False)
    if source.held and any(OPEN in text_of(heading) for heading in outline.elements):
        typeset(body, source)  # an id is made from the typeset formula
    ids = set(body.xpath(".//@id", smart_strings=False)) if "<" in source.text else set()
    return shape_headings(outline, ids, is_mkdocs=False, has_attributes="{" in source.text)
