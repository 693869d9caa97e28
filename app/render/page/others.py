"""What a page shows of other pages, as plain data. A section's own listing is the layout's."""

from msgspec import Struct

from ...model.site import Page, Site
from ...model.urls import language_root
from ..frame import Frame, Link, Version
from .contents import BookContents, Contents


class Way(Struct, frozen=True, cache_hash=True):
    """The breadcrumbs, which siblings share."""

    links: tuple[Link, ...]


class Others(Struct, frozen=True, gc=False):
    way: Way
    beside: tuple[Link | None, Link | None]
    versions: list[Version]
    contents: Contents | None


class OtherPages:
    """Finds what the pages of one language show of others. What siblings share is found once."""

    def __init__(self, site: Site, frame: Frame) -> None:
        self.site, self.frame = site, frame
        self.ways: dict[Page | None, tuple[list[Page], Way]] = {}  # by parent, each with its trail
        self.last: tuple[Page, Others] | None = None  # a page's rendering and its inputs ask in turn
        self.books = BookContents(frame.base_path)

    def of(self, page: Page) -> Others:
        last = self.last
        if not last or last[0] is not page:
            last = self.last = page, self.find(page)
        return last[1]

    def find(self, page: Page) -> Others:
        site, frame = self.site, self.frame
        trail, way = self.way_to(page)
        before, after = site.neighbours(page)
        return Others(
            way,
            (link_to(frame, before) if before else None, link_to(frame, after) if after else None),
            frame.versions(self.nearest_versions([*trail, page])) if frame.choices else [],
            self.books.around(page, trail) if page.kind == "chapter" else None,
        )

    def way_to(self, page: Page) -> tuple[list[Page], Way]:
        site = self.site
        parent = site.lineage.parent(page) if page.visibility.on_map else parent_by_address(site, page)
        if parent not in self.ways:
            trail = [*self.way_to(parent)[0], parent] if parent else []
            links = [link_to(self.frame, section) for section in trail]
            if links:  # a home page's own title is often a slogan
                links[0] = Link(site.title(self.frame.code), links[0].href)
            self.ways[parent] = trail, Way(tuple(links))
        return self.ways[parent]

    def nearest_versions(self, path: list[Page]) -> dict[str, str]:
        """In each language the page itself, or else the nearest section above it, or else the home."""
        versions = (version for page in path for version in self.site.translations.get(page.url, ()))
        return self.frame.homes | {version.language: self.frame.base_path + version.href for version in versions}


def link_to(frame: Frame, page: Page) -> Link:
    return Link(page.title, page.href and frame.base_path + page.href, page.number)


def parent_by_address(site: Site, page: Page) -> Page | None:
    """A page that is off the map has no place in the tree, so its folders say what is above it."""
    root, folder = language_root(site.settings, page.language), page.key.removesuffix("index.html")
    while folder := folder.rstrip("/").rpartition("/")[0]:
        url = f"{root}{folder[1:]}/"
        above = site.pages.get(url) or site.pages.get(f"{url}index.html")
        if above and (above.visibility.on_map or (above.visibility.noindex and len(above.key) < len(page.key))):
            return above
    return next(iter(site.trail(page)), None)
