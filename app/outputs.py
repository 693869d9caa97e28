"""The one lazy table from address to bytes, which serving, building and checking all read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, filterfalse
from typing import TYPE_CHECKING

from msgspec import Struct, json
from msgspec.structs import replace

from .disk.read import read_bytes
from .disk.state import fingerprint
from .model.lookups import Lookups
from .model.problems import Failure, Problem
from .model.settings import Origin
from .model.site import Page, Site
from .model.urls import map_root
from .model.visibility import Visibility
from .render.frame import Frame
from .render.map import pages as map_pages
from .render.map.layout import Layout, MapPage
from .render.page.inputs import PageInputs
from .render.search.gather import search_index
from .render.search.index import SearchIndex
from .render.sitemap.files import INDEX, Sitemaps
from .render.sitemap.robots import robots_txt
from .render.sitemap.xml import urlset_xml
from .render.theme import Theme
from .tree.not_found import NOT_FOUND, not_found_source, not_found_urls

if TYPE_CHECKING:
    from .render.map.host_page import HostFrame
    from .render.page.text import ReadSource, Text
    from .tree.links import Links

HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"
ASSET_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml"}


class Rendered(Struct, frozen=True):
    data: bytes
    problems: Sequence[Problem] = ()
    lookups: Lookups | None = None


class Output(Struct, frozen=True):
    media_type: str
    render: Callable[[], Rendered]  # raises Failure
    inputs: Callable[[], object] | None = (
        None  # with the lookups, all that the bytes depend on. Far cheaper than they are
    )
    redirect: str = ""  # a server answers with a redirect to this address instead


class File(Struct, frozen=True):
    """Published as it is, and perhaps too large to hold in memory."""

    path: str  # from the site's folder


def made(media_type: str, make: Callable[[], bytes], inputs: Callable[[], object] | None = None) -> Output:
    return Output(media_type, lambda: Rendered(make()), inputs)


class Outputs:
    def __init__(self, site: Site, theme: Theme | None = None, read_source: "ReadSource | None" = None) -> None:
        self.site = site
        self.theme = theme or Theme(site.settings, in_theme=bool(site.options.host_pages))
        self.read_source = read_source
        self.sitemaps = Sitemaps(site)
        self._frames: dict[str, Frame] = {}
        self._texts: dict[str, Text | None] = {}
        self._host_frames: dict[tuple[str, bool], HostFrame] = {}
        self._page_inputs: dict[str, PageInputs] = {}
        self._layouts: dict[str, Layout] = {}
        self._search_indexes: dict[str, SearchIndex] = {}

    def __reduce__(self) -> tuple[type["Outputs"], tuple[Site, Theme]]:
        return Outputs, (self.site, self.theme)

    def relabelled(self, site: Site) -> "Outputs":
        """For the same Site with new labels, in which links lead where they did."""
        outputs = Outputs(site, self.theme, self.read_source)
        outputs.links = self.links.relabelled(site)
        return outputs

    def fingerprint_of(self, output: Output | File | None) -> int:
        """Equal for equal bytes, so that a build or a server may keep what it has. 0 where only rendering can tell."""
        return fingerprint(self.shared_inputs, output.inputs()) if isinstance(output, Output) and output.inputs else 0

    @cached_property
    def shared_inputs(self) -> int:
        return fingerprint(
            replace(self.site.settings, origin=Origin()), self.theme.version, self.site.options.host_pages
        )

    def map_urls(self) -> Iterator[str]:
        """The addresses of both maps and of what they need, with the sitemap index last."""
        settings = self.site.settings
        yield from (settings.map.path + name for name in self.theme.assets)
        for language in self.site.homes:
            yield from self.layout(language).pages
            yield from (map_root(settings, language) + name for name in self.search_index(language).files)
        yield from (page.url for page in self.site.options.host_pages if not self.place_on_map(page.url))
        yield from (url for url in self.sitemaps.files if url != INDEX)
        if self.sitemaps.files and self.site.options.gzip_twin:
            yield f"{INDEX}.gz"
        yield from self.text_files
        if self.sitemaps.files:
            yield INDEX

    def page_urls(self) -> Iterator[str]:
        site = self.site
        pages = (url for url, page in site.pages.items() if self.is_rendered(page))
        yield from filterfalse(self.not_found_urls.__contains__, chain(pages, site.redirects, site.files, site.static))
        yield from self.not_found_urls

    def get(self, url: str) -> Output | File | None:
        return self.map_output(url) or (None if self.site.options.maps_only else self.page_output(url))

    def map_output(self, url: str) -> Output | None:
        settings = self.site.settings
        if make := self.text_files.get(url):
            return made(TEXT, make)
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
            self._search_indexes[language] = search_index(self.site, self.frame(language), self.read_source)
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
        from .render.map.host_page import HostFrame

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
            from .render.sitemap.llms import llms_txt

            makers["/llms.txt"] = partial(llms_txt, site)
        if key:
            makers[f"/{key}.txt"] = key.encode
        return makers

    def page_output(self, url: str) -> Output | File | None:
        from .render.page import html as pages

        site = self.site
        if address := site.redirects.get(url):
            frame = self.frame(site.settings.languages[0])
            return Output(
                HTML, lambda: Rendered(pages.redirect_page(frame, address)), lambda: (address, frame.inputs), address
            )
        if path := site.static.get(url):
            return File(path)
        if url in self.not_found_urls:
            return Output(HTML, partial(self.render_not_found, url))
        if (page := site.pages.get(url)) and self.is_rendered(page):
            return Output(HTML, partial(self.render_page, page), partial(self.page_inputs, page))
        if path := site.files.get(url):
            from .render.page.inert import ENDINGS, inert

            if path.lower().endswith(ENDINGS):
                media_type = ASSET_TYPES["svg"] if path.lower().endswith(".svg") else "application/xml"
                return made(media_type, lambda: inert(read_bytes(site.settings.origin.root, path), path))
            return File(path)
        return None

    @staticmethod
    def is_rendered(page: Page) -> bool:
        return page.is_ours and page.visibility is not Visibility.REDIRECT

    def text(self, page: Page, *, thorough: bool = False) -> "Text | None":
        from .render.page.text import render_text
        from .sources.markdown.read import read_source

        if page.is_generated:
            return None
        record = page.record
        data = self.read_source(record) if self.read_source else read_source(self.site.settings.origin.root, record)
        return render_text(self.links, page, data, self.frame(page.language).language.gettext, thorough=thorough)

    def read_ahead(self, urls: Iterable[str]) -> None:
        """Render the text of pages that are about to be asked for. A fault is left for then."""
        for url in urls:
            if (page := self.site.pages.get(url)) and self.is_rendered(page):
                with suppress(Failure):
                    self._texts[url] = self.text(page)

    def page_inputs(self, page: Page) -> object:
        return self.inputs_by_language(page.language).of(page)

    def inputs_by_language(self, language: str) -> PageInputs:
        if language not in self._page_inputs:
            layout = partial(self.layout, language)
            self._page_inputs[language] = PageInputs(self.site, self.frame(language), self.sitemaps, layout)
        return self._page_inputs[language]

    def render_page(self, page: Page) -> Rendered:
        from .render.page.html import content_page

        text = self._texts.pop(page.url, None) or self.text(page)
        layout = self.layout(page.language) if page.children else None
        data = content_page(
            self.site,
            self.frame(page.language),
            layout,
            page,
            self.inputs_by_language(page.language).others.of(page),
            text.body if text else None,
            self.sitemaps.alternates(page),
        )
        return Rendered(data, text.problems, text.lookups) if text else Rendered(data)

    @cached_property
    def not_found_urls(self) -> dict[str, str]:
        return not_found_urls(self.site)

    def page_shown_at(self, url: str) -> Page | None:
        """The page whose text is shown at an address."""
        language = self.not_found_urls.get(url)
        return not_found_source(self.site, language) if language else self.site.pages.get(url)

    def render_not_found(self, url: str) -> Rendered:
        from .render.page.html import not_found_page

        page, frame = self.page_shown_at(url), self.frame(self.not_found_urls[url])
        text = self.text(page) if page else None
        others = [other for other in self.not_found_urls if other not in (url, NOT_FOUND)]
        return Rendered(not_found_page(frame, page, text.body if text else None, others))

    @cached_property
    def links(self) -> "Links":
        from .tree.links import Links

        return Links(self.site)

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


def compressed(data: bytes) -> bytes:
    """gzip with no time and no operating system in its header, so that any machine gives the same bytes."""
    import zlib

    # On a large sitemap, level 3 takes less than half the time of level 6, for a sixth more bytes.
    packed = zlib.compress(data, 3 if len(data) > 250_000 else 6, wbits=31)
    return packed[:9] + b"\xff" + packed[10:]
