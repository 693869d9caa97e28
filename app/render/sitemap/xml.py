"""Writes sitemaps and their index as XML."""

from collections.abc import Iterable, Mapping, Sequence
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


class Blank(Struct, frozen=True):
    """An entry's element, and the places in it that differ from one entry to the next."""

    element: "_Element"
    loc: "_Element"
    lastmod: "_Element"
    links: list["_Element"]
    images: list["_Element"]


def most_bytes(base: str, entries: Sequence[SitemapEntry]) -> int:
    """More than the XML can take, found without writing it: no value grows fivefold by escapes and tags."""
    tags = sum(len(entry.alternates) + len(entry.images) + 8 * bool(entry.video) for entry in entries)
    return 1000 + len(entries) * (len(base) + 120) + 60 * tags + 5 * len(msgpack.encode(entries))


def urlset_xml(base: str, entries: Sequence[SitemapEntry]) -> bytes:
    return document("urlset", "url", base, entries)


def index_xml(base: str, files: Iterable[tuple[str, str]]) -> bytes:
    return document("sitemapindex", "sitemap", base, [SitemapEntry(url, lastmod) for url, lastmod in files])


def document(root: str, tag: str, base: str, entries: Sequence[SitemapEntry]) -> bytes:
    """Streamed. Making elements costs more than writing them, so entries of one shape take turns in one blank."""
    from lxml.etree import xmlfile

    blanks: dict[object, Blank] = {}
    buffer = BytesIO()
    with xmlfile(buffer, encoding="utf-8") as xml, xml.element(root):
        write = xml.write
        for entry in entries:
            shape: object = entry.lastmod == ""
            if is_extended := entry.images or entry.alternates or entry.priority or entry.changefreq or entry.video:
                shape = shape, entry.changefreq, entry.priority, len(entry.alternates), len(entry.images), entry.video
            blank = blanks.get(shape) or blanks.setdefault(shape, blank_for(tag, entry))
            blank.loc.text = base + entry.href
            blank.lastmod.text = entry.lastmod
            if is_extended:
                for link, (code, address) in zip(blank.links, entry.alternates, strict=True):
                    link.set("hreflang", code)
                    link.set("href", address)
                for image, address in zip(blank.images, entry.images, strict=True):
                    image.text = address
            write(blank.element)
    tags = {str(child.tag) for blank in blanks.values() for child in blank.element}
    used = {prefix: name for prefix, name in EXTENSIONS.items() if any(name in tag for tag in tags)}
    # lxml repeats the namespaces on every entry that is written alone. They belong on the root, once.
    data = buffer.getvalue().replace(f"<{tag}{declared(EXTENSIONS)}>".encode(), f"<{tag}>".encode())
    opening = f'<{root} xmlns="{SITEMAP_NS}"{declared(used)}>\n'
    return b"".join((DECLARATION, opening.encode(), memoryview(data)[len(root) + 2 :], b"\n"))


def declared(namespaces: Mapping[str, str]) -> str:
    return "".join(f' xmlns:{prefix}="{name}"' for prefix, name in sorted(namespaces.items()))


def blank_for(tag: str, entry: SitemapEntry) -> Blank:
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
    return Blank(url, loc, lastmod, links, images)
