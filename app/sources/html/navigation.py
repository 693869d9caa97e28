"""Reads where a page's links lead, and what they say of its place in the site."""

from collections.abc import Collection

from msgspec import Struct
from turbohtml import Document, Element

from ...model.urls import encode
from .links import FOLDER, PageLinks, spellings
from .menu import Step, menu_trail
from .words import visible_text

MOST_OWN_LINKS = 8
LINKS = "a:not([href^='#'])"
CURRENT = "a:is([aria-current], [class*=current]):is([href='#'], [href=''], :not([href]))"
WIKI_CATEGORY = ".mw-normal-catlinks li a"
BYLINE = "[class*=author] > a"
# DocBook and Sphinx mark the parent and the next page by access keys. Finding all at once saves 10 µs a page.
MARKED = f"a[rel], a[accesskey], a[class*=next], {WIKI_CATEGORY}, {BYLINE}"
UP = "[rel~=up i], [accesskey=u i]"
NEXT = f":is([rel~=next i], [accesskey=n i], .next, [class$='--next'], [class*='--next ']):not({UP})"
IN_CATEGORY = "[rel~=category i], [class*=categor] > [rel~=tag i]"
CATEGORY = f":is({IN_CATEGORY}):not(nav *, aside *), {WIKI_CATEGORY}"
ARCHIVE = f":is([rel~=tag i], [rel~=author i], {BYLINE}):not({IN_CATEGORY})"
TRAIL = ":is(nav, ol, ul, div, p):is([class*=breadcrumb i], [aria-label*=breadcrumb i], [id*=breadcrumb i])"
MOST_CRUMBS = 10


class Anchors:
    """All in a page that takes a visitor to another page."""

    def __init__(self, top: Document | Element, link_of: PageLinks) -> None:
        self.nodes = top.select(LINKS) + top.select("area")
        self.hrefs = [node.attr("href") or "" for node in self.nodes]
        frames = [frame.attr("src") or "" for frame in top.select("frame") + top.select("iframe")]
        hrefs = dict.fromkeys([href.partition("#")[0] if "#" in href else href for href in self.hrefs + frames])
        self.links = dict.fromkeys(map(link_of, hrefs))  # in the order of the page
        self.links.pop("", None)
        self.link_of = link_of

    def unfollowed(self, tree: Document) -> set[str]:
        """The links that are marked nofollow wherever they stand."""
        marked = tree.select("a[rel~=nofollow i]")
        links = {self.link_of(node.attr("href")) for node in marked}
        pairs = zip(self.nodes, self.hrefs, strict=True) if marked else ()
        return links.difference(self.link_of(href) for node, href in pairs if not node.matches("[rel~=nofollow i]"))


class Navigation(Struct, frozen=True):
    up: str
    next: str
    menu: tuple[Step, ...]
    category: Step | None
    archives: tuple[str, ...]  # the links to lists by a tag or an author
    own_links: Collection[str]


def read_navigation(tree: Document, anchors: Anchors, url: str, file: str) -> Navigation:
    def target(node: Element) -> str:
        return anchors.link_of(node.attr("href"))

    own = own_links(anchors.links, url, file)
    pairs = zip(anchors.nodes, anchors.hrefs, strict=True) if own else ()
    own_anchors = [anchor for anchor, href in pairs if "#" not in href and anchors.link_of(href) in own]
    marked = [(node, link) for node in tree.select(MARKED) if (link := target(node))]
    up, following = (next((link for node, link in marked if node.matches(role)), "") for role in (UP, NEXT))
    menu = menu_trail(own_anchors[:MOST_OWN_LINKS] + tree.select(CURRENT), target, own)
    category = next((Step(visible_text(node), link, 0) for node, link in marked if node.matches(CATEGORY)), None)
    archives = tuple(dict.fromkeys(link for node, link in marked if node.matches(ARCHIVE)))
    return Navigation(up, following, menu, category, archives, own)


def plain_breadcrumbs(tree: Document) -> list[str]:
    """The hrefs of a trail that has no structured data. Buttons and menus that share its box are passed over."""
    trails = (box.select("a[href]:not([rel], [accesskey], li li *)") for box in tree.select(TRAIL))
    return next(([link.attr("href") or "" for link in links] for links in trails if 0 < len(links) <= MOST_CRUMBS), [])


def own_links(links: Collection[str], url: str, file: str) -> dict[str, int]:
    """Those that may lead to the page itself, each with the number of folders that it puts before the page's path."""
    paths = spellings(encode(file))
    # A folder's place on its host is not known here, so a link from the host's root need only end rightly.
    endings = tuple([f"/{path}" for path in paths if path])
    own = {}
    for link in [link for link in links if link.endswith(endings) and not link.startswith(FOLDER)]:
        own[link] = link.removesuffix(next(filter(link.endswith, endings))).count("/") - 2
    return own | {link: 0 for link in (url, *map(FOLDER.__add__, paths)) if link in links}
