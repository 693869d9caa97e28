"""Small finishing steps for tables, task lists and paragraphs."""

from collections.abc import Callable

from .document import Element, new, remove, replace


def wrap_tables(body: Element) -> None:
    for table in list(body.iter("table")):
        box = new("div", "table-scroll")
        box.set("tabindex", "0")  # so that a keyboard can scroll it
        replace(table, box)
        box.append(table)


def shape_tasks(body: Element, trust: bool, translate: Callable[[str], str]) -> None:
    for box in list(body.iter("input")):
        is_checkbox = box.get("type") == "checkbox"
        item = next(box.iterancestors("li"), None) if is_checkbox else None
        if item is None:
            if not trust:
                remove(box)
            continue
        is_done = "checked" in box.attrib
        box.attrib.clear()
        box.attrib.update(
            {"type": "checkbox", "disabled": "", "aria-label": translate("Done" if is_done else "Not done")}
        )
        if is_done:
            box.set("checked", "")
        item.set("class", "task")
        if (items := item.getparent()) is not None:
            items.set("class", "task-list")


def drop_contents_markers(body: Element) -> None:
    """The page has an outline of its own."""
    for paragraph in body.findall("p"):
        if not len(paragraph) and (paragraph.text or "").strip().upper() in ("[TOC]", "[[TOC]]"):
            remove(paragraph)
