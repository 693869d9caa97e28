"""Reads where a page stands in its site's own navigation list.

Many themes open only the current page's branch, so each page is asked for its own place and no other.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct
from turbohtml import Element, Node, Text

from .words import visible_text

ITEMS = ("li", "section")
LISTS = ("ul", "ol")
ARROWS = "▲▴►▶▸▼▾ "  # that show whether a branch is open
MENU_WORDS = ("nav", "menu", "sidebar", "toc")
NOT_MENU_WORDS = ("breadcrumb", "pagina", "pager", "related", "language", "footer")
LABELS = ("a", "label", "summary", "button", "span", "p", "strong", "h2", "h3", "h4")


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One level of the way down a menu."""

    title: str
    link: str  # "" for a heading
    position: int  # among its siblings


def menu_trail(
    own_anchors: Iterable[Element], link_of: Callable[[Element], str], doubts: Mapping[str, int]
) -> tuple[Step, ...]:
    """From the top of the menu down to the page, given its links to itself. The surest counts, and then the deepest."""
    trails = (trail_of(anchor, link_of) for anchor in own_anchors if is_in_menu(anchor))
    return max(trails, key=lambda trail: (-doubts.get(trail[-1].link, 0), len(trail)), default=())


def ancestors(node: Element) -> Iterator[Element]:
    above = node.parent
    while isinstance(above, Element) and above.tag not in ("body", "html"):
        yield above
        above = above.parent


def is_in_menu(anchor: Element) -> bool:
    for node in ancestors(anchor):
        tag = node.tag
        if tag in ("main", "article", "p", "pre", "code"):
            return False
        if tag in ("nav", "aside", "header", "footer", "ul", "ol", "div"):
            verdict = names_a_menu(f"{tag} {node.attr('class')} {node.attr('id')} {node.attr('role')}")
            if verdict is not None:
                return verdict and not anchor.attr("hreflang")
    return False


@lru_cache(maxsize=4096)
def names_a_menu(names: str) -> bool | None:
    """From an element's tag, class, id and role. None where they do not tell."""
    if any(word in names.lower() for word in NOT_MENU_WORDS):
        return False
    return names.startswith(("aside", "header")) or any(word in names.lower() for word in MENU_WORDS) or None


def trail_of(anchor: Element, link_of: Callable[[Element], str]) -> tuple[Step, ...]:
    above = list(ancestors(anchor))
    items = [node for node in above if node.tag in ITEMS or is_list_in_list(node)]
    if not items or ((label := label_of(items[0])) and label != anchor and items[0].tag != "li"):
        # The link has no item of its own, so the outermost element that holds no other link stands for one.
        items.insert(0, next((node for node in reversed(above) if len(node.select("a")) == 1), anchor))
    steps = [Step("", link_of(anchor), position_of(items[0]))]
    for item in items[1:]:
        if (label := label_of(item) or label_before(item)) and label != anchor:
            link = link_of(label) if label.tag == "a" else ""
            # A heading with no page often links to its first entry.
            is_repeated = link and any(
                link_of(other) == link for other in item.select("li li > a")[:1] if not other.equals(label)
            )
            steps.append(Step(visible_text(label).strip(ARROWS), "" if is_repeated else link, position_of(item)))
    if caption := caption_of(items[-1]):
        steps.append(Step(caption, "", steps[-1].position))
    return tuple(reversed(steps))


def label_of(item: Element) -> Element | None:
    """The first thing with words in an item, unless that lies in the list below it."""
    for node in item.iter_elements(include_self=True):
        if node.tag in LISTS:
            return None
        if node.tag in LABELS and visible_text([node]):
            return node.select_one("a[href]") or node
    return None


def is_list_in_list(node: Element) -> bool:
    return node.tag in LISTS and isinstance(above := node.parent, Element) and above.tag in LISTS


def label_before(item: Element) -> Element | None:
    """mdBook, and many who write by hand, put an item's list after it instead of in it."""
    is_bare = (
        item.tag != "section"
        and item.select_one("li")
        and not any(type(child) is Text and child.data.strip() for child in item)
    )
    before = next(iter(elements_before(item)), None) if is_bare else None
    return label_of(before) if before and before.tag == "li" else None


def elements_before(node: Node | None) -> list[Element]:
    """Its siblings, from the nearest."""
    return [other for other in node.previous_siblings if isinstance(other, Element)] if node else []


def position_of(item: Element) -> int:
    """One menu may be several lists in a row, so the list's own place counts first."""
    return 100_000 * len(elements_before(item.parent)) + len(elements_before(item))


def caption_of(item: Element) -> str:
    """The heading that Sphinx's themes put above each list."""
    before = next(iter(elements_before(item.parent)), None)
    return visible_text(before) if before and "caption" in (before.attr("class") or "") else ""
