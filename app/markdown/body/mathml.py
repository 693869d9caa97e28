"""Puts back what was set aside from the parsers: formulas, as MathML, and the titles of code."""

from ..elements import Element, new, remove, replace, split_text, text_of
from ..source import HELD, OPEN, Held, Note, Source
from ..tex.convert import convert

# The server's policy forbids inline styles, so each that the converter writes is a class in static/text.css.
_CLASSES = {
    "text-align:left": "left", "text-align:right": "right", "padding-left:0": "tight-left",
    "padding-right:0": "tight-right", "padding-left:0.1em": "tight-left", "padding-right:0.1em": "tight-right",
    "padding-top:0": "tight-top", "padding-bottom:0": "tight-bottom", "padding-left:1em": "apart", "width:100%": "full",
    "width:50%": "side", "width:7.5%": "edge", "math-shift:compact": "cramped",
}  # fmt: skip
_RELATIONS = frozenset("=≠≈≡<>≤≥⇒⇔⟹⟺→⇌")
_SURE_TO_FIT = 16  # symbols on a phone's line
_PAGE_BUDGET = 100_000
_MOST_WARNINGS = 20  # for one page
_HINT = "check its commands and that its braces pair up"


def typeset(body: Element, source: Source) -> list[tuple[int, Note]]:
    """Returns a note for each formula that could not be converted, which is shown as typed."""
    places = _places(body, source)
    budget, affordable = _PAGE_BUDGET, []
    for _, held in places:
        if (budget := budget - len(held.tex) - 15) > 0:
            affordable.append((held.tex, held.kind == "display"))
    converted = iter(convert(affordable) if affordable else ())
    notes = []
    for place, held in places:
        math = next(converted, "the page has too many formulas")
        if held.fault or isinstance(math, str):
            start = held.text.partition("\n")[0][:40]
            notes.append(
                (
                    held.offset,
                    Note("bad-formula", f'the formula "{start}" is shown as typed: {held.fault or math}', _HINT),
                )
            )
            shown = new("code", "formula-source", held.text)
        elif not held.tex:  # it only defines macros
            _remove_with_paragraph(place)
            continue
        else:
            shown = _fitted(math, held.kind == "display")
        replace(place, shown)
        if place.tag == "pre":
            replace(shown, paragraph := new("p"))
            paragraph.append(shown)
    return notes[:_MOST_WARNINGS]


def _remove_with_paragraph(place: Element) -> None:
    holder = place.getparent()
    remove(place)
    if holder is not None and holder.tag == "p" and not len(holder) and not (holder.text or "").strip():
        remove(holder)


def _places(body: Element, source: Source) -> list[tuple[Element, Held]]:
    """An empty element in the place of each formula."""
    places = []
    for text in body.xpath(f".//text()[contains(., '{OPEN}')]"):
        owner = text.getparent().getparent() if text.is_tail else text.getparent()
        is_code = any(each.tag in ("code", "pre", "textarea") for each in (owner, *owner.iterancestors()))
        first, *parts = HELD.split(text)
        holders = []
        for number, tail in zip(parts[::2], parts[1::2], strict=True):
            held = source.held_as(number)
            if held.kind == "code-title":
                for block in owner.iterancestors("pre"):
                    block.addprevious(new("p", "code-title", held.text))
            if held.kind == "display" and owner.tag == "code" and "math" in owner.get("class", ""):
                places += [(block, held) for block in owner.iterancestors("pre")]
            elif is_code or held.kind == "code-title":
                first += held.typed + tail
            else:
                holders.append(holder := new("span"))
                holder.tail = tail
                places.append((holder, held))
        split_text(text, first, holders)
    return places


def _fitted(math: Element, is_display: bool) -> Element:
    for element in math.iterfind(".//*[@style]"):
        _restyle(element)
    for element in list(math.iter("menclose", "mover", "munder")):
        _redraw(element)
    is_long = len(text_of(math)) > _SURE_TO_FIT
    if not is_display and not is_long:
        return math
    if is_long:
        _allow_breaks(math)
    box = new("span", "formula" if is_display else "formula-inline")
    box.set("tabindex", "0")  # it may scroll sideways
    box.append(math)
    return box


def _redraw(element: Element) -> None:
    """Chromium draws no <menclose>, and few fonts can stretch a line over several letters or centre an arrow."""
    mark = element[-1] if len(element) else element
    if element.tag == "menclose":
        element.tag = "mrow"
        element.set("class", element.attrib.pop("notation", ""))
    elif mark.text in ("\u0332", "\u0305", "‾") and mark.get("stretchy") == "true":
        element.set("class", "overline" if element.tag == "mover" else "underline")
        element.tag = "mrow"
        element.remove(mark)
    elif mark.text == "\u20d7":
        mark.text = "→"
        mark.set("mathsize", "70%")


def _restyle(element: Element) -> None:
    names = element.get("class", "").split()
    for rule in element.attrib.pop("style", "").replace(" ", "").split(";"):
        name, _, value = rule.partition(":")
        if rule in _CLASSES:
            names.append(_CLASSES[rule])
        elif name.startswith("border-"):
            names += [f"rule-{name.removeprefix('border-')}", *(["dashed"] if "dashed" in value else [])]
        elif name == "color" and value != "#000000":  # black would vanish in dark mode
            element.set("mathcolor", value)
    if names:
        element.set("class", " ".join(names))


def _allow_breaks(math: Element) -> None:
    """Browsers break no line within a formula, so a chain of relations is cut into rows that can wrap as boxes do."""
    rows = [new("mrow")]
    depth = 0
    for child in list(math):
        sign = child.text if child.tag == "mo" else None
        base = child[0].text if child.tag in ("msup", "msub", "msubsup") else sign  # the ")" of (a+b)^2
        if base in ("(", "[", "{"):
            depth += 1
        elif base in (")", "]", "}"):
            depth -= 1
        follows_space = len(rows[-1]) > 0 and rows[-1][-1].get("width") in ("1em", "2em")
        if depth <= 0 and (follows_space or (sign in _RELATIONS and len(rows[-1]) > 1)):  # a lone x stays with its =
            rows.append(new("mrow"))
            if sign in _RELATIONS:
                child.set("form", "infix")
        rows[-1].append(child)
    math.extend(rows if len(rows) > 1 else list(rows[0]))
    if len(rows) > 1:
        math.set("class", "chain")
