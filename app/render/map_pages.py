"""Renders the map's pages, and the index that their search box fetches."""

from collections.abc import Sequence

from msgspec import json

from ..tree.site import Page, Site
from ..tree.urls import encode, map_root
from .frame import Frame, Link
from .layout import Layout, MapPage, route_to
from .ranges import alone
from .rows import Row
from .sitemaps import Alternates

SEARCH_INDEX = "search.json"


def map_page(site: Site, frame: Frame, layout: Layout, page: MapPage, alternates: Alternates) -> bytes:
    def link(to: MapPage | None) -> Link | None:
        return Link(title_of(frame, to), frame.base_path + encode(to.url)) if to else None

    language = page.trail[0].language
    return frame.render(
        "map.html",
        title=title_of(frame, page),
        description=page.trail[-1].description,
        canonical=site.settings.base_url + encode(page.url),
        alternates=alternates,
        versions={
            code: frame.base_path + encode(map_root(site.settings, code)) for code in site.homes if code != language
        },
        crumbs=[link(above) for above in route_to(page)[:-1]],
        beside=[link(other) for other in layout.beside(page)],
        lines=frame.wording.lines(page.rows),
        search_href=frame.base_path + encode(layout.root) + SEARCH_INDEX,
    )


def title_of(frame: Frame, page: MapPage) -> str:
    if not page.parent:
        return frame.language.gettext("Site map")
    part = " – ".join(map(frame.wording.name, page.part))
    return f"{page.trail[-1].title}: {part}" if part and page.trail[1:] else part or page.trail[-1].title


def map_inputs(layout: Layout, page: MapPage) -> object:
    """All that a map page's bytes depend on, besides the settings and the theme. Far cheaper than rendering it."""
    near = (*route_to(page), *layout.beside(page))
    return row_inputs(page.rows), [(p.url, p.part, p.size, [*map(alone, p.trail)]) for p in near if p]


def row_inputs(rows: Sequence[Row]) -> list[object]:
    return [
        row.pages[0]
        if row.state == "whole"
        else (
            row.state,
            row.size,
            row.link,
            row.range or (alone(row.pages[0]), any(c.children for c in row.pages[0].children)),
            row_inputs(row.rows),
        )
        for row in rows
    ]


def search_index(home: Page, base_path: str) -> bytes:
    """Sections as [title, parent's position], and pages as [title, href, section's position]."""
    sections: list[tuple[str, int]] = []
    pages: list[tuple[str, str, int]] = [(home.title, home.href, -1)] if home.url else []

    def add(section: Page, position: int) -> None:
        for page in section.children:
            if page.url:
                pages.append((page.title, page.href, position))
            if page.children:
                sections.append((page.title, position))
                add(page, len(sections) - 1)

    add(home, -1)
    return json.encode({"base": base_path, "sections": sections, "pages": pages})
