"""Reads where a page's links lead, and what they say of its place in the site."""

from collections.abc import Collection

from msgspec import Struct
from turbohtml import Document, Element

from ...model.urls import encode
from .links import HOME, ROOTED, FolderLinks, spellings
from .menu import Step, menu_trail

MOST_OWN_LINKS = 8
CURRENT = "a:is([aria-current], [class*=current]):is([href='#'], [href=''], :not([href]))"
# DocBook and Sphinx mark the parent and the next page by access keys. Finding both at once saves 10 µs a page.
MARKED = "a[rel], a[accesskey], a[class*=next]"
UP = "[rel~=up i], [accesskey=u i]"
NEXT = f":is([rel~=next i], [accesskey=n i], .next, [class$='--next'], [class*='--next ']):not({UP})"


class Navigation(Struct, frozen=True):
    links: dict[str, None]  # in the order of the page
    up: str
    next: str
    menu: tuple[Step, ...]


def hrefs_of(tree: Document, anchors: list[str]) -> list[str]:
    """All that takes a visitor to another page, as written but for fragments, given the href of each <a>."""
    areas = [area.attr("href") or "" for area in tree.select("area")]
    frames = [frame.attr("src") or "" for frame in tree.select("frame") + tree.select("iframe")]
    return [href.partition("#")[0] if "#" in href else href for href in anchors + areas + frames]


def read_navigation(tree: Document, file: str, link_of: FolderLinks) -> Navigation:
    def target(node: Element) -> str:
        return link_of[node.attr("href") or ""]

    anchors = tree.select("a:not([href^='#'])")
    hrefs = [anchor.attr("href") or "" for anchor in anchors]
    links = dict.fromkeys(map(link_of.__getitem__, hrefs_of(tree, hrefs)))
    own = own_links(links, file)
    pairs = zip(anchors, hrefs, strict=True) if own else ()
    own_anchors = [anchor for anchor, href in pairs if "#" not in href and link_of[href] in own]
    marked = [(node, link) for node in tree.select(MARKED) if (link := target(node))]
    up, following = (next((link for node, link in marked if node.matches(role)), "") for role in (UP, NEXT))
    menu = menu_trail(own_anchors[:MOST_OWN_LINKS] + tree.select(CURRENT), target, own)
    return Navigation(links, up, following, menu)


def own_links(links: Collection[str], file: str) -> dict[str, int]:
    """Those that may lead to the page itself, each with the number of folders that it puts before the page's path."""
    paths = [path or HOME for path in spellings(encode(file))]
    # The site's own folder on its host is not known here, so a link from the host's root need only end rightly.
    endings = tuple([f"/{path}" for path in paths])
    own = {path: 0 for path in paths if path in links}
    for link in [link for link in links if link.startswith(ROOTED) and link.endswith(endings)]:
        before = link.removesuffix(next(filter(link.endswith, endings)))
        own[link] = before.count("/") - 2 * before.count("//")
    return own
