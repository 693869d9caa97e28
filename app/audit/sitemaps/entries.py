"""Checks each entry of a sitemap, and reduces it to a small record."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import IO

from lxml import etree
from msgspec import Struct

from ...model.problems import closest
from ...model.protocol import CHANGEFREQS, IMAGE_NS, MAX_IMAGES, MAX_NEWS, NEWS_NS, VIDEO_NS, XHTML_NS
from ...model.wording import quoted
from ...sources.sitemaps.document import Document, entries_of, local_name, tag_prefix
from ..findings import Log
from .alternates import Alternates, Link, read_alternates
from .extensions import check_image, check_news, check_video, parse_date, stripped_text
from .urls import check_loc

ORDER = ("loc", "lastmod", "changefreq", "priority")
IMAGE, VIDEO, NEWS, LINK = f"{{{IMAGE_NS}}}image", f"{{{VIDEO_NS}}}video", f"{{{NEWS_NS}}}news", f"{{{XHTML_NS}}}link"
EXTENSION_NS = {"image": IMAGE_NS, "video": VIDEO_NS, "news": NEWS_NS, "link": XHTML_NS}
DECIMAL = re.compile(r"\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)")
MOST_CHILDREN = 5 * MAX_IMAGES


class Listed(Struct, frozen=True, gc=False):
    url: str  # in normal form
    file: str
    line: int
    lastmod: str = ""
    alternates: Alternates = frozenset()
    has_media: bool = False  # news, a video or an image, for which a site may keep a sitemap of its own


def read_entries(body: IO[bytes], log: Log) -> tuple[Document, list[Listed]]:
    document, listed, reader = Document(), [], None
    for line, entry in entries_of(body, document, log):
        if isinstance(entry, str):
            listed += [Listed(url, log.file, line)] if (url := check_loc(entry, line, log)) else []
            continue
        reader = reader or EntryReader(tag_prefix(entry), document.is_index, log)
        listed += [found] if (found := reader.read(entry)) else []
    if document.was_opened:
        log.findings.checked.add("format")
    return document, listed


class EntryReader:
    def __init__(self, prefix: str, is_index: bool, log: Log) -> None:
        """`prefix` is the root's namespace in braces, so that a wrong one is one problem and not thousands."""
        self.prefix, self.log, self.news = prefix, log, 0
        self.names = ORDER[:2] if is_index else ORDER
        self.ranks: dict[object, int] = {prefix + name: rank for rank, name in enumerate(self.names)}
        self.tomorrow = datetime.now(UTC) + timedelta(days=1)
        self.alternates: dict[tuple[Link, ...], Alternates] = {}
        self.closest = cache(lambda name: closest(name.lower(), self.names))

    def read(self, element: etree._Element) -> Listed | None:
        log = self.log
        if len(element) > MOST_CHILDREN:
            log.error("too-many", element.sourceline, f"this entry has {len(element):,} elements, and was not checked")
            return None
        fields: list[etree._Element | None] = [None] * len(ORDER)
        links, videos = [], []
        images, reached, earlier_news = 0, 0, self.news
        for child in element:
            tag = child.tag
            rank = self.ranks.get(tag)
            if rank is not None:
                if fields[rank] is not None:
                    log.error("element", child.sourceline, f"<{ORDER[rank]}> appears twice in one entry", "keep one")
                    continue
                if rank < reached:
                    hint = f"the order is {', '.join(ORDER)}, then extensions"
                    log.error("order", child.sourceline, f"<{ORDER[rank]}> comes too late in its entry", hint)
                if len(child):
                    log.error("element", child.sourceline, f"<{ORDER[rank]}> holds another element", "close it first")
                fields[rank], reached = child, rank
                continue
            if tag == LINK:
                links.append(child)
            elif tag == IMAGE:
                images += 1
                check_image(child, log)
            elif tag == VIDEO:
                videos.append(child)
            elif tag == NEWS:
                check_news(child, log)
                self.news += 1
                if self.news == MAX_NEWS + 1:
                    message = f"this is news entry number {self.news:,}; the limit is {MAX_NEWS:,} in a sitemap"
                    log.error("too-many", child.sourceline, message, "keep only the last two days' news, or split it")
            elif not self._is_extension(child):
                continue
            reached = len(ORDER)
        if images > MAX_IMAGES:
            log.error("too-many", element.sourceline, f"this URL has {images:,} images; the limit is {MAX_IMAGES:,}")
        loc, lastmod, changefreq, priority = fields
        url = self._url(element, loc)
        date = "" if lastmod is None else self._lastmod(lastmod)
        if changefreq is not None:
            self._changefreq(changefreq)
        if priority is not None and not (DECIMAL.fullmatch(value := stripped_text(priority)) and float(value) <= 1):
            log.error("priority", priority.sourceline, f"priority is {quoted(value)}", "write 0.0 to 1.0, with a point")
        for video in videos:
            check_video(video, url, log)
        alternates = read_alternates(links, self.alternates, log)
        if not url or loc is None:
            return None
        return Listed(
            url, log.file, loc.sourceline or 0, date, alternates, bool(images or videos or self.news > earlier_news)
        )

    def _is_extension(self, child: etree._Element) -> bool:
        """Whether an element that is not known here has a namespace of its own. Reports it if it is a mistake."""
        name, prefix = local_name(child), tag_prefix(child)
        if ":" in name:  # its prefix is undeclared, which the parser has reported
            return True
        if name in EXTENSION_NS:
            message = f"<{name}> is in the wrong namespace, so crawlers ignore it"
            self.log.error("namespace", child.sourceline, message, f"it belongs in {EXTENSION_NS[name]}")
        elif prefix in ("", self.prefix):
            meant = self.closest(name[:40])
            hint = f"did you mean <{meant}>?" if meant else f"an entry may hold {', '.join(self.names)}"
            self.log.error("element", child.sourceline, f"<{name}> is not an element of this entry", hint)
        elif prefix[1:-1] in EXTENSION_NS.values():
            self.log.error("element", child.sourceline, f"<{child.prefix}:{name}> cannot stand directly in an entry")
        return prefix not in ("", self.prefix)

    def _url(self, element: etree._Element, loc: etree._Element | None) -> str | None:
        if loc is not None:
            return check_loc(stripped_text(loc), loc.sourceline, self.log)
        hint = "put the URL between <loc> and </loc>" if stripped_text(element) else "every entry needs one"
        self.log.error("bad-url", element.sourceline, f"<{local_name(element)}> has no <loc>", hint)
        return None

    def _lastmod(self, element: etree._Element) -> str:
        text = stripped_text(element)
        moment = parse_date(text)
        if moment is None:
            hint = "write a real date as 2026-01-02, or 2026-01-02T03:04:05 with Z or +05:00"
            self.log.error("lastmod", element.sourceline, f"lastmod is {quoted(text)}", hint)
            return ""
        if moment.year < 1970:
            hint = "Google rejects it; leave lastmod out where the date is not known"
            self.log.error("lastmod", element.sourceline, f"lastmod {quoted(text)} is before 1970", hint)
        elif moment > self.tomorrow:
            hint = "Google heeds lastmod only while it proves true"
            self.log.warning("lastmod", element.sourceline, f"lastmod {quoted(text)} is in the future", hint)
        return text

    def _changefreq(self, element: etree._Element) -> None:
        text = stripped_text(element)
        if text not in CHANGEFREQS:
            lower = text.lower()
            hint = f"write it in lower case: {lower}" if lower in CHANGEFREQS else f"use {', '.join(CHANGEFREQS)}"
            self.log.error("changefreq", element.sourceline, f"changefreq is {quoted(text)}", hint)
