"""Resolves the links in a page's text to addresses."""

from copy import copy
from functools import cached_property
from itertools import chain
from posixpath import basename, dirname, join, normpath
from unicodedata import normalize

from msgspec import Struct

from ..model.names import is_page
from ..model.site import Page, Site
from ..model.urls import encode, feed_urls, map_root
from ..model.visibility import Visibility
from .finder import Finder, is_wiki_link, link_path, urls_meant, wiki_key
from .held_back import HeldBack


class Target(Struct, frozen=True):
    url: str
    page: Page | None = None  # which may be one that is not served

    @property
    def is_live(self) -> bool:
        return self.page is None or self.page.visibility.served


class Links:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.base_path = site.settings.base_path
        self.generated = {"/sitemap.xml", "/robots.txt", *(map_root(site.settings, code) for code in site.homes)}
        if site.settings.llms_txt:
            self.generated.add("/llms.txt")
        self.generated.update(url for code, url in feed_urls(site.settings).items() if code in site.homes)

    def relabelled(self, site: Site) -> "Links":
        """Keeps the tables that no title bears on. Their pages' labels may be old."""
        links = copy(self)
        links.site = site
        vars(links).pop("by_title", None)
        return links

    @cached_property
    def held_back(self) -> HeldBack:
        return HeldBack(self.site.settings, self.site.unserved.values())

    @cached_property
    def by_source(self) -> dict[str, Page]:
        pages = chain(self.site.pages.values(), self.site.unserved.values())
        return {page.record.path: page for page in pages if page.record.has_body}

    @cached_property
    def by_title(self) -> dict[tuple[str, str], Page]:
        return {(page.language, wiki_key(page.title)): page for page in reversed(list(self.site.pages.values()))}

    @cached_property
    def page_finder(self) -> Finder:
        return Finder(self.site.settings, self.by_source)

    @cached_property
    def served_finder(self) -> Finder:
        return Finder(self.site.settings, (path for path, page in self.by_source.items() if page.visibility.served))

    @cached_property
    def unserved_by_url(self) -> dict[str, Page]:
        return {page.url: page for page in self.site.unserved.values() if page.url}

    @cached_property
    def file_urls(self) -> dict[str, str]:
        return {path: url for url, path in self.site.files.items()}

    @cached_property
    def file_finder(self) -> Finder:
        return Finder(self.site.settings, self.file_urls)

    def target(self, source: Page, written: str) -> Target | None:
        is_wiki, path = is_wiki_link(written), link_path(written)
        if not path:
            return Target(source.url, source)
        as_file = written
        if not is_page(path):
            if self.site.files and (file := self.file_finder.find(source, written)):
                return Target(self.file_urls[file])
            if not is_wiki and (target := self.at_address(source, written)):
                return target
            if not is_wiki and path.endswith(".html"):
                as_file = encode(path.removesuffix(".html") + ".md")
        page = self.page_named(source, as_file)
        if is_wiki and not (page and page.visibility.served):
            titled = (self.by_title.get((code, wiki_key(path))) for code in (source.language, *self.site.homes))
            page = next(filter(None, titled), page)
        elif not page:
            if target := self.at_address(source, written):
                return target
            urls = (url + end for url in urls_meant(self.site.settings, source, written) for end in ("", "/"))
            page = next(filter(None, map(self.unserved_by_url.get, urls)), None)
        return Target(page.url, page) if page else None

    def page_named(self, source: Page, written: str) -> Page | None:
        """An unpublished page gives way to a published one that fits the link too, unless the link spells its name."""
        found = self.page_finder.find(source, written)
        if found is None:
            return None
        page = self.by_source[found]
        is_spelled = not is_wiki_link(written) and basename(link_path(written)) == normalize("NFC", basename(found))
        if page.visibility is Visibility.SPARE_INDEX or not (page.visibility.served or is_spelled):
            return self.by_source[self.served_finder.find(source, written) or found]
        return page

    def at_address(self, source: Page, written: str) -> Target | None:
        site = self.site
        for url in urls_meant(site.settings, source, written):
            for spelling in (url, f"{url}/", url.removesuffix("index.html")):
                if page := site.pages.get(spelling):
                    return Target(spelling, page)
                if any(spelling in table for table in (site.static, site.files, site.redirects, self.generated)):
                    return Target(spelling)
        return None

    def leaves_site(self, source: Page, written: str) -> bool:
        """Whether a relative link climbs out of the site's sub-folder, to something else on the same host."""
        path = link_path(written)
        is_relative = path.startswith("../") and not is_page(path) and not is_wiki_link(written)
        return bool(self.base_path) and is_relative and normpath(join(dirname(source.url)[1:], path)).startswith("..")

    def href(self, target: Target, written: str) -> str:
        """The address from the host's root, with the link's query. The caller adds the fragment."""
        query = "" if is_wiki_link(written) else "".join(written.partition("#")[0].partition("?")[1:])
        return self.base_path + encode(target.url) + query
