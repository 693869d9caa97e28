"""Finds a page's main text among its theme, and reads its headings and images."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode
from xxhash import xxh3_64_intdigest

from ...model.plaintext import clean_line
from .elements import Elements
from .menu import ancestors
from .prose import first_paragraphs

MAIN = "main, [role=main]"
LIKE_MAIN = ("#content, #main, #main-content, .main-content, .content", "article")  # in the themes that have none
THEME_IN_BODY = "noscript, [role=navigation], [role=contentinfo], .footer, #footer"
MOST_HEADINGS = 100
LONGEST_HEADING = 120
MOST_IMAGES = 50


class MainText(Struct, frozen=True):
    heading: str
    inner_headings: tuple[tuple[str, str], ...]
    paragraphs: tuple[str, ...]
    digest: int
    size: int  # in bytes, without white space
    images: list[str]  # as written


def take_main_text(elements: Elements) -> MainText:
    """This strips the theme out of the tree, so it comes last."""
    main = main_of(elements.tree)
    strip_theme(main, elements)
    headings = [(node.tag, node, is_first) for node, is_first in within(main, elements.of["heading"])]
    top = next((node for wanted in ("h1", "h2") for tag, node, _ in headings if tag == wanted), None)
    heading, paragraphs = words_of_heading(top) if top else "", first_paragraphs(main)
    # A page that shows its own lastmod would otherwise seem to change whenever that does.
    for node in elements.of["time"]:
        node.decompose(recursive=False)
    letters = main.text_lexbor().encode().translate(None, b" \t\r\n")
    images = [node.attrs.get("src") or "" for node, _ in islice(within(main, elements.of["img"]), MOST_IMAGES)]
    inner = [(node, id_of_heading(node, is_first)) for tag, node, is_first in headings if tag != "h1"][:MOST_HEADINGS]
    linkable = tuple([(words_of_heading(node)[:LONGEST_HEADING], name) for node, name in inner if name])
    return MainText(heading, linkable, paragraphs, xxh3_64_intdigest(letters), len(letters), images)


def main_of(tree: LexborHTMLParser) -> LexborNode:
    body = tree.body or tree.root
    assert body, "the parser always makes a root"
    main = body.css_first(MAIN) or next((found[0] for found in map(body.css, LIKE_MAIN) if len(found) == 1), body)
    heading = main.css_first("h1") if main is not body else None
    # Themes often put a menu inside <main>, beside an <article> with the page's own text.
    above = takewhile(lambda node: node.mem_id != main.mem_id, ancestors(heading)) if heading else ()
    return next((node for node in above if node.tag == "article" and len(main.css("article")) == 1), main)


def strip_theme(main: LexborNode, elements: Elements) -> None:
    """Leave the text that is the page's own, so that a new menu or footer is no change to it."""
    theme = elements.of["theme"] + elements.of["script"]
    if main.tag not in ("main", "article"):
        theme += main.css(THEME_IN_BODY)
    for node in theme:
        if node.mem_id != main.mem_id:
            node.decompose(recursive=False)


def within(main: LexborNode, nodes: Iterable[LexborNode]) -> Iterator[tuple[LexborNode, bool]]:
    """Those that lie in the main text, each with whether it is the first of them within its parent."""
    top, passed = main.mem_id, set[int]()
    for node in nodes:
        above: LexborNode | None = node
        way = []
        while above and (at := above.mem_id) not in passed:
            way.append(at)
            if at == top:
                break
            above = above.parent
        if above:
            passed.update(way)
            yield node, len(way) > 1


def words_of_heading(heading: LexborNode) -> str:
    return clean_line(heading.text_lexbor()[:1000].replace("\u200b", "")).strip("¶#§🔗\uf0c1 ")


def id_of_heading(heading: LexborNode, is_first: bool) -> str:
    """Its own, that of an anchor within it, or that of the section which it opens."""
    for node in heading.traverse():
        if name := node.id or (node.tag == "a" and node.attrs.get("name")):
            return name
    return (is_first and heading.parent and heading.parent.id) or ""
