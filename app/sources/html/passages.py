"""Gives the words that a visitor sees of a page's main text, in a passage for each heading."""

from collections.abc import Mapping

from turbohtml import Element, Text

from ...model.records import Passage
from .teasers import HEADINGS
from .text import id_of, words_of_heading
from .words import as_line, is_for_screen_readers, take_raw_text

BREAK = "\0"  # which no parser leaves in a text


def take_passages(main: Element, teasers: Mapping[Element, Element]) -> list[Passage]:
    """This takes the headings and the `teasers` of other pages out of the tree, so it comes last."""
    for part in [entry if main in entry.ancestors else link for link, entry in teasers.items()]:
        part.extract()
    # A manual of functions names each in a <dt>.
    headings = [node for node in main.select(f"{HEADINGS}, dt[id]") if not node.select_one(f"p, {HEADINGS}")]
    names = [(id_of(node), "" if is_for_screen_readers(node) else words_of_heading(node)) for node in headings]
    if headings and headings[0].tag == "h1":  # the page opens there anyway
        names[0] = "", names[0][1]
    for number, node in enumerate(headings):
        node.replace_with(Text(f"{BREAK}{number}{BREAK}"))
    first, *rest = take_raw_text(main).split(BREAK)
    passages = [Passage("", "", as_line(first))]
    for digits, text in zip(rest[::2], rest[1::2], strict=True):
        name, heading = names[int(digits)]
        passages.append(Passage(name, heading, as_line(text)))
    return passages
