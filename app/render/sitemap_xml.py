"""Writes sitemaps and their index as XML."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack

from ..protocol import IMAGE_NS, SITEMAP_NS, VIDEO_NS, XHTML_NS
from ..tree.records import Video

if TYPE_CHECKING:
    from lxml.etree import _Element

EXTENSIONS = {"image": IMAGE_NS, "video": VIDEO_NS, "xhtml": XHTML_NS}
LINK, IMAGE, IMAGE_LOC = f"{{{XHTML_NS}}}link", f"{{{IMAGE_NS}}}image", f"{{{IMAGE_NS}}}loc"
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
    return document("urlset", "url", base, entries)


def index_xml(base: str, files: Iterable[tuple[str, str]]) -> bytes:
    return document("sitemapindex", "sitemap", base, [Entry(url, lastmod) for url, lastmod in files])


def document(root: str, tag: str, base: str, entries: Sequence[Entry]) -> bytes:
    """Streamed. Making elements costs more than writing them, so plain entries take turns in two blank ones."""
    from lxml.etree import xmlfile

    used: dict[str, str] = {}
    blanks = blank(tag, dated=False), blank(tag, dated=True)
    buffer = BytesIO()
    with xmlfile(buffer, encoding="utf-8") as xml, xml.element(root):
        write = xml.write
        for entry in entries:
            if entry.images or entry.alternates or entry.priority or entry.changefreq or entry.video:
                element, loc, lastmod = blank(tag, bool(entry.lastmod), EXTENSIONS)
                used |= extend(element, entry)
            else:
                element, loc, lastmod = blanks[entry.lastmod != ""]
            loc.text = base + entry.href
            lastmod.text = entry.lastmod
            write(element)
    # lxml repeats the namespaces on every entry that is written alone. They belong on the root, once.
    data = buffer.getvalue().replace(f"<{tag}{declared(EXTENSIONS)}>".encode(), f"<{tag}>".encode())
    opening = f'<{root} xmlns="{SITEMAP_NS}"{declared(used)}>\n'
    return b"".join((DECLARATION, opening.encode(), memoryview(data)[len(root) + 2 :], b"\n"))


def declared(namespaces: Mapping[str, str]) -> str:
    return "".join(f' xmlns:{prefix}="{name}"' for prefix, name in sorted(namespaces.items()))


def blank(tag: str, dated: bool, namespaces: Mapping[str, str] | None = None) -> "tuple[_Element, _Element, _Element]":
    from lxml.etree import Element, SubElement

    element = Element(tag, nsmap=namespaces)
    element.tail = "\n"
    return element, SubElement(element, "loc"), SubElement(element, "lastmod") if dated else Element("lastmod")


def extend(url: "_Element", entry: Entry) -> dict[str, str]:
    """Add all that follows lastmod. Returns the namespaces used."""
    from lxml.etree import SubElement

    used = {}
    for tag, text in (("changefreq", entry.changefreq), ("priority", entry.priority)):
        if text:
            SubElement(url, tag).text = text
    for code, address in entry.alternates:
        used["xhtml"] = XHTML_NS
        SubElement(url, LINK, {"rel": "alternate", "hreflang": code, "href": address})
    for address in entry.images:
        used["image"] = IMAGE_NS
        SubElement(SubElement(url, IMAGE), IMAGE_LOC).text = address
    if video := entry.video:
        used["video"] = VIDEO_NS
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
    return used
