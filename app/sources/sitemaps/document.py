"""Reads one sitemap, XML or text, an entry at a time, reporting faults of form on the way."""

import codecs
import os
import re
from collections.abc import Iterator
from io import BytesIO
from typing import IO

from lxml import etree
from msgspec import Struct

from ...model.protocol import MAX_BYTES, MAX_URLS, NEWS_NS, SITEMAP_NS
from ...model.wording import quoted
from ..fetch.source import CHUNK, Unreadable, unpacked
from ..html.parser import is_html
from .faults import Faults
from .repair import repaired

ENTRY_OF_ROOT = {"urlset": "url", "sitemapindex": "sitemap"}
# Room for the most images, each at the longest URL, twice over. An entry is held whole, so it needs a bound.
LARGEST_ENTRY = 1 << 22
MOST_PROBLEMS = 4 * MAX_URLS


Entry = tuple[int, etree._Element | str]
"""A line, and the <url> or <sitemap> there or, in a list of text, the address as written."""


class Document(Struct):
    """What is learnt of a sitemap while its entries are read."""

    stylesheet: str = ""
    was_opened: bool = False
    is_index: bool = False
    is_xml: bool = False
    whole: bool = False  # whether it was read to its end
    is_cut: bool = False  # whether that end came too soon


class NoDoctype:
    """A parser's target that builds nothing, and stops before any entity can be declared."""

    def doctype(self, *declaration: str | None) -> None:
        raise ValueError("a sitemap has no DOCTYPE")

    def close(self) -> None:
        pass


def entries_of(body: IO[bytes], document: Document, log: Faults) -> Iterator[Entry]:
    """An element lasts only until the next is asked for."""
    try:
        with unpacked(body, MAX_BYTES) as file:
            yield from _read(file, document, log)
    except Unreadable as failure:
        log.error("gzip", 0, str(failure), "compress the sitemap again")


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def tag_prefix(element: etree._Element) -> str:
    """The element's namespace in braces, if it has one."""
    return str(element.tag).removesuffix(local_name(element))


def _read(file: IO[bytes], document: Document, log: Faults) -> Iterator[Entry]:
    if file.seek(0, os.SEEK_END) > MAX_BYTES:
        log.error("too-big", 0, f"the sitemap is over {MAX_BYTES:,} bytes unpacked", "split it, and add an index")
        return
    file.seek(0)
    head = file.read(CHUNK)
    file.seek(0)
    document.was_opened = True
    if style := re.search(rb"""<\?xml-stylesheet[^<>]*href=["']([^"'<>]*)""", head[:1024]):
        document.stylesheet = style[1].decode(errors="replace")
    if not _is_readable(head, log):
        return
    document.is_xml = bool(re.search(rb"\A(?:\xef\xbb\xbf)?\s*+(?:<|\Z)|<\?xml|<urlset|<sitemapindex", head))
    if document.is_xml:
        entries = _xml_entries(_well_formed(file, document, log), document, log)
    elif re.search(rb"(?im)\A[^\s\w]*+\s*+https?:|^(?:https?:|www\.|/)", head) and b"\0" not in head:
        entries = _text_entries(file, document, log)
    else:
        log.error("not-a-sitemap", 1, "this is neither XML nor a list of URLs, one to a line")
        return
    most_problems = log.count + MOST_PROBLEMS
    for number, (line, entry) in enumerate(entries, 1):
        if number > MAX_URLS:
            message = f"the sitemap has over {MAX_URLS:,} entries; those from here on were not checked"
            log.error("too-many", line, message, "split it, and add an index")
            break
        if log.count > most_problems:
            log.error("too-many", line, "there are too many problems to read past this line")
            break
        if entry is not None:
            yield line, entry


def _is_readable(head: bytes, log: Faults) -> bool:
    if not head:
        log.error("empty", 0, "the file is empty", "with nothing to list, publish no sitemap")
        return False
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"<\0", b"\0<")):
        log.error("encoding", 1, "the file is UTF-16", "save it as UTF-8")
        return False
    if is_html(head):
        log.error("not-a-sitemap", 1, "this is an HTML page, not a sitemap")
        return False
    if head.startswith(codecs.BOM_UTF8):
        message = "the file starts with a byte order mark, which some readers trip over"
        log.warning("encoding", 1, message, "save it as UTF-8 without BOM")
    declared = re.search(rb"""<\?xml\s[^<>]*?encoding\s*=\s*["']([\w-]+)""", head[:1024])
    if declared and declared[1].lower() != b"utf-8":
        message = f"the declared encoding is {quoted(declared[1].decode())}"
        log.error("encoding", head.count(b"\n", 0, declared.end()) + 1, message, "declare and save it as UTF-8")
    if stylesheet := re.search(rb"<\?xml-stylesheet(?![^<>]*text/css)", head):
        message = "A sitemap has an XSLT stylesheet, which Chrome is dropping. Crawlers do not use it."
        log.warning("stylesheet", head.count(b"\n", 0, stylesheet.start()) + 1, message)
    return True


