"""All that a page's bytes depend on, apart from what its text looks up. Far cheaper to find than the bytes."""

from collections.abc import Callable

from ...disk.state import fingerprint
from ...model.site import Page, Site
from ..frame import Frame
from ..map.layout import Layout
from ..map.pages import row_inputs
from ..map.ranges import alone
from ..sitemap.files import Sitemaps
from .others import OtherPages


class PageInputs:
    """Lists the inputs of each page of one language."""

    def __init__(self, site: Site, frame: Frame, sitemaps: Sitemaps, layout: Callable[[], Layout]) -> None:
        self.site, self.sitemaps, self.layout = site, sitemaps, layout
        self.frame = fingerprint(frame.inputs, frame.homes)
        self.has_own_templates = bool(frame.theme.paths)
        self.others = OtherPages(site, frame)
        self.shared: dict[object, int] = {}  # the fingerprint of what the last page shares with its siblings

    def of(self, page: Page) -> object:
        site, url = self.site, page.url
        others = self.others.of(page)
        if not (shared := self.shared.get(key := (others.way, others.contents))):
            self.shared = {key: (shared := fingerprint(self.frame, key))}
        inputs: list[object] = [shared, others.beside, others.versions, site.images.get(url), site.videos.get(url)]
        if page.children:
            inputs += (
                row_inputs(self.layout().contents(page)),
                page.size,
                any(child.children for child in page.children),
            )
        if url in site.translations:
            inputs.append(self.sitemaps.alternates(page))
        # The owner's template may show anything below the page.
        inputs.append(page if self.has_own_templates else alone(page))
        return inputs
