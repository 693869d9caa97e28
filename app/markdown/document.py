"""Parses a page's text into the one document from which its summary, its headings and its HTML all come."""

from collections.abc import Callable
from functools import cached_property

from .commonmark import commonmark, without_controls
from .complexity import check_source
from .elements import Element, check_depth, parse_html, to_html
from .signs import may_have_unseen
from .source import ASIDE_END, ASIDE_START, Source, edited
from .surroundings import Surroundings
from .syntax.gather import Use, all_edits
from .unseen import remove_unseen, with_sheets_applied

Dialect = Callable[[Source], str]
"""Turns Markdown into HTML, which is not yet sanitized."""


class Document:
    """A text as a dialect reads it. Raises Failure, with no file named, past the limits on markup or for a remark."""

    def __init__(self, text: str, around: Surroundings, dialect: Dialect = commonmark, *, use: Use = "page") -> None:
        check_source(text)
        self.text, self.trust, self.has_unseen = text, around.trusts_html, may_have_unseen(text)
        self.around = around
        self.source = edited(text, all_edits(text, around, has_unseen=self.has_unseen, use=use))
        html = without_controls(dialect(self.source))
        self.html = (
            html.replace(ASIDE_START, "<aside>").replace(ASIDE_END, "</aside>") if use == "description" else html
        )
        self.is_commonmark = dialect is commonmark

    @cached_property
    def seen(self) -> Element:
        """The <body> without what its author has hidden. It is not sanitized."""
        return self.seen_in(self.html)

    def seen_in(self, html: str) -> Element:
        body = self.tree_of(html)
        if self.has_unseen:
            remove_unseen(body)
        return body

    def tree_of(self, html: str) -> Element:
        body = parse_html(with_sheets_applied(html) if self.has_unseen else html)
        check_depth(body, html)
        return body

    def seen_html(self) -> str:
        return to_html(self.seen) if self.has_unseen else self.html

    def take_seen(self) -> Element:
        """Hands the tree to a reader that will change it. Any later reader gets a new one."""
        body = self.seen
        del self.seen
        return body
