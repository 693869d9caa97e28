"""Reads a page's headings from its Markdown, with the ids that rendering gives them."""

from ...markdown.body.footnotes import shape_footnotes
from ...markdown.body.headings import read_headings, shape_headings
from ...markdown.body.mathml import typeset
from ...markdown.commonmark import commonmark
from ...markdown.document import parse_html, text_of
from ...markdown.includes import expand_includes
from ...markdown.prepare import prepare
from ...markdown.source import OPEN
from ...model.settings import Settings
from ...model.site import Page
from ...sources.markdown.read import split_page
from ...sources.surroundings import SiteSurroundings
from .index import Headings

MOST_HEADINGS = 200  # of one page
LONGEST = 120


def headings_in(data: bytes, page: Page, settings: Settings) -> Headings:
    """Both dialects are read by the fast parser, as in the scan. Raises Failure."""
    around = SiteSurroundings(settings, page.record.path)
    # As on the maps, nothing is quoted from an included file that may prove to be hidden.
    text = expand_includes(split_page(data, page.record.path, parse=False).body, around, only_public=True).text
    # As in a vault, wherever the page is: a vault that is made later must not find its private remarks quoted here.
    source = prepare(text, lambda: True, trust=settings.raw_html == "trust")
    body = parse_html(commonmark(source))
    if "[^" in text:  # a footnote's mark is no part of a heading
        shape_footnotes(body, str)
    outline = read_headings(body, source, page.title, is_mkdocs=False)
    if source.held and any(OPEN in text_of(heading) for heading in outline.elements):
        typeset(body, source)  # an id is made from the typeset formula
    ids = set(body.xpath(".//@id", smart_strings=False)) if "<" in text else set()
    headings = shape_headings(outline, ids, is_mkdocs=False, has_attributes="{" in text)
    return [(heading.text[:LONGEST], heading.id) for heading in headings[:MOST_HEADINGS]]
