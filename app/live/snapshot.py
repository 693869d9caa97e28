"""One whole Site as it is being served, and the bounded cache of rendered bytes that outlives it."""

from contextlib import AbstractContextManager
from threading import Lock, RLock
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import Struct

from ..memory import Receipt, is_current, receipt_fields
from ..outputs import Output, Outputs
from .answer import Answer

MAP_BYTES = 192 * 1024 * 1024
PAGE_BYTES = 32 * 1024 * 1024


class Cached(Struct, frozen=True):
    answer: Answer
    snapshot: int
    receipt: Receipt


class AnswerCache:
    """Rendered bytes by address. The least recently used make room."""

    def __init__(self, size: int) -> None:
        self.items: LRUCache[str, Cached] = LRUCache(size, lambda item: min(item.answer.size + 1000, size))
        self.renew_locks()

    def renew_locks(self) -> None:
        self.lock = Lock()
        self.rendering: WeakValueDictionary[str, RLock] = WeakValueDictionary()

    def lock_for(self, url: str) -> AbstractContextManager[bool]:
        """Requests for one address share a rendering, and those for any other need not wait for it."""
        with self.lock:
            return self.rendering.setdefault(url, RLock())

    def get(self, url: str) -> Cached | None:
        with self.lock:
            return self.items.get(url)

    def put(self, url: str, item: Cached) -> None:
        with self.lock:
            if url not in self.items or self.items[url].snapshot <= item.snapshot:
                self.items[url] = item


class Snapshot:
    """A request reads one snapshot from start to end, so it never sees parts of two Sites."""

    def __init__(self, outputs: Outputs, earlier: "Snapshot | None") -> None:
        self.outputs, self.site, self.settings = outputs, outputs.site, outputs.site.settings
        self.number: int = earlier.number + 1 if earlier else 1
        self.modified = 0  # its Last-Modified, set when it goes live
        # Two caches, so that a crawl of the pages never pushes out a sitemap.
        self.maps: AnswerCache = earlier.maps if earlier else AnswerCache(MAP_BYTES)
        self.pages: AnswerCache = earlier.pages if earlier else AnswerCache(PAGE_BYTES)
        self.map_starts = (self.settings.map.path, "/sitemap", "/robots.txt")
        self.base_path = self.settings.base_path

    def plan_maps(self) -> None:
        """Ahead of time, so that no request waits for these tables, and a fault in them never goes live."""
        self.outputs.sitemaps.files  # noqa: B018  # first, so that the layouts reuse the memory that sorting took
        for language in self.site.homes:
            self.outputs.layout(language)

    def cache_for(self, url: str) -> AnswerCache:
        return self.maps if url.startswith(self.map_starts) else self.pages

    def ready(self, url: str) -> Cached | None:
        item = self.cache_for(url).get(url)
        return item if item and item.snapshot == self.number else None

    def render(self, url: str, output: Output) -> Cached:
        """Raises Failure."""
        cache = self.cache_for(url)
        with cache.lock_for(url):
            before = cache.get(url)
            if before and before.snapshot == self.number:
                return before
            if before and before.snapshot and is_current(self.outputs, url, output, before.receipt, False):
                item = Cached(before.answer, self.number, before.receipt)
            else:
                rendered = output.render()
                answer = Answer(rendered.data, output.media_type, self.modified)
                if before and before.answer.tag == answer.tag:
                    answer = before.answer  # with its date
                item = Cached(answer, self.number, Receipt(*receipt_fields(self.outputs, output, rendered)))
            cache.put(url, item)
            return item
