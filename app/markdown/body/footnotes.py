"""Gathers either dialect's footnotes into one numbered list at the end, with links there and back."""

from collections import Counter
from collections.abc import Callable
from urllib.parse import unquote

from ..elements import Element, classes, footnote_calls, new, remove, replace


def shape_footnotes(body: Element, translate: Callable[[str], str]) -> None:
    calls, notes = footnote_calls(body), _take_notes(body)
    if not notes:
        return
    # In the order of first mention; a note that nothing mentions is still shown.
    names = dict.fromkeys([*(name for _, name in calls if name in notes), *notes])
    numbers = {name: number for number, name in enumerate(names, 1)}
    mentions: Counter[str] = Counter()
    for sup, name in calls:
        if name in notes:
            mentions[name] += 1
            link = new("a", text=str(numbers[name]))
            link.attrib.update({"href": f"#fn:{numbers[name]}", "id": _call_id(numbers[name], mentions[name])})
            replace(sup, call := new("sup", "footnote-ref"))
            call.append(link)
    section = new("section", "footnotes")
    section.set("aria-label", translate("Footnotes"))
    section.append(items := new("ol"))
    for name, number in numbers.items():
        note = notes[name]
        note.tag = "li"
        note.attrib.clear()
        note.set("id", f"fn:{number}")
        last = note[-1] if len(note) and note[-1].tag == "p" else note
        for mention in range(1, mentions[name] + 1):
            back = new("a", "footnote-back", "↩\ufe0e")
            back.attrib.update({"href": f"#{_call_id(number, mention)}", "aria-label": translate("Back to the text")})
            last.append(back)
        items.append(note)
    body.append(section)


def _call_id(number: int, mention: int) -> str:
    return f"fnref{mention if mention > 1 else ''}:{number}"


def _take_notes(body: Element) -> dict[str, Element]:
    notes: dict[str, Element] = {}
    for box in list(body.iter("div")):
        if "footnote-definition" in classes(box) and len(box) and box[0].tag == "sup":
            name = unquote(box.get("id", "")).casefold()
            if notes.setdefault(name, box) is box:
                remove(box[0])  # its number
                remove(box)
        elif "footnote" in classes(box) and (items := box.findall("ol/li[@id]")):
            for back in box.findall(".//a[@class='footnote-backref']"):
                remove(back)
            notes.update((item.get("id", "").casefold(), item) for item in items)
            remove(box)
    return notes
