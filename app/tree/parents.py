"""Moves each page that names its parent below that page, whatever its address."""

from itertools import count

from msgspec.structs import replace

from ..model.dates import Instants
from ..model.site import Page, descend, heading
from .order import in_order
from .outline import with_children

DEEPEST = 64


def follow_parents(home: Page, instants: Instants) -> Page:
    """A page stays where it is if its parent is not on the map, or lies below it."""
    pages = list(descend([home]))
    by_url = {page.url.rstrip("/"): page for page in pages if page.url} | {page.url: page for page in pages if page.url}
    by_url.setdefault("/", home)
    above = {child: page for page in pages for child in page.children}
    moving = {page: to for page in pages[1:] if (to := by_url.get(page.record.placement.parent or "?"))}
    # All leave first, so that two pages may swap places.
    by_address = {page: above.pop(page) for page in moving}
    headings: dict[tuple[Page, float], Page] = {}
    keys = {page.key for page in pages if page.url}
    for page, parent in moving.items():
        if not can_hold(parent, page, above):
            above[page] = by_address[page] if can_hold(by_address[page], page, above) else home
            continue
        for group in page.record.placement.groups:
            if (parent, group.order) not in headings:
                keys.add(key := free_key(parent, group.title, keys))
                made = replace(heading(group.title, key, home.language, home.inherited), order=group.order)
                headings[parent, group.order], above[made] = made, parent
            parent = headings[parent, group.order]
        above[page] = parent
    below: dict[Page, list[Page]] = {}
    for page, parent in above.items():
        below.setdefault(parent, []).append(page)
    reordered = {above[page] for page in (*moving, *headings.values())}

    def rebuilt(page: Page) -> Page:
        if page not in below and not page.children:
            return page
        children = [child for child in map(rebuilt, below.get(page, ())) if child.size]
        if page in reordered:
            siblings = [(child.order, child.key, child) for child in children]
            children = list(in_order(siblings, page.inherited.in_textbook, instants))
        kind = "textbook" if page.record.placement.traits.textbook else page.kind
        return with_children(replace(page, kind="article" if page.url and not children else kind), children)

    return rebuilt(home)


def free_key(parent: Page, title: str, taken: set[str]) -> str:
    """From its names alone, so that a heading keeps its place on the map's addresses as the site grows."""
    stem = f"{parent.key.removesuffix('.html').rstrip('/')}/{title.lower().replace('/', ' ')[:40]}"
    keys = (f"{stem}-{number}/" if number > 1 else f"{stem}/" for number in count(1))
    return next(key for key in keys if key not in taken)


def can_hold(parent: Page, page: Page, above: dict[Page, Page]) -> bool:
    ancestor: Page | None = parent
    for _ in range(DEEPEST):
        if ancestor is None or ancestor is page:
            return ancestor is None
        ancestor = above.get(ancestor)
    return False
