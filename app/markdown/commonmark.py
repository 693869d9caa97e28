"""Reads prepared source as CommonMark, and mends the HTML that either dialect makes."""

import re
from functools import lru_cache
from html import escape

from pyromark import Markdown, Options

from ..model.text.plaintext import FORBIDDEN
from .complexity import check_html, check_source
from .containers import quote_containers
from .layout import BLOCKS
from .signs import may_have_containers
from .source import CLOSE, GAP, HELD, OPEN, Source

# Heading attributes are read later, since the parser would also swallow the end of "GET /users/{id}".
_PARSER = Markdown(options=BLOCKS | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS)
parse = lru_cache(maxsize=1)(_PARSER.html)  # the search for other syntax may have asked for the same text

_ENCODED = {"%EF%B7%90": OPEN, "%EF%B7%91": CLOSE, "%EF%BF%BC": GAP}
_TAG_WITH_TOKEN = re.compile(f"<[A-Za-z][^<>{OPEN}{GAP}]*+[{OPEN}{GAP}][^<>]*+>")
_UNCLOSED_HEADING = re.compile(r"<(h[1-6])\b(?=(?:[^<]++|<(?!/?h[1-6]))*+(?!</h))[^\n]*+", re.IGNORECASE)
_SWALLOWERS = "script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|template|plaintext|svg|math|select"
_SWALLOWING = re.compile(rf"<(/?)({_SWALLOWERS})(?=[\s/>])", re.IGNORECASE)
_MAY_SWALLOW = re.compile(f"<(?i:h[1-6]|{_SWALLOWERS})")  # in the source, which has far fewer tags than the HTML
_LONGEST_SEARCHED = 100_000  # characters. Each block that is not found costs a search of all the rest
_CODE_BLOCK = re.compile(r"<pre><code[^<>]*+>([^<]++)</code>")
_CELL_STYLE = re.compile(r'<(t[hd]) style="text-align: (\w+);?"')
_NUMBERED = re.compile(r"&#(?:[xX]0*+([0-9a-fA-F]{1,4}+)(?![0-9a-fA-F])|0*+([0-9]{1,5}+)(?![0-9]));?")
_MAY_START_CONTROL = bytes([*range(9), 11, 12, *range(14, 32), 0x7F, 0xC2, 0xED, 0xEF])  # in UTF-8


def commonmark(source: Source) -> str:
    """The HTML is not yet sanitized."""
    text = source.text
    if may_have_containers(without_fenced_code(text)):
        text = quote_containers(text)
        check_source(text)
    return mended(parse(text), source)


@lru_cache(maxsize=1)
def without_fenced_code(text: str) -> str:
    """The text in which to look for signs of other syntax. Most lie in code, and would cost a layout for nothing.

    A block that cannot be found in the text as the parser gave it, such as one in a list, stays.
    """
    if "`" not in text or "\n```" not in text or len(text) > _LONGEST_SEARCHED:
        return text
    parts, done = [], 0
    for code in _CODE_BLOCK.findall(parse(text)):
        if "&" in code:
            code = code.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        if (start := text.find(f"\n{code}```", done)) >= 0:
            parts.append(text[done:start])
            done = start + len(code)
    return "".join(parts) + text[done:]


def mended(html: str, source: Source) -> str:
    if source.held or GAP in source.text:
        html = _with_plain_attributes(html, source)
    check_html(html)
    if "text-align" in html:  # the server's policy forbids inline styles
        html = _CELL_STYLE.sub(r'<\1 class="align-\2"', html)
    return mend_unclosed_tags(html) if "<" in source.text and _MAY_SWALLOW.search(source.text) else html


def _with_plain_attributes(html: str, source: Source) -> str:
    """An address or an image's description can hold no placeholder, so it gets what was typed."""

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


def without_controls(html: str) -> str:
    """This comes before sanitizing, since dropping one from a sanitized address could complete "javascript:"."""
    data = html.encode(errors="surrogatepass")  # a third of the time that searching the text takes
    if len(data.translate(None, _MAY_START_CONTROL)) < len(data) and FORBIDDEN.search(html):
        html = mend_unclosed_tags(FORBIDDEN.sub("", html))
        check_html(html)
    return _NUMBERED.sub(_allowed_entity, html) if "&" in html else html


def _allowed_entity(found: re.Match[str]) -> str:
    number = int(found[1], 16) if found[1] else int(found[2])
    is_windows_letter = 0x80 <= number <= 0x9F  # as HTML reads them
    return "\ufffd" if FORBIDDEN.match(chr(number)) and not is_windows_letter else found[0]
