"""Finds the owner's pages that have a place for the map."""

from collections.abc import Callable, Iterable
from itertools import chain

from msgspec import Struct
from turbohtml import Comment, Document, Element, ProcessingInstruction

from ...model.problems import Failure, error
from ..html.links import stem_of
from ..html.metadata import Head
from ..html.page import language_of
from ..html.parser import DEEPEST, parse

MARKER = "[twinmap]"


def place_for_map(tree: Document) -> Element | None:
    marked = (node for node in shown(tree, "p") if node.text.strip() == MARKER)
    return next(chain(shown(tree, "#twinmap"), marked), None)


def shown(top: Document | Element, selector: str) -> list[Element]:
    """The matches outside templates."""
    return top.select(f":is({selector}):not(template *)")


def why_not_kept(tree: Document) -> str:
    """What in a page would be garbled when it is written again."""
    for node in tree.descendants:
        if isinstance(node, ProcessingInstruction) or (isinstance(node, Comment) and node.data.startswith("?=")):
            return "it holds <? code ?> for a server"
        if isinstance(node, Element) and len(list(node.ancestors)) >= DEEPEST:
            return f"its tags nest more than {DEEPEST - 2} deep, or are never closed"
    return ""


class Host(Struct, frozen=True):
    html: bytes
    language: str  # as declared
    noindex: bool


def is_at_map(file: str, map_path: str) -> bool:
    """It may be map/, map.html, ru/map/ or map/ru/."""
    stem = stem_of(file)
    return "?" not in file and map_path.strip("/") in (stem, stem.partition("/")[2], stem.rpartition("/")[0])


def find_host_pages(files: Iterable[str], read: Callable[[str], bytes]) -> dict[str, Host]:
    """Among pages that are at the map. Raises Failure for one that could not be written back whole."""
    found = {}
    for file in files:
        try:
            data = read(file)
        except Failure:  # the scan has reported it
            continue
        tree = parse(data)
        place = place_for_map(tree)
        # A further map page is a copy of the owner's, and must not become the model for the others.
        if place and "data-copy" not in place.attrs and place.tag not in ("h1", "h2", "h3"):
            if why := why_not_kept(tree):
                hint = "mend it, or remove it so that the map stands alone"
                raise Failure(error("host-page", file, f"the map cannot be put into this page: {why}", hint))
            found[file] = Host(data, language_of(tree), "noindex" in Head(tree).robots_rules)
    return found
