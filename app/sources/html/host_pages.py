"""Finds the owner's pages that have a place for the map."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path

from turbohtml import Comment, Document, Element, ProcessingInstruction

from ...disk.read import read_bytes
from ...model.problems import Failure, error
from .links import stem_of
from .metadata import Head
from .parser import DEEPEST, parse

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


def find_host_pages(
    folder: str, files: Iterable[str], map_path: str, is_ours: Callable[[str], bool]
) -> dict[str, tuple[bytes, bool]]:
    """Each one's HTML, and whether it is marked noindex. It may be map/, map.html, ru/map/ or map/ru/.

    Raises Failure for one that could not be written back whole.
    """
    found, name = {}, map_path.strip("/")
    for file in files:
        stem = stem_of(file)
        if name not in (stem, stem.partition("/")[2], stem.rpartition("/")[0]) or is_ours(file):
            continue
        try:
            data = read_bytes(folder, file)
        except Failure:  # the scan has reported it
            continue
        tree = parse(data)
        place = place_for_map(tree)
        # A further map page is a copy of the owner's, and must not become the model for the others.
        if place and "data-copy" not in place.attrs and place.tag not in ("h1", "h2", "h3"):
            if why := why_not_kept(tree):
                hint = "mend it, or remove it so that the map stands alone"
                raise Failure(error("host-page", file, f"the map cannot be put into this page: {why}", hint))
            found[file] = data, Head(tree).is_noindex
    return found


def swaps_pages_by_script(folder: str) -> bool:
    """Material for MkDocs can load any page that the sitemap lists into the open one, which fails for a map alone."""
    with suppress(OSError):
        return b'"navigation.instant"' in Path(folder, "index.html").read_bytes()
    return False
