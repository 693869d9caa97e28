"""Reads Markdown source as CommonMark, after the rewriting that both dialects share."""

import re
from html import escape
from urllib.parse import quote

from pyromark import Markdown, Options

from .complexity import check_html, check_source
from .containers import may_have_containers, quote_containers
from .masking import holds, mask, mask_blocks, rewrite
from .shortcodes import expand_shortcodes, may_have_shortcodes

# Heading attributes are read later, since the parser would also swallow the end of "GET /users/{id}".
_PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_DEFINITION_LIST
)
_ATTRIBUTE = r"""(?:[#.][^\s{}]++|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s{}]++))"""
ATTRIBUTE_LIST = rf"\{{:? *+(?:{_ATTRIBUTE} *+)++\}}"
HEADING_ATTRIBUTES = re.compile(rf"{ATTRIBUTE_LIST}\s*$")
_BLOCK_ATTRIBUTES = re.compile(rf"^[ >]*+{ATTRIBUTE_LIST} *$", re.MULTILINE)
# One above "key = value" is the heading of a TOML table.
_WIKI_LINK = re.compile(
    r"""(!?)\[\[(?<![\\\w"]\[\[)(?!_?(?:TOC|toc)_?\])([^\[\]\n|\0]++)(?:\|[^\[\]\n]*+)?\]\](?![(\[]|\n *[\w.-]+ *= )"""
)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp)$", re.IGNORECASE)
_TEX = re.compile(r"\\\(((?:[^\\\n\0]|\\[^()\n])++)\\\)|\\\[((?:[^\\\0]|\\\\|\\[^\[\]])++)\\\]")
_LOOKS_LIKE_TEX = re.compile(r"\\[A-Za-z]|[\^=]|_[{\d]|^ *[A-Za-z] *$")
_DISPLAY_FORMULA = re.compile(r"^( *+)\$\$ *\n((?:(?! *\$\$) *+[^\n\0]++\n)++) *\$\$ *$", re.MULTILINE)
_MARKER_SPACE = re.compile(r"^[ >]*+(?:#{1,6}|[-*+]|\d{1,9}[.)])\xa0", re.MULTILINE)
_COMMENT_START = re.compile(r"^ {0,3}<!--", re.MULTILINE)
_UNCLOSED_HEADING = re.compile(r"<(h[1-6])\b(?=(?:[^<]++|<(?!/?h[1-6]))*+(?!</h))[^\n]*+", re.IGNORECASE)
_SWALLOWING = re.compile(
    r"<(/?)(script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|template|plaintext|svg|math|select)"
    r"(?=[\s/>])",
    re.IGNORECASE,
)


def prepare(text: str, *, marks: bool = False) -> tuple[str, list[tuple[int, str]]]:
    """The source as either parser should get it, and the offset and name of each unknown shortcode."""
    check_source(text)
    text = text[: unclosed_comment(text)]
    if "\xa0" in text:  # pasted from a web page, or typed with the Option key still down
        text = rewrite(_MARKER_SPACE, lambda _, marker: marker.replace("\xa0", " "), text, mask(text))
    unknown: list[tuple[int, str]] = []
    if may_have_shortcodes(text):
        text, unknown = expand_shortcodes(text, marks=marks)
    if "\\" in text and _TEX.search(text):
        text = rewrite(_TEX, _dollars, text, mask(text))
    if holds(text, "[["):
        text = rewrite(_WIKI_LINK, _wiki_link, text, mask(text))
    if "$" in text and "$$\n" in text:  # fenced, so that a line that starts with "-" or "=" stays in its formula
        text = rewrite(_DISPLAY_FORMULA, _math_fence, text, mask_blocks(text))
    return text, unknown


def unclosed_comment(text: str) -> int | None:
    """Where a comment starts that hides the rest of the page."""
    if "<" not in text or text.rfind("<!--") <= (closed := text.rfind("-->")):
        return None
    found = _COMMENT_START.search(mask(text), max(0, closed))
    return found.start() if found else None


def commonmark(source: str) -> str:
    """Prepared source as HTML, not yet sanitized."""
    if may_have_containers(source):
        source = quote_containers(source)
        check_source(source)
    if "{" in source and _BLOCK_ATTRIBUTES.search(source):
        source = rewrite(_BLOCK_ATTRIBUTES, lambda _, line: line.partition("{")[0], source, mask(source))
    html = parse(source)
    check_html(html)
    return mend_unclosed_tags(html) if "<" in source else html


def parse(source: str) -> str:
    return _PARSER.html(source)


def mend_unclosed_tags(html: str) -> str:
    """Keeps an open tag from swallowing the page: a heading ends with its line, and "add a <script> tag" is text."""
    html = _UNCLOSED_HEADING.sub(r"\g<0></\1>", html)
    last_end = {found[2].lower(): found.start() for found in _SWALLOWING.finditer(html) if found[1]}
    return _SWALLOWING.sub(
        lambda found: found[0] if found.start() <= last_end.get(found[2].lower(), -1) else "&lt;" + found[0][1:], html
    )


def _dollars(found: re.Match[str], source: str) -> str:
    tex = source[2:-2]
    if not _LOOKS_LIKE_TEX.search(tex):  # brackets that are merely escaped
        return source
    return f"${tex.strip()}$" if found[1] else f"$${tex}$$"


def _math_fence(found: re.Match[str], _: str) -> str:
    return f"{found[1]}```math\n{found[2]}{found[1]}```"


def _wiki_link(found: re.Match[str], source: str) -> str:
    """An ordinary link or image whose target is "[[Name]]", percent-encoded."""
    name = found[2].rstrip("\\").strip()  # the bar is escaped inside a table
    if not name:
        return source
    label = source[:-2].partition("|")[2].strip()
    target = quote(f"[[{name}]]", safe="")
    if found[1] and _PICTURE.search(name):
        is_size = label.replace("x", "").isdigit()
        return f"![{'' if is_size else label}]({target})"
    return f'<a href="{target}">{label or escape(name.lstrip("#").replace("#", " › "))}</a>'
