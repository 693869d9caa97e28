"""Renders the map's pages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from msgspec.structs import replace

from ...model.site import Page, Site
from ...model.urls import encode
from ..frame import Frame, Link
from ..sitemap.files import Alternates
from .layout import Layout, MapPage, anchor_of, route_to
from .lines import Line, all_titles, holdings
from .ranges import Part, alone, pages_below
from .rows import Row, links_in

if TYPE_CHECKING:
    from .host_page import HostFrame

MOST_JUMPS = 40
Maps = Mapping[str, str]  # where each language's map shows what a map page does


def map_page(site: Site, frame: Frame, layout: Layout, page: MapPage, alternates: Alternates, maps: Maps) -> bytes:
    return frame.render("map.html", alternates=alternates, **map_context(site, frame, layout, page, maps))


def map_fragment(site: Site, frame: Frame, layout: Layout, page: MapPage, maps: Maps, **more: object) -> Markup:
    """A map page for another application's template. It brings its stylesheet, which styles nothing outside it."""
    return Markup(frame.render("fragment.html", **map_context(site, frame, layout, page, maps), **more).decode())


def hosted_map_page(
    site: Site, frame: Frame, layout: Layout, page: MapPage, alternates: Alternates, maps: Maps, host: "HostFrame"
) -> bytes:
    """A map page in the owner's own theme. The first keeps the title that the owner gave it."""
    content = map_fragment(site, frame, layout, page, maps, in_theme=True, has_heading=host.has_heading)
    title = " · ".join(filter(None, (title_of(frame, page), site.title(frame.code))))
    canonical = site.settings.base_url + encode(page.url)
    return host.render(title if page.parent else host.title or title, canonical, alternates, content)


def map_context(site: Site, frame: Frame, layout: Layout, page: MapPage, maps: Maps) -> dict[str, Any]:
    section, title = page.trail[-1], title_of(frame, page)
    lines = frame.wording.lines(page.rows, layout.cap - links_in(page.rows))
    has_own = bool(lines) and lines[0].anchor == anchor_of(section) and not lines[0].count
    own, lines = (lines[0], lines[1:]) if has_own else (None, lines)
    if own and page.parent and not section.description:
        own = replace(own, description=holdings(section))
    shown, total = page.size - bool(own and page.parent), total_of(page)
    part = frame.wording.span(page.part) if page.part else ""
    heading = section.title if page.trail[1:] else frame.language.gettext("Site map")
    beside = [link_to(frame, other) if other else None for other in layout.beside(page)]
    trail, here = frame.trail(list(way_to(frame, page)), beside), Link(title, frame.base_path + encode(page.url))
    return {
        "title": title,
        "heading": frame.language.with_rtl_mark(heading),
        "part": frame.language.with_rtl_mark(part),
        "count": frame.wording.share(shown, total) if shown < total else frame.wording.pages(shown),
        "description": section.description,
        "canonical": site.settings.base_url + encode(page.url),
        "versions": frame.versions(maps),
        "crumbs": trail.crumbs,
        "crumbs_html": Markup(trail.html.decode()),
        "breadcrumb_data": Markup(frame.breadcrumb_data(trail, here).decode()),
        "beside": beside,
        "is_first": not page.parent,
        "own": own,
        "lines": lines,
        "jumps": jumps(lines),
        "search_href": frame.search_href,
    }


def total_of(page: MapPage) -> int:
    """The size of the section that a page shows a part of, or else 0."""
    section = page.trail[-1]
    return pages_below(section) if page.trail[1:] and (page.part or isinstance(section, Part)) else 0


def title_of(frame: Frame, page: MapPage) -> str:
    if not page.parent:
        return frame.language.gettext("Site map")
    part = frame.wording.span(page.part) if page.part else ""
    return f"{page.trail[-1].title}: {part}" if part and page.trail[1:] else part or page.trail[-1].title


def link_to(frame: Frame, page: MapPage) -> Link:
    """Named as briefly as it can be below its parent."""
    is_part = page.part and page.parent and len(page.parent.trail) == len(page.trail)
    title = frame.wording.span(page.part) if is_part else title_of(frame, page)
    return Link(title, frame.base_path + encode(page.url))


def way_to(frame: Frame, page: MapPage) -> Iterator[Link]:
    """The map pages above this one, and between them the sections that have no map page of their own."""
    if parent := page.parent:
        yield from way_to(frame, parent)
        yield link_to(frame, parent)
        yield from (Link(section.title, "") for section in page.trail[len(parent.trail) : -1])


def jumps(lines: Sequence[Line]) -> list[Line]:
    """The sections worth jumping to. Where none is open, the page is itself no more than a list of them."""
    sections = [line for line in lines if line.anchor and (line.count or line.number)]
    if len(sections) == 1:
        return jumps(sections[0].lines)
    return sections if len(sections) <= MOST_JUMPS and any(line.lines for line in sections) else []


def map_inputs(layout: Layout, page: MapPage) -> object:
    """All that a map page's bytes depend on, besides its frame. Far cheaper than rendering it."""
    near = (*route_to(page), *layout.beside(page))
    names = [p and (p.url, p.part, p.size, [*map(alone, p.trail)]) for p in near]
    return row_inputs(page.rows), names, total_of(page), page.parent and holdings(page.trail[-1])


def row_inputs(rows: Sequence[Row]) -> list[object]:
    return [
        row.pages[0]
        if row.state == "whole"
        else (
            row.state,
            row.size,
            row.link,
            all_titles(row),
            row.range or branch_inputs(row.pages[0]),
            row_inputs(row.rows),
        )
        for row in rows
    ]


def branch_inputs(page: Page) -> object:
    return alone(page), any(child.children for child in page.children), page.description or holdings(page)
