"""Finds the owner's pages that have a place for the map."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from turbohtml import Document, Element

from ...disk.read import read_bytes
from ...model.problems import Failure
from .links import stem_of
from .metadata import Head
from .parser import parse

MARKER = "[twinmap]"


def place_for_map(tree: Document) -> Element | None:
    marked = (node for node in tree.select("p") if node.text.strip() == MARKER)
    return tree.select_one("#twinmap") or next(marked, None)


def find_host_pages(
    folder: str, files: Iterable[str], map_path: str, is_ours: Callable[[str], bool]
) -> dict[str, tuple[bytes, bool]]:
    """Each one's HTML, and whether it is marked noindex. It may be map/, map.html, ru/map/ or map/ru/."""
    found, name = {}, map_path.strip("/")
    for file in files:
        stem = stem_of(file)
        if name in (stem, stem.partition("/")[2], stem.rpartition("/")[0]) and not is_ours(file):
            with suppress(Failure):  # the scan has reported it
                data = read_bytes(folder, file)
                tree = parse(data)
                place = place_for_map(tree)
                # A further map page is a copy of the owner's, and must not become the model for the others.
                if place and "data-copy" not in place.attrs and place.tag not in ("h1", "h2", "h3"):
                    found[file] = data, Head(tree).is_noindex
    return found


def swaps_pages_by_script(folder: str) -> bool:
    """Material for MkDocs can load any page that the sitemap lists into the open one, which fails for a map alone."""
    with suppress(OSError):
        return b'"navigation.instant"' in Path(folder, "index.html").read_bytes()
    return False
