"""Renders the map's pages."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ...model.site import Site
from ...model.urls import encode
from ..frame import Frame, Link
from ..sitemap.files import Alternates
from .layout import Layout, MapPage, anchor_of, route_to
from .lines import Line, all_titles
from .ranges import alone
from .rows import Row

if TYPE_CHECKING:
    from .host_page import HostFrame

MOST_JUMPS = 40


def map_page(site: Site, frame: Frame, layout: Layout, page: MapPage, alternates: Alternates) -> bytes:
    return frame.render("map.html", alternates=alternates, **map_context(site, frame, layout, page))


def map_fragment(site: Site, frame: Frame, layout: Layout, page: MapPage, **more: object) -> Markup:
    """A map page for another application's template. It brings its stylesheet, which styles nothing outside it."""
    return Markup(frame.render("fragment.html", **map_context(site, frame, layout, page), **more).decode())


def hosted_map_page(
    site: Site, frame: Frame, layout: Layout, page: MapPage, alternates: Alternates, host: "HostFrame"
) -> bytes:
    """A map page in the owner's own theme. The first keeps the title that the owner gave it."""
    content = map_fragment(site, frame, layout, page, in_theme=True, has_heading=host.has_heading)
    title = " · ".join(filter(None, (title_of(frame, page), site.title(frame.code))))
    canonical = site.settings.base_url + encode(page.url)
    return host.render(title if page.parent else host.title or title, canonical, alternates, content)


def map_context(site: Site, frame: Frame, layout: Layout, page: MapPage) -> dict[str, Any]:
    section, lines, title = page.trail[-1], frame.wording.lines(page.rows), title_of(frame, page)
    has_own = bool(lines) and lines[0].anchor == anchor_of(section) and not lines[0].count
    own, lines = (lines[0], lines[1:]) if has_own else (None, lines)
    part = frame.wording.span(page.part) if page.part else ""
    heading = section.title if page.trail[1:] else "" if part else title
    beside = [link_to(frame, other) if other else None for other in layout.beside(page)]
    trail = frame.trail(list(way_to(frame, page)), beside)
    return {
        "title": title,
        "heading": frame.language.with_rtl_mark(heading or part),
        "part": frame.language.with_rtl_mark(heading and part),
        "count": frame.wording.pages(page.size - bool(own and page.parent)),
        "description": section.description,
        "canonical": site.settings.base_url + encode(page.url),
        "versions": frame.versions(frame.maps),
        "crumbs": trail.crumbs,
        "crumbs_html": trail.html,
        "breadcrumb_data": frame.breadcrumb_data(trail, Link(title, frame.base_path + encode(page.url))),
        "beside": beside,
        "is_first": not page.parent,
        "own": own,
        "lines": lines,
        "jumps": jumps(lines),
        "search_href": frame.search_href,
    }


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
    return row_inputs(page.rows), [p and (p.url, p.part, p.size, [*map(alone, p.trail)]) for p in near]


def row_inputs(rows: Sequence[Row]) -> list[object]:
    return [
        row.pages[0]
        if row.state == "whole"
        else (
            row.state,
            row.size,
            row.link,
            all_titles(row),
            row.range or (alone(row.pages[0]), any(c.children for c in row.pages[0].children)),
            row_inputs(row.rows),
        )
        for row in rows
    ]
