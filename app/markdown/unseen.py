"""Finds the parts of a body that its author has hidden, by HTML or by a list of attributes, and takes them out."""

import re
from collections.abc import Iterator
from copy import deepcopy
from urllib.parse import unquote

from .attributes import AT_START, hides
from .elements import (
    HEADINGS,
    HIDDEN_BY_SHEET,
    Element,
    footnote_calls,
    is_hidden,
    remove,
    split_text,
    text_of,
)
from .references import TARGETS, wiki_target
from .source import HIDES

_TEXT_WITH_BRACE = ".//text()[contains(., '{')][not(ancestor::code or ancestor::script or ancestor::style)]"
_ENDS_WITH_ITS_LIST = (*HEADINGS, "td", "th", "dt")
_INLINE = ("a", "img", "em", "strong", "code", "del", "span", "mark")
_NOTES = ".//div[@class='footnote-definition'] | .//div[@class='footnote']/ol/li"
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)").match


def remove_unseen(body: Element) -> None:
    """Takes out each hidden part, for every reader but an owner's own script."""
    _apply_attribute_lists(body)
    for part in _unseen_parts(body):
        remove(part)


def flag_unseen(body: Element) -> set[str]:
    """Leaves the hidden parts in, each flagged as browsers understand. Gives the addresses that only they hold."""
    _apply_attribute_lists(body)
    hidden, shown = set[str](), set[str]()
    for element in body.iter(*TARGETS):
        addresses = (element.get(name, "").strip() for name in TARGETS[str(element.tag)])
        (hidden if lies_hidden(element) else shown).update(map(wiki_target, addresses))
    return hidden - shown


def lies_hidden(element: Element) -> bool:
    return any(map(is_hidden, (element, *element.iterancestors())))


def seen_part_of(element: Element) -> Element:
    if any(map(is_hidden, element.iterdescendants())):
        for part in _unseen_parts(element := deepcopy(element)):
            remove(part)
    return element


def with_sheets_applied(html: str) -> str:
    """The HTML, with a flag on each element that the page's own <style> hides."""
    if "<style" not in html.lower():
        return html
    from turbohtml import parse

    from ..model.text.sheets import hidden_by_sheets

    tree = parse(f"<!doctype html><body>{html}")
    body = tree.select("body")[0]
    parts = hidden_by_sheets(tree, body)
    for part in parts:
        part.attrs[HIDDEN_BY_SHEET] = ""
    return body.inner_html if parts else html


def _unseen_parts(body: Element) -> list[Element]:
    """The hidden elements, and the footnotes that only they call."""
    parts = [element for element in body.iterdescendants() if is_hidden(element)]
    hidden, shown = set[str](), set[str]()
    for call, name in footnote_calls(body) if parts else ():
        (hidden if lies_hidden(call) else shown).add(name)
    notes = body.xpath(_NOTES) if (only_hidden := hidden - shown) else ()
    return [*parts, *(note for note in notes if unquote(note.get("id", "")).casefold() in only_hidden)]


def _apply_attribute_lists(body: Element) -> None:
    """Turns each list that hides something into that element's `hidden`."""
    markers = body.findall(f".//hr[@{HIDES}]")
    owners = [marker.getnext() if marker.get(HIDES) == "below" else marker.getprevious() for marker in markers]
    for marker in markers:
        remove(marker)
    owners += _owners_of_lists(body)
    for owner in owners:
        if owner is not None:
            owner.set("hidden", "")


def _owners_of_lists(body: Element) -> Iterator[Element | None]:
    """Takes the lists out of the text as it goes. One within a sentence belongs to nothing, and is text."""
    for text in body.xpath(_TEXT_WITH_BRACE):
        holder = text.getparent()
        block = holder.getparent() if text.is_tail else holder
        kept, done = [], 0
        for found in AT_START.finditer(text):
            if not hides(found[0]):
                continue
            before, ends_line = text[max(0, found.start() - 20) : found.start()], _LINE_END(text, found.end())
            follows_phrase = text.is_tail and holder.tag in _INLINE
            starts_line = before.rstrip(" \t").endswith("\n") or not (before.strip() or follows_phrase)
            if follows_phrase and not before:
                yield holder
            elif ends_line and block.tag in _ENDS_WITH_ITS_LIST and before.endswith(" "):
                yield block
            elif ends_line and (starts_line or found[0] != "{hidden}") and block is not body:  # that may be a word
                is_alone = block.tag == "p" and len(block) == 0 and text_of(block).strip() == found[0]
                yield from (block, block.getprevious()) if is_alone else (block,)
            else:
                continue
            kept.append(text[done : found.start()])
            done = found.end()
        if done:
            split_text(text, "".join(kept) + text[done:], [])