def _text_entries(
    file: IO[bytes], document: Document, log: Faults
) -> Iterator[tuple[int, etree._Element | str | None]]:
    for line, data in enumerate(file, 1):
        try:
            if text := data.strip() and data.decode("utf-8-sig").strip():
                yield line, text
        except UnicodeDecodeError:
            log.error("encoding", line, "this line is not UTF-8", "save the file as UTF-8")
            yield line, None
    document.whole = True


def _well_formed(file: IO[bytes], document: Document, log: Faults) -> IO[bytes]:
    """The file if it is sound; otherwise a repaired copy, once its syntax errors are reported."""
    if first := _syntax_errors(file, recover=False):
        before = log.count
        data, document.is_cut = repaired(file.read(), log)
        file = BytesIO(data)
        left = _syntax_errors(file, recover=True)
        for message, line in (left if left or log.count > before else first).items():
            hint = "declare the prefix on the root element, with xmlns:" if "Namespace prefix" in message else ""
            log.error("malformed", line, f"the XML is malformed: {message[:200]}", hint)
    return file


def _syntax_errors(file: IO[bytes], *, recover: bool) -> dict[str, int]:
    """The parser's complaints, each with the first line that drew it."""
    parser = etree.XMLParser(target=NoDoctype(), encoding="utf-8", resolve_entities=False, recover=recover)  # type: ignore[call-overload]
    stopped = {}
    try:
        while chunk := file.read(CHUNK):
            parser.feed(chunk)
        parser.close()
    except (etree.XMLSyntaxError, ValueError) as failure:
        stopped = {str(failure): 1}
    file.seek(0)
    errors: dict[str, int] = {}
    for error in parser.feed_error_log.filter_from_errors():
        errors.setdefault(error.message.strip(), error.line)
    return errors or stopped


def _xml_entries(file: IO[bytes], document: Document, log: Faults) -> Iterator[tuple[int, etree._Element | str | None]]:
    children = _root_and_children(file, document, log)
    root = next(children, None)
    if root is None or not _is_sitemap(root, log):
        return
    name = ENTRY_OF_ROOT[local_name(root)]
    document.is_index = name == "sitemap"
    prefix = tag_prefix(root)
    empty = True
    for child in children:
        line = child.sourceline or 0
        is_entry = child.tag == prefix + name
        if is_entry:
            empty = False
        elif local_name(child) == name or tag_prefix(child) == prefix:
            empty = False
            message = f"<{local_name(child)}> does not belong in <{local_name(root)}>"
            log.error("element", line, message, f"each entry is a <{name}>, in the sitemap namespace, with a <loc>")
        yield line, child if is_entry else None
        if child.tail and child.tail.strip():
            log.error("element", line, f"stray text follows this entry: {quoted(child.tail.strip())}", "remove it")
    is_only_news = NEWS_NS in root.nsmap.values() and len(root.nsmap) == 2
    if empty and document.whole and not is_only_news:  # which is rightly empty after two quiet days
        message = f"<{local_name(root)}> has no entries"
        log.error("empty", root.sourceline, message, "with nothing to list, publish no sitemap")


def _is_sitemap(root: etree._Element, log: Faults) -> bool:
    name, line = local_name(root), root.sourceline
    if name in ("rss", "feed"):
        log.warning("not-a-sitemap", line, "this is a feed, which search engines accept but the audit does not read")
    elif name not in ENTRY_OF_ROOT:
        log.error("not-a-sitemap", line, f"the root element is <{name}>", "it must be <urlset> or <sitemapindex>")
    elif (namespace := root.nsmap.get(root.prefix)) != SITEMAP_NS:
        message = f"the namespace is {quoted(namespace) if namespace else 'missing'}"
        log.error("namespace", line, message, f'write xmlns="{SITEMAP_NS}"')
    return name in ENTRY_OF_ROOT


def _root_and_children(file: IO[bytes], document: Document, log: Faults) -> Iterator[etree._Element]:
    """The root, then each of its children, which is dropped once it has been seen."""
    # Only the root's start is wanted, and an event for every element would double the time taken.
    first = re.search(rb"<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)", re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", file.read(1 << 20)))
    file.seek(0)
    parser = etree.XMLPullParser(
        ["start"],
        tag="{*}" + (first[1].decode() if first else "*"),
        encoding="utf-8",
        recover=True,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    root, held = None, 0
    while not document.whole:
        chunk = file.read(CHUNK)
        parser.feed(chunk)
        document.whole = not chunk
        for _, element in parser.read_events():
            if root is None:
                yield (root := element)
        if root is None:
            continue
        # Until the end, the last child may still be growing.
        finished = len(root) - bool(chunk)
        if finished > 0:
            yield from root[:finished]
            del root[:finished]
            held = 0
        elif (held := held + len(chunk)) > LARGEST_ENTRY:
            line = (root[-1] if len(root) else root).sourceline
            log.error("too-big", line, f"one entry is over {LARGEST_ENTRY:,} bytes; the rest was not read")
            return
    if root is None:
        log.error("not-a-sitemap", 1, "there is no <urlset> or <sitemapindex>")
