"""Numbers the chapters of textbooks."""

from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from ..model.site import Page

UNNUMBERED = "-"
"""A page's number from the outline until the numbering."""


def number_textbooks(page: Page) -> Page:
    if page.kind == "textbook":
        # Another program's pages show their own numbers, which ours would contradict.
        return replace(page, number="", children=chapters(page.children, "", count(1) if page.is_ours else None))
    if not page.children and not page.number:
        return page
    children = tuple(number_textbooks(c) if c.children or c.number else c for c in page.children)
    return replace(page, number="", children=children)


def chapters(pages: tuple[Page, ...], prefix: str, counter: Iterator[int] | None) -> tuple[Page, ...]:
    numbered = []
    for page in pages:
        number = page.number.strip(UNNUMBERED) if page.number or not counter else f"{prefix}{next(counter)}"
        below = page.children
        if below and number:
            below = chapters(below, f"{number}.", count(1))
        elif below:  # numbers run on through the parts of a book
            below = chapters(below, prefix, None if page.url else counter)
        numbered.append(replace(page, kind="chapter", number=number, children=below))
    return tuple(numbered)
