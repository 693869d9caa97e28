"""Writes sitemaps and their index as XML."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, msgpack

from ..protocol import IMAGE_NS, SITEMAP_NS, VIDEO_NS, XHTML_NS
from ..tree.records import Video

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


class Entry(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    href: str
    lastmod: str = ""
    changefreq: str = ""
    priority: str = ""
    alternates: tuple[tuple[str, str], ...] = ()
    images: tuple[str, ...] = ()
    video: Video | None = None


def most_bytes(base: str, entries: Sequence[Entry]) -> int:
    """More than the XML can take, found without writing it: no value grows fivefold by escapes and tags."""
    tags = sum(len(entry.alternates) + len(entry.images) + 8 * bool(entry.video) for entry in entries)
    return 1000 + len(entries) * (len(base) + 120) + 60 * tags + 5 * len(msgpack.encode(entries))


def urlset_xml(base: str, entries: Sequence[Entry]) -> bytes:
    from lxml.etree import Element, SubElement, tostring

    used = {
        "xhtml": any(entry.alternates for entry in entries) and XHTML_NS,
        "image": any(entry.images for entry in entries) and IMAGE_NS,
        "video": any(entry.video for entry in entries) and VIDEO_NS,
    }
    namespaces: dict[str | None, str] = {prefix: ns for prefix, ns in used.items() if ns}
    root = Element(f"{{{SITEMAP_NS}}}urlset", nsmap={None: SITEMAP_NS} | namespaces)
    root.text = "\n"
    # Children are made without a namespace, which is faster. Once written, they are in the root's default one.
    for entry in entries:
        url = SubElement(root, "url")
        url.tail = "\n"
        SubElement(url, "loc").text = base + entry.href
        if entry.lastmod:
            SubElement(url, "lastmod").text = entry.lastmod
        if entry.changefreq:
            SubElement(url, "changefreq").text = entry.changefreq
        if entry.priority:
            SubElement(url, "priority").text = entry.priority
        for code, address in entry.alternates:
            SubElement(url, f"{{{XHTML_NS}}}link", rel="alternate", hreflang=code, href=address)
        for address in entry.images:
            SubElement(SubElement(url, f"{{{IMAGE_NS}}}image"), f"{{{IMAGE_NS}}}loc").text = address
        if video := entry.video:
            holder = SubElement(url, f"{{{VIDEO_NS}}}video")
            for tag, text in (
                ("thumbnail_loc", video.thumbnail),
                ("title", video.title),
                ("description", video.description),
                ("content_loc", video.content),
                ("player_loc", video.player),
                ("duration", str(video.seconds or "")),
            ):
                if text:
                    SubElement(holder, f"{{{VIDEO_NS}}}{tag}").text = text
    return DECLARATION + tostring(root, encoding="utf-8") + b"\n"


def index_xml(base: str, files: Iterable[tuple[str, str]]) -> bytes:
    from lxml.etree import Element, SubElement, tostring

    root = Element(f"{{{SITEMAP_NS}}}sitemapindex", nsmap={None: SITEMAP_NS})
    root.text = "\n"
    for url, lastmod in files:
        sitemap = SubElement(root, "sitemap")
        sitemap.tail = "\n"
        SubElement(sitemap, "loc").text = base + url
        if lastmod:
            SubElement(sitemap, "lastmod").text = lastmod
    return DECLARATION + tostring(root, encoding="utf-8") + b"\n"
