"""Reads where a page's links lead, and what they say of its place in the site."""

from collections.abc import Iterable

from msgspec import Struct
from selectolax.lexbor import LexborNode

from ...model.urls import encode
from .elements import Elements
from .links import HOME, ROOTED, FolderLinks, spellings
from .menu import Step, menu_trail

MOST_OWN_LINKS = 8


class Navigation(Struct, frozen=True):
    links: set[str]
    up: str
    next: str
    menu: tuple[Step, ...]


def hrefs_of(elements: Elements, anchors: Iterable[str]) -> set[str]:
    """All that takes a visitor to another page, as written but for fragments, given the href of each <a>."""
    hrefs = {href.partition("#")[0] if "#" in href else href for href in anchors}
    for kind, name in (("area", "href"), ("frame", "src")):
        for node in elements.of[kind]:
            hrefs.add((node.attrs.get(name) or "").partition("#")[0])
    return hrefs


def read_navigation(elements: Elements, file: str, link_of: FolderLinks) -> Navigation:
    anchors, hrefs, current, roles = elements.of["a"], [], [], dict[str, str]()
    for anchor in anchors:
        given = anchor.attributes
        hrefs.append(href := given.get("href") or "")
        if href in ("#", ""):
            if "aria-current" in given or "current" in (given.get("class") or ""):
                current.append(anchor)
        elif "rel" in given or "accesskey" in given or ("class" in given and "next" in (given["class"] or "")):
            role = role_of(given)
            roles[role] = roles.get(role) or link_of[href]
    links = set(map(link_of.__getitem__, hrefs_of(elements, hrefs)))
    own = own_links(links, file)
    own_anchors = (
        [a for a, href in zip(anchors, hrefs, strict=True) if "#" not in href and link_of[href] in own] if own else []
    )

    def target(node: LexborNode) -> str:
        return link_of[node.attrs.get("href") or ""]

    menu = menu_trail(own_anchors[:MOST_OWN_LINKS] + current, target)
    return Navigation(links, roles.get("up", ""), roles.get("next", ""), menu)


def own_links(links: set[str], file: str) -> set[str]:
    """Those that lead to the page itself."""
    paths = [path or HOME for path in spellings(encode(file))]
    # The site's own folder on its host is not known here, so a link from the host's root need only end rightly.
    endings = tuple([f"/{path}" for path in paths])
    rooted = {link for link in links if link.endswith(endings) and link.startswith(ROOTED)}
    return rooted | links.intersection(paths)


def role_of(given: dict[str, str | None]) -> str:
    """Whether a link's attributes mark the page's parent or the next page. DocBook and Sphinx use access keys."""
    rel, key = (given.get("rel") or "").lower().split(), (given.get("accesskey") or "").lower()
    if key == "u" or "up" in rel:
        return "up"
    names = (given.get("class") or "").split()
    is_next = key == "n" or "next" in rel or any(name == "next" or name.endswith("--next") for name in names)
    return "next" if is_next else ""
