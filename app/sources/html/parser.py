"""Parses HTML as a browser would.

A document keeps an index by tag, which a selector for one tag uses: 0.5 µs, where walking a page of 26 kB takes 9.
"""

import turbohtml
from turbohtml import Document

DEEPEST = 512  # as in Chromium, an element with this many ancestors gets no children


def parse_whole(data: bytes, encoding: str | None = None) -> Document:
    """`encoding` outranks the one that the page declares. Raises LookupError if browsers know no such name."""
    tree = turbohtml.parse(data, encoding=encoding, positions=False, allow_declarative_shadow_roots=False)
    # Many pages leave it to their server to say UTF-8, and one bad byte must not garble all the rest.
    is_guess = not encoding and tree.encoding_confidence == "tentative" and tree.encoding == "windows-1252"
    return parse_whole(data, "utf-8") if is_guess and not data.decode(errors="ignore").isascii() else tree


def parse(data: bytes, encoding: str | None = None) -> Document:
    """Without its templates, whose content is no part of the page until a script uses it."""
    tree = parse_whole(data, encoding)
    return tree.remove("template") if tree.select("template") else tree
