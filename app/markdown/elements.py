"""Parses HTML into an lxml tree, and has the few edits to it that every step needs."""

import threading
from urllib.parse import unquote

from lxml import etree

from ..model.text.unseen import UNSEEN_TAGS, is_unseen
from .complexity import FEW_TAGS, MOST_NESTING, too_deep

Element = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
SAFE_TAGS = frozenset({
    *HEADINGS, "a", "abbr", "acronym", "area", "article", "aside", "audio", "b", "bdi", "bdo", "blockquote", "br",
    "caption", "center", "cite", "code", "col", "colgroup", "data", "dd", "del", "details", "dfn", "div", "dl", "dt",
    "em", "figcaption", "figure", "footer", "header", "hgroup", "hr", "i", "img", "input", "ins", "kbd", "label", "li",
    "map", "mark", "nav", "ol", "p", "picture", "pre", "q", "rp", "rt", "rtc", "ruby", "s", "samp", "section", "small",
    "source", "span", "strike", "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead",
    "time", "tr", "track", "tt", "u", "ul", "var", "video", "wbr",
})  # fmt: skip
HIDDEN_BY_SHEET = "data-twinmap-unseen"  # flags, while we work, what the page's own <style> hides
OUR_WORDS = "data-twinmap-words"  # flags, while we work, a title that we gave to a callout
_DEEPEST = 450  # the readers of a tree recurse
_TOO_DEEP = etree.XPath("/*" * _DEEPEST)
_local = threading.local()


def parse_html(html: str) -> Element:
    """The <body> that holds the HTML, without its comments."""
    if not hasattr(_local, "parser"):
        _local.parser = etree.HTMLParser(huge_tree=True, remove_comments=True, collect_ids=False, encoding="utf-8")
    parser: etree.HTMLParser = _local.parser
    root = etree.fromstring(f"<body>{html}".encode(), parser)
    if len(html) > _DEEPEST and parser.error_log.filter_from_fatals():  # libxml2 stops there, and keeps what it has
        raise too_deep(MOST_NESTING)
    return root[0]


def check_depth(body: Element, html: str) -> None:
    """HTML of too few tags for `check_html` may yet leave all of them open."""
    if len(html) > _DEEPEST * 3 and _DEEPEST < html.count("<") < FEW_TAGS and _TOO_DEEP(body):
        raise too_deep(MOST_NESTING)


def to_html(body: Element) -> str:
    return etree.tostring(body, method="html", encoding="unicode", with_tail=False)[6:-7].strip()


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def is_hidden(element: Element) -> bool:
    """Whether its author has hidden it, with all that it holds."""
    if not element.keys():
        return element.tag in UNSEEN_TAGS
    return is_unseen(str(element.tag), element.get) or element.get(HIDDEN_BY_SHEET) is not None


def footnote_calls(body: Element) -> list[tuple[Element, str]]:
    """Each <sup> that calls a footnote in either dialect, with that note's name."""
    return [
        (sup, unquote(sup[0].get("href", "")[1:]).casefold())
        for sup in body.iter("sup")
        if len(sup) and ("footnote-reference" in classes(sup) or "footnote-ref" in classes(sup[0]))
    ]


def new(tag: str, css: str = "", text: str | None = None) -> Element:
    element = etree.Element(tag, {"class": css} if css else {})
    element.text = text
    return element


def replace(old: Element, element: Element) -> None:
    """Puts `element` where `old` stood, keeping the text that followed."""
    element.tail, old.tail = old.tail, None
    parent = old.getparent()
    if parent is not None:
        parent.replace(old, element)


def remove(element: Element, text: str = "") -> None:
    """Takes an element out, leaving `text` and the text that followed."""
    parent, previous = element.getparent(), element.getprevious()
    if parent is None:
        return
    text += element.tail or ""
    if previous is not None:
        previous.tail = (previous.tail or "") + text
    else:
        parent.text = (parent.text or "") + text
    element.tail = None
    parent.remove(element)


def split_text(text: "etree._ElementUnicodeResult", first: str, rest: list[Element]) -> None:
    """Replaces a text that XPath found with `first`, and then elements that hold the rest of it in their tails."""
    owner = text.getparent()
    assert owner is not None
    if text.is_tail:
        owner.tail = first
        for element in rest:
            owner.addnext(element)
            owner = element
    else:
        owner.text = first
        owner[:0] = rest
