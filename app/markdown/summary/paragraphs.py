"""Reads the paragraphs that may describe a page out of its parsed HTML."""

from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from ..elements import HEADINGS, Element, text_of
from ..opening import is_data
from ..source import GAP, Source
from ..spelling import plain_text
from .description import Paragraph

_SKIPPED = frozenset((*HEADINGS, "pre", "script", "style", "table", "dl", "nav", "figure", "svg"))
_ASIDES = frozenset(("blockquote", "ul", "ol", "details", "aside"))
_SET_APART = ("footnote", "admonition", "alert", "callout", "warning", "note", "banner")
_OUTSIDE_CODE = etree.XPath(".//text()[not(ancestor::code)]", smart_strings=False)
_OUTSIDE_LINKS = etree.XPath(".//text()[not(ancestor::a or ancestor::code)]", smart_strings=False)
_LONGEST = 4_000  # characters of one paragraph
_MOST_ITEMS = 40


def paragraphs(box: Element, source: Source, is_aside: bool = False) -> Iterator[Paragraph]:
    """Those outside callouts, tables and figures."""
    for element in box:
        tag = element.tag
        if tag == "p":
            if is_aside and (element.text or "").startswith("[!"):
                return
            size = len(element)
            whole = text_of(element) if size else element.text or ""
            if not is_data(whole) and not (size and element[0].get("class") == "captioned"):
                yield _paragraph(element if len(whole) <= _LONGEST else _start_of(whole), source, is_aside)
        elif tag not in _SKIPPED and len(element) and not (tag == "div" and _is_set_apart(element)):
            yield from paragraphs(element, source, is_aside or tag in _ASIDES)


def _is_set_apart(box: Element) -> bool:
    attributes = " ".join((*box.keys(), *box.values()))
    return any(word in attributes for word in _SET_APART)


def _start_of(text: str) -> Element:
    element = etree.Element("p")
    element.text = "".join(filter(str.isprintable, " ".join(text[:_LONGEST].split())))
    return element


def _paragraph(element: Element, source: Source, is_aside: bool) -> Paragraph:
    text = plain_text(element, source, is_prose=True)
    below = element.getnext()
    if below is not None and below.text == GAP:
        below = below.getnext()
    follows = "" if below is None else below.tag
    paragraph = Paragraph(text, None, None, is_aside, follows in HEADINGS, follows == "pre")
    if len(element):
        tags = [child.tag for child in element.iterdescendants()]
        opens_with_code = tags[0] == "code" and not element.text
        if "code" in tags and ("{" in text or "*" in text or text[:1] < "A"):
            paragraph.without_code = ("c" if opens_with_code else "") + "c".join(_OUTSIDE_CODE(element))
        if "a" in tags or opens_with_code:
            paragraph.without_links = "".join(_OUTSIDE_LINKS(element))
    if text.endswith((":", "：")):
        paragraph.ends_section = below is None or follows in HEADINGS
        if below is not None and follows in ("ul", "ol"):
            paragraph.items = [_first_line(item, source) for item in below[:_MOST_ITEMS]]
    return paragraph


def _first_line(item: Element, source: Source) -> str:
    item = deepcopy(item[0] if len(item) and item[0].tag == "p" else item)
    etree.strip_elements(item, "ul", "ol", "pre")
    return plain_text(item, source, is_prose=True)
