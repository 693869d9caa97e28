"""Plans the sitemap files, so that an edit changes as few as can be, and writes them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from operator import attrgetter, not_

from xxhash import xxh3_64_intdigest

from ...model.dates import Instants
from ...model.problems import Failure, error
from ...model.protocol import MAX_BYTES, MAX_URLS, MAX_VIDEO_DESCRIPTION, MAX_VIDEO_TITLE
from ...model.records import PLAIN, Video
from ...model.settings import Settings
from ...model.site import Page, Site, descend
from ...model.text.plaintext import shorten
from ...model.urls import encode, map_root, slug
from ...tree.translations import hreflangs
from .xml import SitemapEntry, index_xml, most_bytes, urlset_xml

INDEX = "/sitemap.xml"
GROUPS = {"section": "sections", "textbook": "textbooks", "chapter": "textbooks", "article": "articles"}
HREF, LASTMOD = attrgetter("href"), attrgetter("lastmod")
Alternates = tuple[tuple[str, str], ...]


class Sitemaps:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.base = site.settings.base_url
        self.style = site.settings.base_path + encode(site.settings.map.path) + "sitemap.css"
        self.codes = hreflangs(site.settings) if site.translations or len(site.homes) > 1 else {}
        self._alternates: dict[str, Alternates] = {}

    @cached_property
    def files(self) -> dict[str, list[SitemapEntry]]:
        """The urlsets by address. Under split = "none", one that fits is the only file, and takes the index's place."""
        options = self.site.settings.sitemap
        files: dict[str, list[SitemapEntry]] = {}
        ending = ".xml.gz" if options.gzip else ".xml"
        for group, entries in sorted(self.groups().items()):
            for bits, part in self.split(entries):
                files[f"/sitemap-{group}-{bits}{ending}" if bits else f"/sitemap-{group}{ending}"] = part
        if len(files) > MAX_URLS:
            message = f"the sitemap index would list more than {MAX_URLS:,} files"
            raise Failure(error("settings", self.site.settings.origin.file, message, "raise urls_per_file"))
        return {INDEX: files.popitem()[1]} if options.split == "none" and len(files) == 1 else files

    def groups(self) -> dict[str, list[SitemapEntry]]:
        site, split = self.site, self.site.settings.sitemap.split
        groups: dict[str, list[SitemapEntry]] = {}
        for language, home in site.homes.items():
            rest = {"kind": "sections", "language": group_name(language)}.get(split, "pages")
            if (url := map_root(site.settings, language)) not in site.closed:
                groups.setdefault(rest, []).append(SitemapEntry(encode(url), alternates=self.map_alternates(language)))
            for top in (home, *home.children):
                own = group_name(top.key) if split == "section" and top.children and top is not home else rest
                lists = {kind: groups.setdefault(GROUPS[kind] if split == "kind" else own, []) for kind in GROUPS}
                for page in (home,) if top is home else descend([top]):
                    if page.visibility.in_sitemap:
                        lists[page.kind].append(self.entry(page))
        return {group: entries for group, entries in groups.items() if entries}

    def entry(self, page: Page) -> SitemapEntry:
        site, traits, above = self.site, page.record.placement.traits, page.inherited
        return SitemapEntry(
            page.href,
            page.lastmod,
            traits.changefreq or above.changefreq,
            traits.priority or above.priority,
            self.alternates(page) if self.codes else (),
            site.images.get(page.url, ()),
            None if traits is PLAIN else described(site.videos.get(page.url), page),
        )

    def split(self, entries: list[SitemapEntry]) -> Iterator[tuple[str, list[SitemapEntry]]]:
        """A file that is too large is split by the next bit of each address's hash, so no other file moves."""
        # By address, so that reordering pages changes no file. Reading order is nearly that, and sorts fast.
        entries.sort(key=HREF)
        return self.halved(entries, list(map(xxh3_64_intdigest, map(str.encode, map(HREF, entries)))), "")

    def halved(
        self, part: list[SitemapEntry], hashes: list[int], bits: str
    ) -> Iterator[tuple[str, list[SitemapEntry]]]:
        if len(bits) == 64 or (len(part) <= self.site.settings.sitemap.urls_per_file and self.fits(part)):
            yield from [(bits, part)] if part else []
            return
        middle = int(f"{bits}1".ljust(64, "0"), 2)
        is_low = [number < middle for number in hashes]
        for bit, chosen in (("0", is_low), ("1", list(map(not_, is_low)))):
            yield from self.halved(list(compress(part, chosen)), list(compress(hashes, chosen)), bits + bit)

    def fits(self, entries: list[SitemapEntry]) -> bool:
        if len(entries) < 2 or most_bytes(self.base, entries) <= MAX_BYTES:
            return True
        return len(urlset_xml(self.base, entries, self.style)) <= MAX_BYTES

    def alternates(self, page: Page) -> Alternates:
        """hreflang codes and full addresses, the same for the sitemap and for the page's head."""
        versions = self.site.translations.get(page.url)
        if not versions or not page.visibility.in_sitemap or page.language not in self.codes:
            return ()
        if versions[0].url not in self._alternates:
            listed = {version.language: version.href for version in versions if version.visibility.in_sitemap}
            self._alternates[versions[0].url] = self.linked(listed)
        return self._alternates[versions[0].url]

    def map_alternates(self, language: str) -> Alternates:
        urls = {code: map_root(self.site.settings, code) for code in self.site.homes}
        listed = {code: encode(url) for code, url in urls.items() if url not in self.site.closed}
        return self.linked(listed) if language in listed and language in self.codes else ()

    def linked(self, hrefs: dict[str, str]) -> Alternates:
        links = [(self.codes[language], self.base + href) for language, href in hrefs.items() if language in self.codes]
        return (*links, ("x-default", links[0][1])) if len(links) > 1 else ()

    def index(self) -> bytes:
        instants = Instants(self.site.settings.timezone)
        newest = (
            max(set(map(LASTMOD, entries)) - {""}, key=lambda date: (instants[date], date), default="")
            for entries in self.files.values()
        )
        return index_xml(self.base, zip(self.files, newest, strict=True), self.style)


def group_name(key: str) -> str:
    """A name for a sitemap file. It never ends like "-01", which marks a part of a split file."""
    return re.sub(r"-(?=[01]+$)", "_", slug(key, Settings(slugs="ascii")).replace(".", "-")[:80]) or "pages"


def described(video: Video | None, page: Page) -> Video | None:
    if video is None or not video.thumbnail:
        return None
    title = shorten(video.title or page.title, MAX_VIDEO_TITLE - 1)[:MAX_VIDEO_TITLE]
    description = (video.description or page.description or title)[:MAX_VIDEO_DESCRIPTION]
    return Video(video.thumbnail, video.content, video.player, title, description, video.seconds)
