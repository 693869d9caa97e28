"""Makes a safe lxml tree from a dialect's HTML, and has the few edits to it that every step needs."""

import re
import threading

import nh3
from lxml import etree

from ...model.plaintext import FORBIDDEN
from ..complexity import MOST_NESTING, check_html, too_deep
from ..dialect import mend_unclosed_tags

Element = etree._Element

_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"audio", "input", "label", "picture", "section", "source", "tfoot", "track", "video"},
    attributes={
        "*": {"id", "class", "title", "lang", "dir", "align"},
        "a": {"href", "name", "hreflang", "download"},
        "img": {"src", "srcset", "sizes", "alt", "width", "height", "loading"},
        "source": {"src", "srcset", "sizes", "type", "media"},
        "video": {"src", "poster", "controls", "loop", "muted", "playsinline", "width", "height"},
        "audio": {"src", "controls", "loop"},
        "track": {"src", "kind", "srclang", "label", "default"},
        "input": {"checked"},
        "details": {"open"},
        "ol": {"start", "reversed", "type"},
        "li": {"value"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan", "scope"},
        "time": {"datetime"},
    },
    tag_attribute_values={"input": {"type": {"checkbox"}}},
    link_rel=None,
)
_CELL_STYLE = re.compile(r'<(t[hd]) style="text-align: (\w+);?"')
_OTHER_SCHEME = re.compile(r'="(?!https?://)[^"/]*:')
_PAGE_TAG = re.compile(r"</?(?:html|head|body)\b[^<>]*>", re.IGNORECASE)
_NUMBERED = re.compile(r"&#(?:[xX]0*+([0-9a-fA-F]{1,4}+)(?![0-9a-fA-F])|0*+([0-9]{1,5}+)(?![0-9]));?")
_ENTITIES = re.compile(r"(?:&[^&<]*+){1,1000}+")
_local = threading.local()


def parse_html(html: str, trust: bool, has_raw_html: bool) -> Element:
    """The <body> that holds the HTML. CommonMark's own markup is safe but for the schemes of its addresses."""
    if "<table" in html:
        html = _CELL_STYLE.sub(r'<\1 class="align-\2"', html)
    html = _without_controls(html)  # first, since dropping one from a sanitized address could complete "javascript:"
    if trust:
        html = _PAGE_TAG.sub("", html)
    elif has_raw_html or "<input" in html or _OTHER_SCHEME.search(html):
        html = _sanitize(html)
    if not hasattr(_local, "parser"):
        _local.parser = etree.HTMLParser(huge_tree=True, remove_comments=True, collect_ids=False, encoding="utf-8")
    parser: etree.HTMLParser = _local.parser
    root = etree.fromstring(f"<body>{html}".encode(), parser)
    if parser.error_log.filter_from_fatals():  # libxml2 stops there, and keeps what it has
        raise too_deep(MOST_NESTING)
    return root[0]


def _sanitize(html: str) -> str:
    # nh3 copies a run of text at each entity in it. Comments, which it then drops, keep the runs short.
    if len(html) > 50_000:
        html = _ENTITIES.sub(lambda run: f"{run[0]}<!---->" if html.startswith("&", run.end()) else run[0], html)
    return _CLEANER.clean(html)


def _without_controls(html: str) -> str:
    if not html.replace("\n", "").isprintable() and FORBIDDEN.search(html):  # the first test is much the faster
        html = mend_unclosed_tags(FORBIDDEN.sub("", html))
        check_html(html)
    return _NUMBERED.sub(_allowed_entity, html) if "&" in html else html


def _allowed_entity(found: re.Match[str]) -> str:
    number = int(found[1], 16) if found[1] else int(found[2])
    is_windows_letter = 0x80 <= number <= 0x9F  # as HTML reads them
    return "\ufffd" if FORBIDDEN.match(chr(number)) and not is_windows_letter else found[0]


def to_html(body: Element) -> str:
    return etree.tostring(body, method="html", encoding="unicode", with_tail=False)[6:-7].strip()


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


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
