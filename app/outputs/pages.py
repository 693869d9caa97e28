"""Adds the outputs of the pages themselves, and of the files that they link to, to those of the maps."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, filterfalse
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..disk.read import read_bytes
from ..disk.state import fingerprint
from ..model.problems import Failure
from ..model.settings import Origin
from ..model.site import Page, Site
from ..model.visibility import Visibility
from ..render.page.html import content_page, not_found_page, redirect_page
from ..render.page.inputs import PageInputs
from ..render.theme import Theme
from ..workers import batches
from .maps import MapOutputs
from .not_found import NOT_FOUND, not_found_source, not_found_urls
from .output import ASSET_TYPES, HTML, File, Output, Rendered, made

if TYPE_CHECKING:
    from ..render.page.text import ReadSource, Text
    from ..sources.markdown.drafts import Drafts
    from ..tree.links import Links

REDIRECT = Visibility.REDIRECT
WHERE = attrgetter("url", "key", "language", "visibility", "record.path")


class Outputs(MapOutputs):
    def __init__(
        self,
        site: Site,
        theme: Theme | None = None,
        read_source: "ReadSource | None" = None,
        drafts: "Drafts | None" = None,
    ) -> None:
        super().__init__(site, theme)
        self.read_source, self.drafts = read_source, drafts
        self._sources: dict[Page, bytes] = {}
        self._texts: dict[str, Text | None] = {}
        self._page_inputs: dict[str, PageInputs] = {}

    def __reduce__(self) -> tuple[type["Outputs"], tuple[Site, Theme]]:
        return Outputs, (self.site, self.theme)

    def relabelled(self, site: Site) -> "Outputs":
        """The outputs of the same Site with new labels, in which links lead where they did."""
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

    @cached_property
    def addresses(self) -> int:
        """A fingerprint of all that decides where a link leads."""
        site = self.site
        if site.options.maps_only:
            return 0
        pages = batches([*site.pages.values(), *site.unserved.values()], 5000)
        return fingerprint(
            [fingerprint(*map(WHERE, few)) for few in pages], site.files, site.static, site.redirects, list(site.homes)
        )

    def page_urls(self) -> Iterator[str]:
        site = self.site
        pages = (url for url, page in site.pages.items() if self.is_rendered(page))
        yield from filterfalse(self.not_found_urls.__contains__, chain(pages, site.redirects, site.files, site.static))
        yield from self.not_found_urls

    def get(self, url: str) -> Output | File | None:
        is_ours = url in self.site.redirects or not self.site.options.maps_only
        return self.map_output(url) or (self.page_output(url) if is_ours else None)

    def page_output(self, url: str) -> Output | File | None:
        site = self.site
        if address := site.redirects.get(url):
            frame = self.frame(site.settings.languages[0])
            return Output(
                HTML, lambda: Rendered(redirect_page(frame, address)), lambda: (address, frame.inputs), address
            )
        if path := site.static.get(url):
            return File(path)
        if url in self.not_found_urls:
            return Output(HTML, partial(self.render_not_found, url))
        if (page := site.pages.get(url)) and self.is_rendered(page):
            return Output(HTML, partial(self.render_page, page), partial(self.page_inputs, page))
        if path := site.files.get(url):
            from ..markdown.inert import ENDINGS, inert

            if path.lower().endswith(ENDINGS):
                media_type = ASSET_TYPES["svg"] if path.lower().endswith(".svg") else "application/xml"
                return made(media_type, lambda: inert(read_bytes(site.settings.origin.root, path), path))
            return File(path)
        return None

    @staticmethod
    def is_rendered(page: Page) -> bool:
        return page.is_ours and page.visibility is not REDIRECT

    @cached_property
    def source_of(self) -> "ReadSource":
        from ..sources.markdown.read import read_source

        return self.read_source or partial(read_source, self.site.settings.origin.root)

    @cached_property
    def render_text(self) -> "Callable[..., Text]":
        from ..render.page.text import render_text  # with the parsers, which the maps alone may never need

        return partial(render_text, self.links)

    def text(self, page: Page, *, thorough: bool = False) -> "Text | None":
        if page.is_generated:
            return None
        data = self._sources.pop(page, None) or self.source_of(page.record)
        return self.render_text(page, data, self.frame(page.language).language.gettext, self.drafts, thorough=thorough)

    def read_ahead(self, urls: Iterable[str]) -> None:
        """Render the text of pages that are about to be asked for. A fault is left for then."""
        found = filter(None, map(self.site.pages.get, urls))
        pages = [page for page in found if page.record.has_body and self.is_rendered(page)]
        with suppress(Failure):
            self._sources = {page: self.source_of(page.record) for page in pages}
            self._texts = {page.url: self.text(page) for page in pages}

    def page_inputs(self, page: Page) -> object:
        return self.inputs_by_language(page.language).of(page)

    def inputs_by_language(self, language: str) -> PageInputs:
        if language not in self._page_inputs:
            layout = partial(self.layout, language)
            self._page_inputs[language] = PageInputs(self.site, self.frame(language), self.sitemaps, layout)
        return self._page_inputs[language]

    def render_page(self, page: Page) -> Rendered:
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
        page, frame = self.page_shown_at(url), self.frame(self.not_found_urls[url])
        text = self.text(page) if page else None
        others = [other for other in self.not_found_urls if other not in (url, NOT_FOUND)]
        return Rendered(not_found_page(frame, page, text.body if text else None, others))

    @cached_property
    def links(self) -> "Links":
        from ..tree.links import Links

        return Links(self.site)
