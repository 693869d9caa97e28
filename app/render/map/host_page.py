"""Puts map pages inside a page of the owner's own theme."""

import posixpath
import re
from collections.abc import Callable
from html import escape
from itertools import takewhile

from turbohtml import Document, Element, Text

from ...model.site import HostPage
from ...model.urls import EXTERNAL, encode
from ...sources.html.frame import main_of
from ...sources.html.parser import parse_whole
from ...sources.html_site.host_pages import place_for_map, shown
from ..sitemap.files import Alternates

# Each stands where a value goes. Unicode reserves their first character for such use, and it is taken out of the page.
HEAD, MAP = "\ufdd0head", "\ufdd0map"
REPLACED = (
    "link[rel=canonical], link[hreflang], meta[property='og:url'], meta[charset], meta[http-equiv=content-type i]"
)
OURS = ".twinmap, link[href*='/in-theme.css']"
ADDRESSES = ("href", "src", "action", "poster", "data", "xlink:href")
# A script's "." or ".." is an address only where it is named as the site's root or made into a URL. Elsewhere it may
# be what the script joins or splits at.
IN_SCRIPT = re.compile(
    r"""(?P<before> (?: (?:base|root|prefix) [_-]? (?:url|path|dir)? ["']? \s* [:=] | \bURL\( ) \s* ["'] )
        (?P<link> \.\.? (?:/\.\.)* /? ) (?=["'])
    | (?<=["']) (?P<file> (?:\.\.?/)+ [\w@%~-] [^"'\s\\]* ) (?=["'])""",
    re.VERBOSE | re.IGNORECASE,
)
IN_STYLE = re.compile(r"""(\burl\(\s*["']?|@import\s*["'])([^"'()\s]+)""", re.IGNORECASE)


class HostFrame:
    """`is_copy` is for the map pages at other addresses than the owner's, whose relative links must be rewritten."""

    def __init__(self, page: HostPage, base_path: str, *, is_copy: bool) -> None:
        tree = parse_whole(page.html.replace("\ufdd0".encode(), b""))
        place, head = place_for_map(tree), tree.select_one("head")
        assert place and head
        clear(place)
        self.has_heading = bool(shown(main_of(tree), "h1"))
        if place.tag == "p":
            marker, place = place, Element("div", {"id": "twinmap"})
            marker.replace_with(place)
        place.insert(0, Text(MAP))
        for node in shown(tree, REPLACED):
            node.decompose()
        if is_copy:
            place.attrs["data-copy"] = ""
            folder = encode(page.url[: page.url.rfind("/") + 1])
            make_absolute(tree, lambda link: absolute(link, base_path + folder))
        title = tree.select_one("head > title")
        self.title = title.text if title else ""
        if title:
            title.decompose()
        # First in the head: the file is written as UTF-8, and a browser looks for that only at its start.
        head.insert(0, Text(HEAD))
        self.html = tree.html

    def render(self, title: str, canonical: str, alternates: Alternates, content: str) -> bytes:
        head = f'<meta charset="utf-8"><title>{escape(title)}</title><link rel="canonical" href="{escape(canonical)}">'
        head += "".join(f'<link rel="alternate" hreflang="{code}" href="{escape(to)}">' for code, to in alternates)
        before, _, after = self.html.replace(HEAD, head, 1).rpartition(MAP)
        return f"{before}{content}{after}".encode()


def clear(place: Element) -> None:
    """Bare words only hold the place. All else that is not ours stays, as where the element was never closed."""
    for node in place.select(OURS):
        node.decompose()
    if place.tag == "p" or not place.select_one("*"):
        place.clear()
    for blank in list(takewhile(lambda node: isinstance(node, Text) and node.data.isspace(), place)):
        blank.extract()


def without_map(html: bytes) -> bytes:
    tree = parse_whole(html)
    if place := place_for_map(tree):
        clear(place)
    return tree.html.encode()


def absolute(link: str, folder: str) -> str:
    link = link.strip()
    if not link or link[0] in "/#?" or EXTERNAL(link):
        return link
    path, rest = re.split(r"(?=[?#]|$)", link, maxsplit=1)
    is_folder = path.endswith("/") or path.rpartition("/")[2] in (".", "..")
    return posixpath.normpath(folder + path).rstrip("/") + ("/" if is_folder else "") + rest


def make_absolute(tree: Document, resolve: Callable[[str], str]) -> None:
    def in_script(found: re.Match[str]) -> str:
        link = found["link"] or found["file"]
        # A script adds its own slash to "..", and needs at least that.
        return (found["before"] or "") + resolve(link) + ("." if link.endswith(".") else "")

    def in_style(text: str) -> str:
        return IN_STYLE.sub(lambda found: found[1] + resolve(found[2]), text)

    for node in tree.select("*"):
        for name in list(node.attrs):
            if not (value := node.attr(name)):
                continue
            if name in ADDRESSES or (name.startswith("data-") and value.startswith(("../", "./"))):
                node.attrs[name] = resolve(value)
            elif name == "srcset":
                sources = (source.strip().partition(" ") for source in value.split(", "))
                node.attrs[name] = ", ".join(resolve(link) + space + size for link, space, size in sources)
            elif name == "style":
                node.attrs[name] = in_style(value)
        if node.tag in ("script", "style") and node.text:
            node.text = IN_SCRIPT.sub(in_script, node.text) if node.tag == "script" else in_style(node.text)
