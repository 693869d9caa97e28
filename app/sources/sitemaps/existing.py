"""Reads the sitemaps that a site has, and those that they list, for their addresses alone."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from ...model.addresses import normal
from ...model.dates import http_time
from ...model.protocol import MAX_BYTES
from ..fetch.source import ACCEPT_GZIP, Source, Unreadable, followed
from ..html.links import NO_HOST
from .document import Document, entries_of
from .faults import Unheard

MOST_SITEMAPS = 1000


class Sitemap(Struct):
    url: str
    lastmods: dict[str, str] = {}  # by the address of each page that it lists
    children: list[str] = []  # the addresses of the sitemaps that it lists, as it gives them
    is_index: bool = False
    is_special: bool = False  # of news or videos, which ours would not stand in for
    stylesheet: str = ""
    saved_at: float = 0
    is_whole: bool = False
    failure: str = ""  # why the source gave no answer

    def is_styled_by(self, map_path: str) -> bool:
        """Ours are known by their stylesheet, even where no record says that we wrote them."""
        return self.stylesheet.endswith(f"{map_path}sitemap.css")


def read_sitemaps(
    source: Source, urls: Iterable[str], locate: Callable[[str], str], is_ours: Callable[[Sitemap], bool]
) -> dict[str, Sitemap]:
    """Each after its index. `locate` gives the source's address for a listed one, or "". Ours lead to no others."""
    found: dict[str, Sitemap] = {}
    queue = list(dict.fromkeys(urls))
    for url in queue:
        if url not in found and len(found) < MOST_SITEMAPS and (sitemap := read_sitemap(source, url)):
            found[url] = sitemap
            queue += () if is_ours(sitemap) else filter(None, map(locate, sitemap.children))
    return found


def read_sitemap(source: Source, url: str) -> Sitemap | None:
    """None if nothing is there."""
    sitemap, document, special = Sitemap(url), Document(), 0
    try:
        with followed(source, url, MAX_BYTES, ACCEPT_GZIP) as (_, reply):
            if reply.status != 200:
                return Sitemap(url, failure=f"it answers {reply.status}") if reply.status >= 500 else None
            sitemap.saved_at = http_time(reply.headers.get("last-modified", ""))
            for _, entry in entries_of(reply.body, document, Unheard()):
                if isinstance(entry, str):
                    sitemap.lastmods[normal(entry)] = ""
                else:
                    loc, lastmod = ((entry.findtext(f"{{*}}{name}") or "").strip() for name in ("loc", "lastmod"))
                    sitemap.lastmods[normal(loc) or from_root(loc)] = lastmod
                    special += len(entry) > 1 and str(entry[-1].tag).endswith(("}news", "}video"))
    except Unreadable as failure:
        return Sitemap(url, failure=str(failure))
    sitemap.lastmods.pop("", None)
    sitemap.is_index, sitemap.stylesheet = document.is_index, document.stylesheet
    sitemap.is_special = 2 * special > len(sitemap.lastmods)
    sitemap.is_whole = document.whole and not document.is_cut
    if document.is_index:
        sitemap.children, sitemap.lastmods = list(sitemap.lastmods), {}
    return sitemap


def from_root(loc: str) -> str:
    """A generator that was not told the site's address writes paths."""
    return normal(NO_HOST + loc) if loc.startswith("/") else ""
