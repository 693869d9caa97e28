"""Reads prepared source as CommonMark, and mends the HTML that either dialect makes."""

import re
from html import escape

from pyromark import Markdown, Options

from .complexity import check_html, check_source
from .containers import quote_containers
from .document import check_depth
from .layout import BLOCKS
from .signs import may_have_containers
from .source import CLOSE, GAP, HELD, OPEN, Source

# Heading attributes are read later, since the parser would also swallow the end of "GET /users/{id}".
parse = Markdown(options=BLOCKS | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS).html

_ENCODED = {"%EF%B7%90": OPEN, "%EF%B7%91": CLOSE, "%EF%BF%BC": GAP}
_TAG_WITH_TOKEN = re.compile(f"<[A-Za-z][^<>{OPEN}{GAP}]*+[{OPEN}{GAP}][^<>]*+>")
_UNCLOSED_HEADING = re.compile(r"<(h[1-6])\b(?=(?:[^<]++|<(?!/?h[1-6]))*+(?!</h))[^\n]*+", re.IGNORECASE)
_SWALLOWERS = "script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|template|plaintext|svg|math|select"
_SWALLOWING = re.compile(rf"<(/?)({_SWALLOWERS})(?=[\s/>])", re.IGNORECASE)
_MAY_SWALLOW = re.compile(f"<(?i:h[1-6]|{_SWALLOWERS})")  # in the source, which has far fewer tags than the HTML


def commonmark(source: Source) -> str:
    """The HTML is not yet sanitized."""
    text = source.text
    if not source.is_plain and may_have_containers(text):
        text = quote_containers(text)
        check_source(text)
    return mended(parse(text), source)


def mended(html: str, source: Source) -> str:
    if source.held or GAP in source.text:
        html = _with_plain_attributes(html, source)
    check_html(html)
    if "<" not in source.text:
        return html
    check_depth(html)
    return mend_unclosed_tags(html) if _MAY_SWALLOW.search(source.text) else html


def _with_plain_attributes(html: str, source: Source) -> str:
    """An address or an image's description can hold no formula and no mark, so it gets what was typed."""

    def restore(tag: re.Match[str]) -> str:
        return HELD.sub(lambda token: escape(source.held_as(token[1]).typed), tag[0].replace(GAP, ""))

    for encoded, character in _ENCODED.items():
        html = html.replace(encoded, character)
    return _TAG_WITH_TOKEN.sub(restore, html)


def mend_unclosed_tags(html: str) -> str:
    """Keeps an open tag from swallowing the page: a heading ends with its line, and "add a <script> tag" is text."""
    html = _UNCLOSED_HEADING.sub(r"\g<0></\1>", html)
    last_end = {found[2].lower(): found.start() for found in _SWALLOWING.finditer(html) if found[1]}
    return _SWALLOWING.sub(
        lambda found: found[0] if found.start() <= last_end.get(found[2].lower(), -1) else "&lt;" + found[0][1:], html
    )
