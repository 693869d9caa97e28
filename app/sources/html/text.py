"""Reads a page's main text: its headings, its first prose and its images."""

from collections.abc import Container, Iterable
from itertools import filterfalse, islice, takewhile

from msgspec import Struct
from turbohtml import Element, Node
from xxhash import xxh3_64_intdigest

from .copies import description_as_shown, title_as_shown
from .prose import first_paragraphs
from .words import is_for_screen_readers, visible_text

MOST_HEADINGS = 100
LONGEST_HEADING = 120
MOST_IMAGES = 50
MOST_WRAPPERS = 4  # DocBook puts three boxes between a heading and its section


class MainText(Struct, frozen=True):
    titles: tuple[str, ...]  # as declared, but for what they garble of the text
    description: str  # likewise
    heading: str
    second_heading: str  # the next h1 or h2
    inner_headings: tuple[tuple[str, str], ...]
    paragraphs: tuple[str, ...]
    digest: int
    size: int  # in bytes, without white space
    images: list[str]  # as written


def take_main_text(main: Element, titles: tuple[str, ...], description: str, teasers: Container[Element]) -> MainText:
    """The frame is gone before this. It takes the dates out of the tree."""
    top = main.select_one("h1") or next(filterfalse(is_for_screen_readers, main.select("h2, div.title")), None)
    heading, paragraphs = words_of_top(top) if top else "", first_paragraphs(main, teasers)
    if top:
        titles = tuple([title and title_as_shown(title, top, heading) for title in titles])
    description = description and description_as_shown(description, main)
    # A page that shows its own lastmod would otherwise seem to change whenever that does.
    for node in main.select("time"):
        node.decompose()
    found = list(main.iter_elements(("h1", "h2", "h3", "h4", "img")))
    headings = [node for node in found if node.tag not in ("h1", "img")][:MOST_HEADINGS]
    images = [node.attr("src") or "" for node in found if node.tag == "img"][:MOST_IMAGES]
    letters = main.text.encode().translate(None, b" \t\r\n")
    second = next((words_of_heading(node) for node in found if node.tag in ("h1", "h2") and node != top), "")
    digest = xxh3_64_intdigest(letters)
    return MainText(titles, description, heading, second, linkable(headings), paragraphs, digest, len(letters), images)


def words_of_top(heading: Element) -> str:
    """A box of links that follows its words is a breadcrumb or a toolbar."""
    box = heading.select_one("div")
    own = words_of_heading(takewhile(box.__ne__, heading)) if box and box.select_one("a[href]") else ""
    return own or words_of_heading(heading)


def words_of_heading(heading: Iterable[Node]) -> str:
    return visible_text(heading)[:1000].strip("¶🔗 ").removesuffix(" #").removeprefix("# ")


def linkable(headings: list[Element]) -> tuple[tuple[str, str], ...]:
    """The text and id of each heading that a link can lead to."""
    named = [(node, name) for node in headings if (name := id_of(node)) and not is_for_screen_readers(node)]
    return tuple([(words, name) for node, name in named if (words := words_of_heading(node)[:LONGEST_HEADING])])


def id_of(heading: Element) -> str:
    """Its own, that of an anchor within it, or that of the section which it opens."""
    if own := heading.attr("id"):
        return own
    if inner := heading.select_one("[id], a[name]"):
        return inner.attr("id") or inner.attr("name") or ""
    for section in islice(heading.ancestors, MOST_WRAPPERS):
        if not isinstance(section, Element) or section.select_one("h1, h2, h3, h4, h5, h6") != heading:
            break
        if name := section.attr("id"):
            return name
    return ""
