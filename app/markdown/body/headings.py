"""Gives every heading an id, and takes out the one that the page's title replaces."""

import re
from collections import Counter

from ...model.plaintext import clean_line
from ..dialect import HEADING_ATTRIBUTES
from .anchors import anchor, mkdocs_anchor
from .document import Element, new, remove
from .records import Heading

_ID = re.compile(r"""[{:\s](?:#|id=["']?)([^\s{}"']+)""")


def shape_headings(
    body: Element, title: str, ids: set[str], *, has_opening: bool, mkdocs_ids: bool
) -> tuple[str, tuple[Heading, ...]]:
    """The title's id and the remaining headings. `ids` holds those in use, and gains the new ones."""
    elements = list(body.iter("h1", "h2", "h3", "h4", "h5", "h6"))
    texts = [_read(element, ids) for element in elements]
    title_id = ""
    headings = []
    repeats: Counter[str] = Counter()
    unnamed = []
    for element, text in zip(elements, texts, strict=True):
        name = element.get("id")
        if not name:
            name = stem = anchor(text)
            while name in ids:
                repeats[stem] += 1
                name = f"{stem}-{repeats[stem]}"
            ids.add(name)
            element.set("id", name)
            unnamed.append((element, text))
        opens = has_opening and element is elements[0] and not _holds_blocks(element)
        if opens and (element.tag == "h1" or _same(text, title)):
            title_id = name
            continue
        if element.tag == "h1":
            element.tag = "h2"
        if text:
            headings.append(Heading(int(str(element.tag)[1]), name, text))
    if mkdocs_ids:
        _add_mkdocs_ids(unnamed, ids)
    if title_id:
        _remove_title(elements[0])
    return title_id, tuple(headings)


def _read(heading: Element, ids: set[str]) -> str:
    """A heading's text, once a closing {#id} has become its id."""
    last = heading[-1] if len(heading) else None
    ending = (heading.text if last is None else last.tail) or ""
    if "{" in ending and (found := HEADING_ATTRIBUTES.search(ending)):
        rest = ending[: found.start()].rstrip()
        if last is None:
            heading.text = rest
        else:
            last.tail = rest
        if (named := _ID.search(found[0])) and named[1] not in ids:
            heading.set("id", named[1])
            ids.add(named[1])
    if last is None:
        return clean_line(heading.text or "")
    return clean_line("".join(heading.xpath(".//text()[not(ancestor::sup[@class='footnote-ref'])]")))


def _same(text: str, title: str) -> bool:
    return text.casefold() == clean_line(title).casefold()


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


def _remove_title(heading: Element) -> None:
    """What a plain title cannot carry stays behind: pictures, footnote marks and the targets of links."""
    for kept in heading.xpath(".//img | .//*[@id or @name]") if len(heading) else ():
        remove(kept)
        heading.addprevious(kept)
    remove(heading)
