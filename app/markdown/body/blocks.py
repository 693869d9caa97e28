"""Small finishing steps for tables, task lists, paragraphs and gaps."""

from collections.abc import Callable

from lxml import etree

from .. import attributes
from ..elements import Element, new, remove, replace, split_text, text_of
from ..source import GAP

_TEXT_WITH_BRACE = etree.XPath(".//text()[contains(., '{')][parent::p or parent::li or parent::td or parent::dd]")
_TEXT_WITH_GAP = etree.XPath(f".//text()[contains(., '{GAP}')]")
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 37.8, "mm": 3.78, "pt": 4 / 3}


def wrap_tables(body: Element) -> None:
    for table in list(body.iter("table")):
        box = new("div", "table-scroll")
        box.set("tabindex", "0")  # so that a keyboard can scroll it
        replace(table, box)
        box.append(table)


def shape_tasks(body: Element, trust: bool, translate: Callable[[str], str]) -> None:
    for box in list(body.iter("input")):
        is_checkbox = box.get("type") == "checkbox"
        item = next(box.iterancestors("li"), None) if is_checkbox else None
        if item is None:
            if not trust:
                remove(box)
            continue
        is_done = "checked" in box.attrib
        box.attrib.clear()
        box.attrib.update(
            {"type": "checkbox", "disabled": "", "aria-label": translate("Done" if is_done else "Not done")}
        )
        if is_done:
            box.set("checked", "")
        item.set("class", "task")
        if (items := item.getparent()) is not None:
            items.set("class", "task-list")


def drop_contents_markers(body: Element) -> None:
    """The page has an outline of its own."""
    for paragraph in body.findall("p"):
        if not len(paragraph) and (paragraph.text or "").strip().upper() in ("[TOC]", "[[TOC]]"):
            remove(paragraph)


def take_attributes(body: Element) -> None:
    """Takes lists of attributes out of the text. That after an image or a link gives it a size or an id."""
    for element in body.iter("img", "a"):
        if found := attributes.AT_START.match(element.tail or ""):
            element.tail = found.string[found.end() :]
            for name, value in attributes.pairs(found[0]):
                if name == "id" or (name in ("width", "height") and element.tag == "img"):
                    element.set(name, value)
        if element.tag == "img":
            _size_in_pixels(element)
    for text in _TEXT_WITH_BRACE(body):
        first, *others = text.split("\n")
        kept = [line for line in others if not attributes.AT_START.fullmatch(line.strip())]
        if not text.is_tail and attributes.AT_START.fullmatch(first):
            first = ""
        if (rest := "\n".join([first, *kept])) != text:
            split_text(text, rest, [])
            holder = text.getparent()
            box = holder.getparent() if holder.tag == "td" else holder  # below a table, the list is read as a row
            if not text.is_tail and not len(holder) and not text_of(box).strip():
                remove(box)


def _size_in_pixels(image: Element) -> None:
    """HTML knows no inches, which Pandoc takes over from Word."""
    for name in ("width", "height"):
        number = image.get(name, "").rstrip("pxincmt")
        scale = _PIXELS.get(image.get(name, "")[len(number) :])
        if scale and number.isascii() and number.replace(".", "", 1).isdigit():
            image.set(name, str(round(min(float(number) * scale, 100_000))))


def show_gaps(body: Element, translate: Callable[[str], str]) -> None:
    """A quiet notice wherever something is left out, and one for several blocks in a row."""
    for paragraph in reversed([p for p in body.iter("p") if p.text == GAP and not len(p)]):
        above = paragraph.getprevious()
        if above is not None and above.text == GAP and not len(above):
            paragraph.tail = (paragraph.tail or "").strip()
            remove(paragraph)
    for text in _TEXT_WITH_GAP(body):
        first, *tails = text.split(GAP)
        words = translate("Not shown here")
        is_alone = not text.is_tail and text.strip() == GAP and text.getparent().tag in ("p", "code")
        notices = [new("span", "left-out", f"[{words}]" if is_alone else "[…]") for _ in tails]
        for notice, tail in zip(notices, tails, strict=True):
            notice.tail = tail
            notice.set("title", words)
        split_text(text, first, notices)
