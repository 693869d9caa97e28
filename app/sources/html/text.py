"""Finds a page's main text among its theme, and reads its heading and its first paragraphs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...model.plaintext import SENTENCE_END, clean_line, shorten
from .menu import ancestors

MAIN = "main, [role=main]"
LIKE_MAIN = ("#content, #main, #main-content, .main-content, .content", "article")  # in the themes that have none
NOT_TEXT = "script, style, nav, footer, aside, svg"
NOT_TEXT_IN_BODY = f"{NOT_TEXT}, noscript, [role=navigation], [role=contentinfo], .footer, #footer"
INLINE = frozenset({
    "-text", "-comment", "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn",
    "em", "font", "i", "img", "ins", "kbd", "mark", "math", "q", "ruby", "s", "samp", "small", "span", "strong", "sub",
    "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
NOT_PROSE = frozenset({
    "address", "button", "caption", "dialog", "dt", "figcaption", "figure", "form", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "label", "pre", "select", "summary", "textarea", "th",
})  # fmt: skip
SET_APART = frozenset(("blockquote", "dd", "details", "li", "td"))
# Words in a class name that mark a part of the theme, a note, or the facts around an article.
NOT_PROSE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:admonition|alert|author|banner|breadcrumbs?|byline|callout|caption|caution|comments|cookies?|date"
    r"|deprecated|deprecation|footnotes?|menu|meta|navbar|navfooter|navheader|note|notice|pagination|share|signature"
    r"|sr-only|tagline|tags|tip|toc|toctree|versionadded|versionchanged|warning|post-info)(?:$|[\s_-])"
)
FIELD = re.compile(r"[^\s:]+(?: [^\s:]+){0,2} ?[:：] ?\S")  # "Source code: Lib/json"
STOPS = tuple(".!?…:。！？：؟।")
MOST_PARAGRAPHS = 4
MOST_HEADINGS = 100
LONGEST_HEADING = 120
MOST_BLOCKS = 150  # that are looked at in search of prose
MOST_AFTER_PROSE = 6
DEEPEST = 60
LONGEST = 320
ENOUGH = 50  # bytes that make a description by themselves


def main_of(tree: LexborHTMLParser) -> LexborNode:
    body = tree.body or tree.root
    assert body, "the parser always makes a root"
    main = body.css_first(MAIN) or next((found[0] for found in map(body.css, LIKE_MAIN) if len(found) == 1), body)
    heading = main.css_first("h1") if main is not body else None
    # Themes often put a menu inside <main>, beside an <article> with the page's own text.
    above = takewhile(lambda node: node.mem_id != main.mem_id, ancestors(heading)) if heading else ()
    return next((node for node in above if node.tag == "article" and len(main.css("article")) == 1), main)


def strip_theme(main: LexborNode) -> None:
    """Leave the text that is the page's own, so that a new menu or footer is no change to it."""
    for node in main.css(NOT_TEXT if main.tag in ("main", "article") else NOT_TEXT_IN_BODY):
        if node.mem_id != main.mem_id:
            node.decompose(recursive=False)


def heading_of(main: LexborNode) -> str:
    heading = main.css_first("h1") or main.css_first("h2")
    return words_of_heading(heading) if heading else ""


def words_of_heading(heading: LexborNode) -> str:
    return clean_line(heading.text()[:1000].replace("\u200b", "")).strip("¶#§🔗\uf0c1 ")


def inner_headings(main: LexborNode) -> tuple[tuple[str, str], ...]:
    """The text and id of each heading that a link can lead to."""
    found = ((heading, id_of_heading(heading)) for heading in main.css("h2, h3, h4")[:MOST_HEADINGS])
    return tuple((words_of_heading(heading)[:LONGEST_HEADING], name) for heading, name in found if name)


def id_of_heading(heading: LexborNode) -> str:
    """Its own, that of an anchor within it, or that of the section which it opens."""
    if own := heading.id:
        return own
    if inner := heading.css_first("[id], a[name]"):
        return inner.id or inner.attrs.get("name") or ""
    section = heading.parent
    opening = section.css_first("h1, h2, h3, h4") if section and section.id else None
    return section.id or "" if section and opening and opening.mem_id == heading.mem_id else ""


def first_paragraphs(main: LexborNode) -> tuple[str, ...]:
    """The first few that read as prose. Those in a list, a quote or a table come last, as they seldom introduce it."""
    running, apart = list[str](), list[str]()
    last, is_body = MOST_BLOCKS, main.tag == "body"
    for count, (text, linked, is_apart) in enumerate(blocks(main, False, 0)):
        if len(text) > 3 and linked <= 0.6 * len(text) and is_prose(text := clean_line(text[:2000]), linked, is_apart):
            (apart if is_apart else running).append(shorten(text, LONGEST))
            if not is_body:  # in a body, the first prose may still be the theme's
                last = min(last, count + (MOST_AFTER_PROSE if running else 4 * MOST_AFTER_PROSE))
        if len(running) == MOST_PARAGRAPHS or count == last:
            break
    return tuple([*running, *apart][:MOST_PARAGRAPHS])


def blocks(node: LexborNode, is_apart: bool, depth: int) -> Iterator[tuple[str, int, bool]]:
    """Each run of text between block elements, how many of its characters are links, and whether it is set apart."""
    parts: list[str] = []
    linked = 0
    for child in node.iter(include_text=True):
        tag = child.tag or "-comment"
        if tag in INLINE:
            text = " " if tag == "br" else "" if tag == "-comment" else child.text()
            parts.append(text)
            if tag == "a" and "href" in child.attrs:
                linked += len(text)
            continue
        if parts:
            if text := "".join(parts).strip():
                yield text, linked, is_apart
            parts, linked = [], 0
        if tag not in NOT_PROSE and depth < DEEPEST and not is_beside_the_text(child):
            yield from blocks(child, is_apart or tag in SET_APART, depth + 1)
    if text := "".join(parts).strip():
        yield text, linked, is_apart


def is_beside_the_text(node: LexborNode) -> bool:
    attributes = node.attributes
    if "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return True
    # A wrapper round the whole page may be called "has-menu" or "with-toc".
    return is_not_prose_class(attributes.get("class") or "") and not node.css_first("h1")


@lru_cache(maxsize=4096)
def is_not_prose_class(names: str) -> bool:
    return bool(NOT_PROSE_CLASS.search(names))


def is_prose(text: str, linked: int, is_apart: bool) -> bool:
    size = len(text.encode())
    if size < 12 or "©" in text[:12] or sum(map(str.isalpha, text[:60])) < 0.5 * len(text[:60]):
        return False
    if text.endswith((":", "：")):
        return size > ENOUGH
    if text.endswith(STOPS) or SENTENCE_END.search(text):
        return not (linked and len(text) < 80 and FIELD.match(text))
    # With no full stop it may be a subtitle, or only a label.
    has_words = text.count(" ") > 2 or not text.isascii()
    return not is_apart and size >= 24 and has_words and not FIELD.match(text)
