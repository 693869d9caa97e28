"""Reads where a page stands in its site's own navigation list.

Many themes open only the current page's branch, so each page is asked for its own place and no other.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from selectolax.lexbor import LexborNode

from ...model.plaintext import clean_line

ITEMS = ("li", "section")
MENU_WORDS = ("nav", "menu", "sidebar", "toc")
NOT_MENU_WORDS = ("breadcrumb", "pagina", "pager", "related", "language", "footer")
LABELS = ("a", "label", "summary", "button", "span", "p", "strong", "h2", "h3", "h4")


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One level of the way down a menu."""

    title: str
    link: str  # "" for a heading
    position: int  # among its siblings


def menu_trail(own_anchors: Iterable[LexborNode], link_of: Callable[[LexborNode], str]) -> tuple[Step, ...]:
    """From the top of the menu down to the page, given its links to itself. Of several menus, the deepest counts."""
    trails = (trail_of(anchor, link_of) for anchor in own_anchors if is_in_menu(anchor))
    return max(trails, key=len, default=())


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    above = node.parent
    while above and above.tag not in ("body", "html"):
        yield above
        above = above.parent


def is_in_menu(anchor: LexborNode) -> bool:
    for node in ancestors(anchor):
        tag = node.tag
        if tag in ("main", "article", "p", "pre", "code"):
            return False
        if tag in ("nav", "aside", "header", "footer", "ul", "ol", "div"):
            given = node.attributes
            verdict = names_a_menu(f"{tag} {given.get('class')} {given.get('id')} {given.get('role')}")
            if verdict is not None:
                return verdict and not anchor.attrs.get("hreflang")
    return False


@lru_cache(maxsize=4096)
def names_a_menu(names: str) -> bool | None:
    """From an element's tag, class, id and role. None where they do not tell."""
    if any(word in names.lower() for word in NOT_MENU_WORDS):
        return False
    return names.startswith(("aside", "header")) or any(word in names.lower() for word in MENU_WORDS) or None


def trail_of(anchor: LexborNode, link_of: Callable[[LexborNode], str]) -> tuple[Step, ...]:
    above = list(ancestors(anchor))
    items = [node for node in above if node.tag in ITEMS]
    if not items or ((label := label_of(items[0])) and label.mem_id != anchor.mem_id and items[0].tag != "li"):
        # The link has no item of its own, so the outermost element that holds no other link stands for one.
        items.insert(0, next((node for node in reversed(above) if len(node.css("a")) == 1), anchor))
    steps = [Step("", "", position_of(items[0]))]
    for item in items[1:]:
        if (label := label_of(item)) and label.mem_id != anchor.mem_id:
            link = link_of(label) if label.tag == "a" else ""
            # A heading with no page often links to its first entry.
            is_repeated = link and any(link_of(other) == link for other in item.css("li li > a")[:1] if other != label)
            steps.append(Step(clean_line(label.text()), "" if is_repeated else link, position_of(item)))
    if caption := caption_of(items[-1]):
        steps.append(Step(caption, "", steps[-1].position))
    return tuple(reversed(steps))


def label_of(item: LexborNode) -> LexborNode | None:
    """The first thing with words in an item, unless that lies in the list below it."""
    for node in item.traverse():
        if node.tag in ("ul", "ol"):
            return None
        if node.tag in LABELS and node.text().strip():
            return node.css_first("a[href]") or node
    return None


def elements_before(node: LexborNode | None) -> Iterator[LexborNode]:
    while node and (node := node.prev):
        if node.is_element_node:
            yield node


def position_of(item: LexborNode) -> int:
    """One menu may be several lists in a row, so the list's own place counts first."""
    return 100_000 * sum(1 for _ in elements_before(item.parent)) + sum(1 for _ in elements_before(item))


def caption_of(item: LexborNode) -> str:
    """The heading that Sphinx's themes put above each list."""
    before = next(elements_before(item.parent), None)
    return clean_line(before.text()) if before and "caption" in (before.attrs.get("class") or "") else ""
