"""Finds a page's main text among its theme, and reads its headings and images."""

from itertools import takewhile

from msgspec import Struct
from turbohtml import Document, Element
from xxhash import xxh3_64_intdigest

from ...model.plaintext import clean_line
from .menu import ancestors
from .prose import first_paragraphs

MAIN = "main, [role=main]"
LIKE_MAIN = ("#content, #main, #main-content, .main-content, .content", "article")  # in the themes that have none
THEME = ("script", "style", "nav", "footer", "aside", "svg")
THEME_IN_BODY = "noscript, [role=navigation], [role=contentinfo], .footer, #footer"
MOST_HEADINGS = 100
LONGEST_HEADING = 120
MOST_IMAGES = 50


class MainText(Struct, frozen=True):
    heading: str
    second_heading: str  # the next h1 or h2
    inner_headings: tuple[tuple[str, str], ...]
    paragraphs: tuple[str, ...]
    digest: int
    size: int  # in bytes, without white space
    images: list[str]  # as written


def take_main_text(tree: Document) -> MainText:
    """This strips the theme out of the tree, so it comes last."""
    main, times = main_of(tree), tree.select("time")
    strip_theme(main)
    top = main if main.tag in ("h1", "h2") else main.select_one("h1") or main.select_one("h2, div.title")
    heading, paragraphs = words_of_heading(top) if top else "", first_paragraphs(main)
    # A page that shows its own lastmod would otherwise seem to change whenever that does.
    for node in times:
        node.decompose()
    found = list(main.iter_elements(("h1", "h2", "h3", "h4", "img")))
    headings = [node for node in found if node.tag not in ("h1", "img")][:MOST_HEADINGS]
    images = [node.attr("src") or "" for node in found if node.tag == "img"][:MOST_IMAGES]
    letters = main.text.encode().translate(None, b" \t\r\n")
    second = next((words_of_heading(node) for node in found if node.tag in ("h1", "h2") and node != top), "")
    return MainText(heading, second, linkable(headings), paragraphs, xxh3_64_intdigest(letters), len(letters), images)


def main_of(tree: Document) -> Element:
    body = tree.select_one("body") or tree.root
    assert body, "the parser always makes a root"
    main = body.select_one(MAIN) or next((found[0] for found in map(tree.select, LIKE_MAIN) if len(found) == 1), body)
    heading = main.select_one("h1") if main != body else None
    # Themes often put a menu inside <main>, beside an <article> with the page's own text.
    above = takewhile(lambda node: node != main, ancestors(heading)) if heading else ()
    return next((node for node in above if node.tag == "article" and len(main.select("article")) == 1), main)


def strip_theme(main: Element) -> None:
    """Leave the text that is the page's own, so that a new menu or footer is no change to it."""
    for node in list(main.iter_elements(THEME)):
        node.decompose()
    if main.tag not in ("main", "article"):
        main.remove(THEME_IN_BODY)


def words_of_heading(heading: Element) -> str:
    return clean_line(heading.text[:1000].replace("\u200b", "")).strip("¶#§🔗\uf0c1 ")


def linkable(headings: list[Element]) -> tuple[tuple[str, str], ...]:
    """The text and id of each heading that a link can lead to."""
    return tuple([(words_of_heading(node)[:LONGEST_HEADING], name) for node in headings if (name := id_of(node))])


def id_of(heading: Element) -> str:
    """Its own, that of an anchor within it, or that of the section which it opens."""
    if own := heading.attr("id"):
        return own
    if inner := heading.select_one("[id], a[name]"):
        return inner.attr("id") or inner.attr("name") or ""
    section = heading.parent
    if isinstance(section, Element) and (name := section.attr("id")):
        return name if section.select_one("h1, h2, h3, h4") == heading else ""
    return ""
