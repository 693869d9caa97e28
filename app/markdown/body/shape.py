"""Gives a document's tree the form in which it is published, whichever dialect read it."""

from collections.abc import Callable, Container

from lxml import etree

from .. import attributes
from ..document import Document
from ..elements import HIDDEN_BY_SHEET, OUR_WORDS, to_html
from ..signs import holds
from ..source import GAP, Note
from ..unseen import flag_unseen
from .blocks import drop_contents_markers, shape_tasks, show_gaps, take_attributes, wrap_tables
from .callouts import shape_callouts
from .footnotes import shape_footnotes
from .headings import read_headings, shape_headings, take_title
from .highlight import drop_hidden_lines, highlight_code
from .links import hold_links, link_bare_urls, may_have_bare_url, refusals
from .mathml import typeset
from .placeholders import Placeholders, filled
from .records import Draft
from .sanitize import safe_tree

_IDS = etree.XPath("descendant::*/@id | descendant::a/@name", smart_strings=False)
_SHAPED_TAGS = ("blockquote", "details", "div", "img", "input", "pre", "table")


class Shaped:
    """A page's `tree`, with the words that a visitor sees and an id on each of its `headings`."""

    def __init__(
        self, document: Document, title: str, translate: Callable[[str], str] = str, unlinked: Container[str] = ()
    ) -> None:
        """Links to the `unlinked` targets become text."""
        self.document, self.translate = document, translate
        self.tree, self.refused = safe_tree(document)
        self.hidden_targets = flag_unseen(self.tree) if document.has_unseen and document.trust else set()
        self.tags = {element.tag for element in self.tree.iter(*_SHAPED_TAGS)}
        html, is_mkdocs = document.html, not document.is_commonmark
        has_attributes = "{" in html and bool(attributes.AT_START.search(html.replace("&quot;", '"')))
        if has_attributes or (is_mkdocs and "img" in self.tags):
            take_attributes(self.tree)
        if not self.tags.isdisjoint(("blockquote", "div", "details")):
            shape_callouts(self.tree, translate)
            shape_footnotes(self.tree, translate)
        self.targets = self.shape_links(unlinked)
        outline = read_headings(self.tree, document.source, title, is_mkdocs=is_mkdocs, has_unseen=document.has_unseen)
        self.notes = self.shape_formulas()
        self.shape_blocks()
        self.ids = set(_IDS(self.tree))
        self.headings = shape_headings(outline, self.ids, is_mkdocs=is_mkdocs, has_attributes=has_attributes)
        self.title = outline.title

    def shape_links(self, unlinked: Container[str]) -> Placeholders[tuple[str, bool]]:
        if may_have_bare_url(self.document.html):
            link_bare_urls(self.tree)
        targets = Placeholders[tuple[str, bool]]()
        hold_links(self.tree, targets.hold, unlinked)
        if unlinked or "div" in self.tags:
            etree.strip_tags(self.tree, "unwrapped")
        return targets

    def shape_formulas(self) -> list[tuple[int, Note]]:
        source = self.document.source
        return typeset(self.tree, source) if source.held else []

    def shape_blocks(self) -> None:
        html = self.document.html
        if GAP in html or self.refused:
            show_gaps(self.tree, self.translate)
        if "pre" in self.tags and (marks := self.document.around.hidden_lines) is not None:
            drop_hidden_lines(self.tree, marks)
        if "table" in self.tags:
            wrap_tables(self.tree)
        if "input" in self.tags:
            shape_tasks(self.tree, self.document.trust, self.translate)
        if holds(html, "[TOC]") or holds(html, "[toc]"):
            drop_contents_markers(self.tree)

    def draft(self) -> Draft:
        """Colours the code and writes the tree out, which uses it up."""
        document, code = self.document, Placeholders[str]()
        title_id, title_html = ("", "") if self.title is None else (self.title.get("id", ""), take_title(self.title))
        undrawn = []
        if "pre" in self.tags and "language-mermaid" in document.html:
            from .diagrams import draw_diagrams

            undrawn = draw_diagrams(self.tree, document.source)
        if "pre" in self.tags:
            highlight_code(self.tree, code.hold)
        etree.strip_attributes(self.tree, HIDDEN_BY_SHEET, OUR_WORDS)
        html = filled(to_html(self.tree), code.sign, code.values)
        problems = (
            document.source.warnings(self.notes)
            + undrawn
            + (refusals(document.text, self.refused) if self.refused else [])
        )
        ids, sign, targets = frozenset(self.ids), self.targets.sign, self.targets.values
        return Draft(html, title_id, title_html, self.headings, ids, sign, targets, self.hidden_targets, problems)
