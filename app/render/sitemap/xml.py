"""Writes sitemaps and their index as XML."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack

from ...model.protocol import IMAGE_NS, SITEMAP_NS, VIDEO_NS, XHTML_NS
from ...model.records import Video

if TYPE_CHECKING:
    from lxml.etree import _Element

EXTENSIONS = {"image": IMAGE_NS, "video": VIDEO_NS, "xhtml": XHTML_NS}
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


class SitemapEntry(Struct, frozen=True, array_like=True, gc=False):
    href: str
    lastmod: str = ""
    changefreq: str = ""
    priority: str = ""
    alternates: tuple[tuple[str, str], ...] = ()
    images: tuple[str, ...] = ()
    video: Video | None = None


class Reusable(Struct, frozen=True):
    """An entry's element, and the places in it that differ from one entry to the next."""

    element: "_Element"
    loc: "_Element"
    lastmod: "_Element"
    links: list["_Element"]
    images: list["_Element"]


def most_bytes(base: str, entries: Sequence[SitemapEntry]) -> int:
    """More than the XML can take, found without writing it: no value grows fivefold by escapes and tags."""
    tags = sum(len(entry.alternates) + len(entry.images) + 8 * bool(entry.video) for entry in entries)
    return 3000 + len(entries) * (len(base) + 120) + 60 * tags + 5 * len(msgpack.encode(entries))


def urlset_xml(base: str, entries: Sequence[SitemapEntry], style: str) -> bytes:
    return document("urlset", "url", base, entries, style)


def index_xml(base: str, files: Iterable[tuple[str, str]], style: str) -> bytes:
    return document("sitemapindex", "sitemap", base, [SitemapEntry(url, lastmod) for url, lastmod in files], style)


def document(root: str, tag: str, base: str, entries: Sequence[SitemapEntry], style: str) -> bytes:
    """Reuses one element for entries with the same fields: 0.11 s for 100,000 entries, against 0.28 s for a tree."""
    from lxml.etree import xmlfile

    elements: dict[object, Reusable] = {}
    buffer = BytesIO()
    with xmlfile(buffer, encoding="utf-8") as xml, xml.element(root):
        write = xml.write
        for entry in entries:
            fields: object = entry.lastmod == ""
            if is_extended := entry.images or entry.alternates or entry.priority or entry.changefreq or entry.video:
                fields = fields, entry.changefreq, entry.priority, len(entry.alternates), len(entry.images), entry.video
            reused = elements.get(fields) or elements.setdefault(fields, element_for(tag, entry))
            reused.loc.text = base + entry.href
            reused.lastmod.text = entry.lastmod
            if is_extended:
                for link, (code, address) in zip(reused.links, entry.alternates, strict=True):
                    link.set("hreflang", code)
                    link.set("href", address)
                for image, address in zip(reused.images, entry.images, strict=True):
                    image.text = address
            write(reused.element)
    tags = {str(child.tag) for reused in elements.values() for child in reused.element}
    used = {prefix: name for prefix, name in EXTENSIONS.items() if any(name in tag for tag in tags)}
    # lxml repeats the namespaces on every entry that is written alone. They belong on the root, once:
    # repeated, they add about 170 bytes to each entry that has an image or a translation.
    data = buffer.getvalue().replace(f"<{tag}{declared(EXTENSIONS)}>".encode(), f"<{tag}>".encode())
    opening = f'<?xml-stylesheet type="text/css" href="{escape(style)}"?>\n'
    opening += f'<{root} xmlns="{SITEMAP_NS}"{declared(used)}>\n'
    return b"".join((DECLARATION, opening.encode(), memoryview(data)[len(root) + 2 :], b"\n"))


def declared(namespaces: Mapping[str, str]) -> str:
    return "".join(f' xmlns:{prefix}="{name}"' for prefix, name in sorted(namespaces.items()))


def element_for(tag: str, entry: SitemapEntry) -> Reusable:
    from lxml.etree import Element, SubElement

    url = Element(tag, nsmap=EXTENSIONS if entry.alternates or entry.images or entry.video else None)
    url.tail = "\n"
    loc, lastmod = SubElement(url, "loc"), SubElement(url, "lastmod") if entry.lastmod else Element("unused")
    for name, text in (("changefreq", entry.changefreq), ("priority", entry.priority)):
        if text:
            SubElement(url, name).text = text
    links = [SubElement(url, f"{{{XHTML_NS}}}link", rel="alternate") for _ in entry.alternates]
    images = [SubElement(SubElement(url, f"{{{IMAGE_NS}}}image"), f"{{{IMAGE_NS}}}loc") for _ in entry.images]
    if video := entry.video:
        holder = SubElement(url, f"{{{VIDEO_NS}}}video")
        for name, text in (
            ("thumbnail_loc", video.thumbnail),
            ("title", video.title),
            ("description", video.description),
            ("content_loc", video.content),
            ("player_loc", video.player),
            ("duration", str(video.seconds or "")),
        ):
            if text:
                SubElement(holder, f"{{{VIDEO_NS}}}{name}").text = text
    return Reusable(url, loc, lastmod, links, images)
