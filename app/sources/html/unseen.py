"""Finds the parts of a page that its author has hidden."""

from turbohtml import Document, Element

from ...model.text.sheets import hidden_by_sheets
from ...model.text.unseen import HIDING_CLASSES, UNSEEN_TAGS, is_unseen
from .menu import is_in_menu

MAY_BE_UNSEEN = ", ".join(("[hidden]", "[style]", *UNSEEN_TAGS, *(f".{name}" for name in HIDING_CLASSES)))
# A tab, a dialog, and a folded branch of a list or a table.
OPENED_BY_A_CLICK = "[role=tabpanel], dialog, li > :is(ul, ol, div), tr, :is(nav, header, aside), :has(nav)"


def unseen_parts(tree: Document) -> list[Element]:
    """A whole page that is hidden only waits for its script, so <body> itself is never among them."""
    body = tree.select_one("body")
    if body is None:
        return []
    marked = [node for node in body.select(MAY_BE_UNSEEN) if is_unseen(node.tag, node.attr)]
    return marked + hidden_by_sheets(tree, body)


def can_be_opened(part: Element) -> bool:
    """Whether visitors can unfold a hidden part and follow its links, as they can a menu's."""
    # One item of a menu is hidden because its page is not ready.
    if part.matches(OPENED_BY_A_CLICK) or (part.tag != "li" and any(map(is_in_menu, part.select("a")[:1]))):
        return True
    name, page = part.attr("id"), part.closest("body")
    controls = page.select("[aria-controls]") if name and page else ()
    return any(name in (control.attr("aria-controls") or "").split() for control in controls)


def remove(parts: list[Element]) -> None:
    for part in parts:
        part.extract()
