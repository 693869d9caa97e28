"""Gives every heading an id, and takes out the one that the page's title replaces."""

from collections import Counter

from lxml import etree
from msgspec import Struct

from .. import attributes
from ..anchors import anchor, mkdocs_anchor
from ..elements import HEADINGS, Element, new, remove, to_html
from ..opening import opening_heading
from ..source import Source
from ..spelling import plain_text
from ..unseen import lies_hidden, seen_part_of
from .records import Heading

_OWN_TEXT = etree.XPath(
    ".//text()[not(ancestor::sup[@class='footnote-ref'] or ancestor::*[@class='left-out'])]", smart_strings=False
)


class Outline(Struct, frozen=True):
    """A page's headings, read before its formulas are typeset."""

    elements: list[Element]
    texts: list[str]
    title: Element | None  # the opening heading, if it says what the page's title does


def read_headings(body: Element, source: Source, title: str, *, is_mkdocs: bool, has_unseen: bool) -> Outline:
    elements = [element for element in body.iter(*HEADINGS) if not (has_unseen and lies_hidden(element))]
    texts = [plain_text(element, source) for element in elements]
    for element, text in zip(elements[:2] if title else (), texts, strict=False):  # the first may be a masthead
        if (
            _is_title(text, title, loosely=is_mkdocs)
            and element is opening_heading(body)
            and not _holds_blocks(element)
        ):
            return Outline(elements, texts, element)
    return Outline(elements, texts, None)


def shape_headings(outline: Outline, ids: set[str], *, is_mkdocs: bool, has_attributes: bool) -> tuple[Heading, ...]:
    """The headings but for the title. `ids` holds those in use, and gains the new ones."""
    for element in outline.elements if has_attributes else ():
        _take_id(element, ids)
    headings = []
    repeats: dict[str, int] = {}
    unnamed = []
    for element, text in zip(outline.elements, outline.texts, strict=True):
        name = element.get("id")
        if not name:
            words = "".join(_OWN_TEXT(seen_part_of(element))) if len(element) else element.text or ""
            name = _take_free_id(anchor(words), ids, repeats)
            element.set("id", name)
            unnamed.append((element, words))
        if element is not outline.title:
            if element.tag == "h1":
                element.tag = "h2"
            if text:
                headings.append(Heading(int(str(element.tag)[1]), name, text))
    if is_mkdocs:
        _add_mkdocs_ids(unnamed, ids)
    return tuple(headings)


def _take_free_id(stem: str, ids: set[str], repeats: dict[str, int]) -> str:
    """`stem`, with a number if it is in use. `repeats` has the last number that each stem was given."""
    name = stem
    while name in ids:
        repeats[stem] = repeats.get(stem, 0) + 1
        name = f"{stem}-{repeats[stem]}"
    ids.add(name)
    return name


def _take_id(heading: Element, ids: set[str]) -> None:
    """A closing {#id} becomes the heading's id."""
    last = heading[-1] if len(heading) else None
    ending = (heading.text if last is None else last.tail) or ""
    if "{" in ending and (found := attributes.AT_END.search(ending)):
        rest = ending[: found.start()].rstrip()
        if last is None:
            heading.text = rest
        else:
            last.tail = rest
        if (name := dict(attributes.pairs(found[0])).get("id")) and name not in ids:
            heading.set("id", name)
            ids.add(name)


def _is_title(text: str, title: str, *, loosely: bool = False) -> bool:
    """Python-Markdown's extensions change punctuation, which the scan takes as typed."""
    if loosely:
        text, title = ("".join(filter(str.isalnum, words)) or words for words in (text, title))
    return text.casefold() == title.casefold()


def _holds_blocks(heading: Element) -> bool:
    """Broken HTML can put the rest of the page inside a heading."""
    return bool(len(heading) and heading.xpath(".//p | .//div"))


def _add_mkdocs_ids(headings: list[tuple[Element, str]], ids: set[str]) -> None:
    """Keeps links that were written for MkDocs working, by a second id wherever its own differs."""
    repeats: Counter[str] = Counter()
    for heading, text in headings:
        stem = mkdocs_anchor(text)
        count = repeats[stem] + (not stem)
        repeats[stem] += 1
        name = f"{stem}_{count}" if count else stem
        if name not in ids:
            ids.add(name)
            heading.append(alias := new("span"))
            alias.set("id", name)


def take_title(heading: Element) -> str:
    """Takes the heading out, and gives its HTML if it holds a formula, which a plain title can only spell.

    Pictures, the calls of footnotes and the targets of links stay behind.
    """
    for kept in heading.xpath(".//img | .//*[@id or @name]") if len(heading) else ():
        if lies_hidden(kept):
            kept.set("hidden", "")
        remove(kept)
        heading.addprevious(kept)
    remove(heading)
    if not len(heading) or heading.find(".//math") is None:
        return ""
    heading.tag = "body"
    heading.attrib.clear()
    return to_html(heading)
