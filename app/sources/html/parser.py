"""Parses HTML as a browser would.

A document keeps an index by tag, which a selector for one tag uses: 0.5 µs, where walking a page of 26 kB takes 9.
"""

import re

import turbohtml
from turbohtml import Document

DEEPEST = 512  # as in Chromium, an element with this many ancestors gets no children


def parse_whole(data: bytes, encoding: str | None = None) -> Document:
    """`encoding` outranks the one that the page declares. Raises LookupError if browsers know no such name."""
    tree = turbohtml.parse(data, encoding=encoding, positions=False, allow_declarative_shadow_roots=False)
    # Many pages leave it to their server to say UTF-8, and one bad byte must not garble all the rest.
    is_guess = not encoding and tree.encoding_confidence == "tentative" and tree.encoding == "windows-1252"
    return parse_whole(data, "utf-8") if is_guess and not data.decode(errors="ignore").isascii() else tree


def parse(data: bytes, media_type: str = "") -> Document:
    """Without its templates, whose content is no part of the page until a script uses it."""
    kind, _, charset = media_type.lower().partition("charset=")
    if "xhtml" in kind and (html := html_from_xml(data)):
        data, charset = html, "utf-8"
    try:
        tree = parse_whole(data, charset.strip("\"' ;") or None)
    except (LookupError, ValueError):  # browsers pass over a name that they do not know
        tree = parse_whole(data)
    return tree.remove("template") if tree.select("template") else tree


def html_from_xml(data: bytes) -> bytes:
    """In XHTML, <script/> is whole, and the XML declaration names the encoding."""
    from lxml import etree

    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError:  # so it is HTML under that name
        return b""
    for node in root.iter("{http://www.w3.org/1998/Math/MathML}*", "{http://www.w3.org/2000/svg}*"):
        node.tag = etree.QName(node).localname  # HTML knows <math>, but not <m:math>
    return etree.tostring(root, method="html", encoding="utf-8")


def is_html(head: bytes) -> bool:
    """For the start of a file that has no media type to go by."""
    first = re.search(rb"(?i)<(!doctype html|[a-z][\w:]*)", head)
    return first is not None and first[1].lower() in (b"!doctype html", b"html", b"head", b"body", b"title", b"meta")
