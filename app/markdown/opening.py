"""Finds the heading that opens a page. The scan takes the title from it, and the page then shows it only once."""

import re
from collections.abc import Iterator

from .attributes import ATTRIBUTE_LIST
from .elements import HEADINGS, Element, is_hidden, text_of

# Syntax that shows no words: a link by a definition that is missing, attributes, the place for a list of contents.
_WORDLESS = re.compile(rf"\[[^\[\]]*+\]\[[^\[\]]*+\]|{ATTRIBUTE_LIST}|\[toc\]", re.IGNORECASE)
_PROPERTY = re.compile(r"\w[\w-]*+(?: [\w-]++){0,2}::?(?: |$)")
STOPS = tuple(".!?؟۔।։።…。！？")


def opening_heading(body: Element) -> Element | None:
    """The first heading, if nothing to read comes before it but properties and links, as badges are."""
    for part in _parts(body):
        if not isinstance(part, str):
            below = part.getnext()
            is_masthead = part.tag == "h1" and part.get("align") == "center" and not (part.tail or "").strip()
            return below if is_masthead and below is not None and below.tag in ("h1", "h2") else part
        if not part.isspace() and any(map(str.isalpha, _WORDLESS.sub("", part))):
            break
    return None


def _parts(element: Element) -> Iterator[Element | str]:
    """Headings, and the text between them."""
    if element.text:
        yield element.text
    for child in element:
        if is_hidden(child):
            pass
        elif child.tag in HEADINGS:
            yield child
        elif child.tag not in ("a", "script", "style", "svg") and not (child.tag == "p" and is_data(text_of(child))):
            yield from _parts(child)
        if child.tail:
            yield child.tail


def is_data(text: str) -> bool:
    """Whether each line is `key: value`, as Notion and Dataview write properties. "Note: it is hot." is a sentence."""
    if ":" not in text[:60]:
        return False
    lines = text.strip().split("\n")
    if not all(_PROPERTY.match(line.strip()) for line in lines):
        return False
    if len(lines) > 1:
        return not all(line.rstrip().endswith(STOPS) for line in lines)
    return not lines[0].endswith((*STOPS, ":")) and len(lines[0].partition(":")[2].split()) < 7
