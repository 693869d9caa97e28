"""All that a page's bytes depend on, apart from what its text looks up. Far cheaper to find than the bytes."""

from collections.abc import Callable

from ...disk.state import fingerprint
from ...model.site import Page, Site
from ..frame import Frame
from ..map.layout import Layout
from ..map.pages import row_inputs
from ..map.ranges import alone
from ..sitemap.files import Sitemaps


class PageInputs:
    """For the pages of one language."""

    def __init__(self, site: Site, frame: Frame, sitemaps: Sitemaps, layout: Callable[[], Layout]) -> None:
        self.site, self.sitemaps, self.layout = site, sitemaps, layout
        self.frame = fingerprint(frame.inputs, frame.homes)
        self.has_own_templates = bool(frame.theme.paths)
        self.trails: dict[Page | None, int] = {}

    def of(self, page: Page) -> object:
        site, url = self.site, page.url
        parent = site.lineage.parent(page)
        if parent not in self.trails or parent is None:
            self.trails[parent] = fingerprint(self.frame, [link_inputs(above) for above in site.trail(page)])
        inputs: list[object] = [self.trails[parent], site.images.get(url), site.videos.get(url)]
        if page.children:
            inputs += (
                row_inputs(self.layout().contents(page)),
                page.size,
                any(child.children for child in page.children),
            )
        if page.kind in ("chapter", "textbook"):
            inputs += (other and link_inputs(other) for other in site.neighbours(page))
        if url in site.translations:
            inputs += [(other.language, other.href) for other in site.translations[url]], self.sitemaps.alternates(page)
        # The owner's template may show anything below the page.
        inputs.append(page if self.has_own_templates else alone(page))
        return inputs


def link_inputs(page: Page) -> tuple[str, str, str]:
    return page.title, page.href, page.number
