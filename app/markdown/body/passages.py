"""Gives the words that a visitor sees of a page, in a passage for each heading."""

from ...model.records import Passage
from ..elements import HEADINGS, OUR_WORDS, Element, classes, remove
from ..spelling import spell
from ..unseen import seen_part_of
from .shape import Shaped

INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font", "i", "ins", "kbd",
    "mark", "q", "ruby", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
WORDLESS = frozenset({
    "audio", "canvas", "del", "iframe", "noscript", "object", "rp", "rt", "rtc", "s", "script", "select", "strike",
    "style", "svg", "textarea", "video",
})  # fmt: skip
ADDED = frozenset(("left-out", "footnote-ref", "footnote-back"))  # the classes of what the author did not write
BREAK = "\0"  # which no parser leaves in a text


def passages_of(shaped: Shaped) -> list[Passage]:
    """Call this before the draft is made, which uses up the tree."""
    document, parts, ids = shaped.document, list[str](), list[str]()

    def gather(element: Element) -> None:
        parts.append(element.text or "")
        for child in element:
            tag = child.tag
            if tag in WORDLESS or (child.keys() and is_added(child)):
                pass
            elif tag in INLINE:
                gather(child)
            elif tag == "math":
                parts.append(f" {spell(child)} " if child.get("display") == "block" else spell(child))
            elif tag in HEADINGS:
                ids.append(child.get("id", ""))
                parts.append(BREAK)
            else:
                parts.append(" ")
                gather(child)
                parts.append(" ")
            parts.append(child.tail or "")

    gather(without_hidden(shaped.tree) if document.has_unseen and document.trust else shaped.tree)
    headings = {heading.id: heading.text for heading in shaped.headings}
    texts = (" ".join(text.split()) for text in "".join(parts).split(BREAK))
    return [
        Passage(name, headings[name], text) if name in headings else Passage("", "", text)
        for name, text in zip(["", *ids], texts, strict=True)
    ]


def without_hidden(body: Element) -> Element:
    """A copy, without the footnotes that only a hidden part calls."""
    seen = seen_part_of(body)
    calls = {f"#{link.get('id')}" for link in seen.iterfind(".//sup/a")}
    for note in seen.findall("section[@class='footnotes']/ol/li"):
        backs = [link.get("href") for link in note.iterfind(".//a[@class='footnote-back']")]
        if backs and calls.isdisjoint(backs):
            remove(note)
    return seen


def is_added(element: Element) -> bool:
    return element.get(OUR_WORDS) is not None or not ADDED.isdisjoint(classes(element))
