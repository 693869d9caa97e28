"""The outputs of both maps: map pages, assets, the search index, sitemaps and robots.txt."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec import json

from ..model.site import Site
from ..model.urls import feed_urls, map_root
from ..render.frame import Frame
from ..render.map import pages as map_pages
from ..render.map.layout import Layout, MapPage
from ..render.search.box import for_box
from ..render.search.index import SearchIndex
from ..render.sitemap.files import INDEX, Sitemaps
from ..render.sitemap.robots import robots_txt
from ..render.sitemap.xml import urlset_xml
from ..render.theme import Theme
from .output import ASSET_TYPES, HTML, TEXT, Output, compressed, made

if TYPE_CHECKING:
    from ..render.map.host_page import HostFrame


class MapOutputs:
    def __init__(self, site: Site, theme: Theme | None = None) -> None:
        self.site = site
        self.theme = theme or Theme(site.settings, in_theme=bool(site.options.host_pages))
        self.sitemaps = Sitemaps(site)
        self._frames: dict[str, Frame] = {}
        self._host_frames: dict[tuple[str, bool], HostFrame] = {}
        self._layouts: dict[str, Layout] = {}
        self._search_indexes: dict[str, SearchIndex] = {}

    def map_page_urls(self) -> Iterator[str]:
        yield from (self.site.settings.map.path + name for name in self.theme.assets)
        for language in self.site.homes:
            yield from self.layout(language).pages
        yield from (page.url for page in self.site.options.host_pages if not self.place_on_map(page.url))

    def title_search_urls(self) -> Iterator[str]:
        for language in self.site.homes:
            root = map_root(self.site.settings, language)
            yield from (root + name for name in self.search_index(language).title_files)

    def text_search_urls(self) -> Iterator[str]:
        for language in self.site.homes:
            root = map_root(self.site.settings, language)
            yield from (root + name for name in self.search_index(language).text_files)

    def crawler_urls(self) -> Iterator[str]:
        yield from (url for url in self.sitemaps.files if url != INDEX)
        if self.sitemaps.files and self.site.options.gzip_twin:
            yield f"{INDEX}.gz"
        yield from self.text_files
        if self.sitemaps.files:
            yield INDEX

    def map_output(self, url: str) -> Output | None:
        settings = self.site.settings
        if make := self.text_files.get(url):
            return made("application/atom+xml" if url.endswith(".xml") else TEXT, make)
        if url.startswith("/sitemap") and (sitemap := self.sitemap_output(url)):
            return sitemap
        for host in self.site.options.host_pages:
            if host.url == url and not self.place_on_map(url):  # such as /map.html, which shows the first map page
                layout = self.layout(host.language)
                return self.map_page_output(url, host.language, layout.pages[layout.root])
        if not url.startswith(settings.map.path):
            return None
        name = url[len(settings.map.path) :]
        if name in self.theme.assets:
            return made(ASSET_TYPES[name.rpartition(".")[2]], lambda: self.theme.assets[name])
        if url.endswith(".json"):
            return self.search_output(url)
        place = self.place_on_map(url)
        return self.map_page_output(url, *place) if place else None

    def search_output(self, url: str) -> Output | None:
        names = ((language, url.removeprefix(map_root(self.site.settings, language))) for language in self.site.homes)
        found = (self.search_index(language).files.get(name) for language, name in names if name.startswith("search"))
        file = next(filter(None, found), None)
        return made("application/json", lambda: json.encode(file.data()), file.inputs) if file else None

    def search_index(self, language: str) -> SearchIndex:
        if language not in self._search_indexes:
            self._search_indexes[language] = SearchIndex(self.site, language, for_box(self.frame(language)))
        return self._search_indexes[language]

    def place_on_map(self, url: str) -> tuple[str, MapPage] | None:
        """The map page at an address, with its language."""
        pages = ((language, self.layout(language).pages.get(url)) for language in self.site.homes)
        return next(((language, page) for language, page in pages if page), None)

    def map_page_output(self, url: str, language: str, page: MapPage) -> Output:
        layout, alternates = self.layout(language), () if page.parent else self.sitemaps.map_alternates(language)

        def render() -> bytes:
            parts = self.site, self.frame(language), layout, page, alternates, self.other_maps(language, page)
            host = self.host_frame(url, language)
            return map_pages.hosted_map_page(*parts, host) if host else map_pages.map_page(*parts)

        def inputs() -> object:
            frame = self.frame(language)
            return map_pages.map_inputs(layout, page), alternates, self.other_maps(language, page), frame.inputs

        return made(HTML, render, inputs)

    def other_maps(self, language: str, page: MapPage) -> dict[str, str]:
        """Where each other language's map shows the section of a map page."""
        base_path, others = self.site.settings.base_path, (code for code in self.site.homes if code != language)
        return {code: base_path + self.layout(code).link_to_nearest(page.trail) for code in others}

    def host_frame(self, url: str, language: str) -> "HostFrame | None":
        """From the owner's page at this address, else the one in this language, else any."""
        if not (pages := self.site.options.host_pages):
            return None
        from ..render.map.host_page import HostFrame

        page = max(pages, key=lambda page: (page.url == url, page.language == language))
        key = page.url, page.url != url
        if key not in self._host_frames:
            self._host_frames[key] = HostFrame(page, self.site.settings.base_path, is_copy=page.url != url)
        return self._host_frames[key]

    def sitemap_output(self, url: str) -> Output | None:
        base, style = self.site.settings.base_url, self.sitemaps.style
        entries = self.sitemaps.files.get(url)
        if url == f"{INDEX}.gz" and self.site.options.gzip_twin and (plain := self.sitemap_output(INDEX)):
            return made("application/gzip", lambda: compressed(plain.render().data))
        if entries is None:
            return made("application/xml", self.sitemaps.index) if url == INDEX and self.sitemaps.files else None
        if url.endswith(".gz"):
            return made("application/gzip", lambda: compressed(urlset_xml(base, entries, style)), lambda: entries)
        return made("application/xml", lambda: urlset_xml(base, entries, style), lambda: entries)

    @cached_property
    def text_files(self) -> dict[str, Callable[[], bytes]]:
        site, key = self.site, self.site.settings.indexnow.key
        makers: dict[str, Callable[[], bytes]] = {"/robots.txt": lambda: robots_txt(site, bool(self.sitemaps.files))}
        if site.settings.llms_txt:
            from ..render.sitemap.llms import llms_txt

            makers["/llms.txt"] = partial(llms_txt, site)
        if key:
            makers[f"/{key}.txt"] = key.encode
        for language, url in feed_urls(site.settings).items():
            if language in site.homes:
                makers[url] = partial(self.feed, language)
        return makers

    def feed(self, language: str) -> bytes:
        from ..render.sitemap.feed import feed_xml

        return feed_xml(self.site, language, self.frame(language).language.tag)

    def frame(self, language: str) -> Frame:
        if language not in self._frames:
            self._frames[language] = Frame(self.site, self.theme, language)
        return self._frames[language]

    def layout(self, language: str) -> Layout:
        if language not in self._layouts:
            settings = self.site.settings
            taken = {map_root(settings, code).lower() for code in settings.languages}
            if language == settings.languages[0]:  # its sections' pages share /map/ with the other languages' maps
                taken.update(
                    url.lower() for other in self.site.homes if other != language for url in self.layout(other).pages
                )
            home, url = self.site.homes[language], map_root(settings, language)
            self._layouts[language] = Layout(home, url, settings.map.links_per_page, taken)
        return self._layouts[language]
