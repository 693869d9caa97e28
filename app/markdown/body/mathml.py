"""Replaces the formulas that either dialect found with MathML."""

import re
from html import unescape
from typing import TYPE_CHECKING

from lxml import etree

from ...model.plaintext import FORBIDDEN
from .document import Element, classes, new, remove, replace, text_of
from .highlight import language_of

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element as Converted

# The converter passes on links and styles from \href and \style, and runs after the sanitizer.
_ATTRIBUTES = frozenset({
    "accent", "accentunder", "columnalign", "columnlines", "columnspacing", "depth", "displaystyle", "fence", "form",
    "height", "largeop", "linebreak", "linethickness", "lspace", "mathcolor", "mathsize", "mathvariant", "maxsize",
    "minsize", "movablelimits", "notation", "rowlines", "rowspacing", "rspace", "scriptlevel", "separator", "stretchy",
    "voffset", "width",
})  # fmt: skip
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|gathered|eqnarray\*?)\}")
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def)(?![a-z])")  # a few can expand without bound
_SIGNS = frozenset("±∓−")
_BEFORE_A_TERM = frozenset("([{=≈≠<>≤≥,×·⋅")
_FUNCTIONS = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "exp", "ln", "log"})
_SURE_TO_FIT = 16  # symbols on a phone's line, where a formula cannot wrap
_LONGEST = 4_000
_PAGE_BUDGET = 100_000


def shape_formulas(body: Element) -> list[str]:
    """Returns the formulas that could not be converted, which are shown as code."""
    failed = []
    budget = _PAGE_BUDGET
    for element in list(body.iter("span", "div", "pre")):
        if not (found := _formula(element)):
            continue
        tex, is_block = found
        if not is_block and (element.tail or "")[:1].isdigit():  # prices, as in "$5-$10"
            remove(element, f"${tex}$")
            continue
        budget -= len(tex) + 15
        math = _convert(tex, is_block) if budget > 0 else None
        if math is None:
            failed.append(tex.strip())
            math = new("code", "formula-source", tex.strip())
        elif is_block or len(text_of(math)) > _SURE_TO_FIT:
            box = new("span", "formula" if is_block else "formula-inline")
            box.set("tabindex", "0")  # it may scroll sideways
            box.append(math)
            math = box
        replace(element, math)
        if element.tag != "span":
            replace(math, paragraph := new("p"))
            paragraph.append(math)
    return failed


def _formula(element: Element) -> tuple[str, bool] | None:
    """The TeX that an element holds, and whether it stands on a line of its own."""
    if element.tag == "pre":
        return (text_of(element), True) if len(element) and language_of(element[0]) == "math" else None
    names = classes(element)
    if "arithmatex" in names:
        return text_of(element).strip()[2:-2], element.tag == "div"
    if "math-inline" in names or "math-display" in names:
        return text_of(element), "math-display" in names
    return None


def _convert(tex: str, is_block: bool) -> Element | None:
    from latex2mathml.converter import convert_to_element

    if len(tex) > _LONGEST or _MACRO.search(tex):
        return None
    math = etree.Element("math", {"display": "block"} if is_block else {})
    try:
        _copy_children(
            convert_to_element(_ALIGNED.sub(r"\\\1{align*}", tex), display=math.get("display", "inline")), math
        )
    except Exception:  # the converter's errors have no common base, and include StopIteration and RecursionError
        return None
    return math


def _copy_children(source: "Converted", parent: Element) -> None:
    for child in source:
        attributes = {name: value for name, value in child.attrib.items() if name in _ATTRIBUTES}
        copy = etree.SubElement(parent, child.tag, attributes)
        if child.text:
            copy.text = FORBIDDEN.sub("", unescape(child.text))
        _copy_children(child, copy)
        if copy.tag in ("mi", "mo") and copy.text in _SIGNS:
            _space_sign(copy)
        elif copy.tag == "mi" and copy.text in _FUNCTIONS:  # as a letter, it would run into its neighbours
            copy.tag = "mo"
            copy.attrib.update({"lspace": "0.17em", "rspace": "0.17em"})


def _space_sign(sign: Element) -> None:
    """The converter makes ± a letter, and spaces the minus in "(-3)" as if it stood between two terms."""
    sign.tag = "mo"
    before = sign.getprevious()
    if before is not None and before.tag == "mo" and before.text in _BEFORE_A_TERM:
        sign.set("form", "prefix")
