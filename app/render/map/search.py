"""Writes the index that the map's search box fetches."""

from collections.abc import Sequence

from msgspec import json

from ...model.site import Page
from .ranges import alone

SEARCH_INDEX = "search.json"
MOST_DESCRIBED = 2_000  # pages. On a larger site, descriptions would make the index slow to fetch


def search_index(home: Page, base_path: str) -> bytes:
    """Sections as [title, parent's position], and pages as [title, href, section's position, description]."""
    sections: list[tuple[str, int]] = []
    pages: list[tuple[str, str, int] | tuple[str, str, int, str]] = []
    is_small = home.size <= MOST_DESCRIBED

    def add(siblings: Sequence[Page], position: int) -> None:
        for page in siblings:
            if page.url:
                pages.append(
                    (page.title, page.href, position, page.description)
                    if is_small
                    else (page.title, page.href, position)
                )
            if page.children:
                sections.append((page.title, position))
                add(page.children, len(sections) - 1)

    add((alone(home), *home.children), -1)
    return json.encode({"base": base_path, "sections": sections, "pages": pages})
