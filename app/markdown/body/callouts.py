"""Gives callouts and tabs one markup, whichever syntax and dialect they came from."""

import re
from collections.abc import Callable

from ..containers import KINDS
from ..elements import OUR_WORDS, Element, classes, new, remove, text_of

_MARKER = re.compile(r"\s*\[!([\w-]+)(?:\|[^\]\n]*)?\]([+-]?)[ \t]*")

Translate = Callable[[str], str]


def shape_callouts(body: Element, translate: Translate) -> None:
    for element in list(body.iter("blockquote", "div", "details")):
        names = classes(element)
        if element.tag == "blockquote":
            _from_quote(element, translate)
        elif "tabbed-set" in names:
            _from_tab_set(element)
        elif element.tag == "details" or "admonition" in names:
            _from_admonition(element, [name for name in names if name != "admonition"], translate)


def _marker(element: Element) -> re.Match[str] | None:
    return _MARKER.match(element.text or "") if element.tag == "p" else None


def _from_quote(quote: Element, translate: Translate) -> None:
    # Python-Markdown runs neighbouring quotes together, so a marker further down starts a callout of its own.
    box = quote
    for position, child in enumerate(list(quote)):
        marker = _marker(child)
        if marker and position:
            box.addnext(box := new("div"))
        if box is not quote:
            box.append(child)
        if marker:
            _shape(box, marker[1].lower(), _split_title(child, marker.end()), marker[2], translate)


def _split_title(paragraph: Element, start: int) -> Element:
    """Moves the rest of a paragraph's first line into an element of its own."""
    title = new("p")
    title.text, newline, rest = (paragraph.text or "")[start:].partition("\n")
    for child in list(paragraph):
        if newline:
            break
        title.append(child)
        child.tail, newline, rest = (child.tail or "").partition("\n")
        if child.tag == "br":
            remove(child)
    paragraph.text = rest
    if not rest.strip() and not len(paragraph):
        remove(paragraph)
    return title


def _from_admonition(box: Element, names: list[str], translate: Translate) -> None:
    first = box[0] if len(box) else None
    title = new("p")
    if first is not None and (first.tag == "summary" or "admonition-title" in classes(first)):
        title = first
        remove(title)
    is_folded = box.tag == "details"
    kind = next((name for name in names if name in KINDS), names[0] if names and not is_folded else "details")
    if kind in KINDS and not len(title) and title.text == kind.capitalize():  # the parser's own, in English
        title.text = None
    _shape(box, kind, title, ("+" if "open" in box.attrib else "-") if is_folded else "", translate)


def _shape(box: Element, kind: str, title: Element, fold: str, translate: Translate) -> None:
    style, label = KINDS.get(kind, ("note", ""))
    if not len(title) and not text_of(title).strip():
        title.text = translate(label) if label else kind.replace("-", " ").capitalize()
        title.set(OUR_WORDS, "")
    box.tag, title.tag = ("details", "summary") if fold else ("div", "p")
    box.set("class", "tab" if kind == "tab" else f"callout callout-{style}")
    title.set("class", "tab-title" if kind == "tab" else "callout-title")
    if fold == "+":
        box.set("open", "")
    title.tail, box.text = box.text, None
    box.insert(0, title)


def _from_tab_set(tabs: Element) -> None:
    for label in tabs.findall("label"):
        content = label.getnext()
        if content is not None:
            remove(label)
            label.attrib.clear()
            _shape(content, "tab", label, "", str)
    for button in tabs.findall("input"):
        remove(button)
    tabs.tag = "unwrapped"
