"""Reads what only an audit asks of a page: the files that it loads, its anchors, and its links to anchors."""

import re
from urllib.parse import unquote

from ada_url import join_url
from msgspec import Struct
from turbohtml import Document

from .links import NO_HOST, PageLinks

# One selector each, since that uses the index by tag: a sixth of the time of one list.
LOADERS = (
    *("img", "source", "video", "audio", "track", "script[src]", "embed", "object", "image", "use"),
    *("input[type=image i]", "[style*='url(' i]", "style"),
    "link:is([rel~=stylesheet i], [rel*=icon i], [rel~=manifest i], [rel*=preload i])",
)
LOADING = frozenset(("src", "srcset", "imagesrcset", "poster", "data", "style"))
LOADING_OTHERWISE = frozenset(("link", "image", "use", "style"))
ON_A_DISK = re.compile(r"file:|[a-z]:[/\\]", re.IGNORECASE).match


class Needs(Struct, frozen=True, array_like=True, gc=False):
    files: tuple[str, ...] = ()
    on_a_disk: tuple[str, ...] = ()  # as written
    fragments: tuple[str, ...] = ()  # links with theirs, but not those that the page itself answers
    anchors: str = ""  # parted by NUL, which no attribute holds. One string takes a fifth of the memory of many


NO_NEEDS = Needs()


def read_needs(tree: Document, url: str, link_of: PageLinks) -> Needs:
    """Hidden parts count too: browsers load their files, and find their anchors."""
    loaded = {
        link.url
        for selector in LOADERS
        for node in tree.select(selector)
        for link in node.links()
        if link.attribute in LOADING or (link.element == node and node.tag in LOADING_OTHERWISE)
    }
    anchors = {node.attr("id") or "" for node in tree.select("[id]")}
    anchors.update(node.attr("name") or "" for node in tree.select("a[name]"))
    files, fragments = set(map(link_of, loaded)) - {""}, set()
    for href in {node.attr("href") or "" for tag in ("a", "area") for node in tree.select(f"{tag}[href*='#']")}:
        address, _, fragment = href.partition("#")
        link = link_of(address) if address.strip() else link_of.base
        if link and not (link == url and has_anchor(anchors, fragment)):
            fragments.add(f"{link}#{fragment}")
    linked = {node.attr("href") or "" for node in tree.select(r"a:is([href^='file:' i], [href*=':\\'])")}
    return Needs(tuple(files), tuple(filter(ON_A_DISK, loaded | linked)), tuple(fragments), "\0".join(anchors))


def has_anchor(anchors: set[str], fragment: str) -> bool:
    """As the HTML standard finds it. "#/route" and "#!route" are for a script, and ":~:" begins a search for text."""
    if fragment in anchors:
        return True
    name = join_url(NO_HOST, f"#{fragment}").partition("#")[2].partition(":~:")[0]
    return name in anchors or unquote(name) in anchors or unquote(name).lower() in ("", "top") or name[0] in "/!"
