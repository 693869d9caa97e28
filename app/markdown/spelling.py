"""Spells inline HTML and its formulas as one line of plain text, for titles, outlines and descriptions."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from ..model.plaintext import clean_line
from . import attributes
from .elements import Element, is_hidden, text_of
from .source import GAP, HELD, OPEN, Source

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han
_UNSEEN = frozenset(("script", "style", "svg", "rt", "rp", "iframe"))
_WRAPPED_UNSPACED = f"(?<=[{UNSPACED}。，、])\n(?=[{UNSPACED}])"  # compiled only when needed, as it takes 3 ms
# What python-markdown's extensions take up, though the parser that reads summaries does not.
_DECORATION = re.compile(
    rf"{attributes.ATTRIBUTE_LIST}|(?<![\w:]):(?P<emoji>[a-z][a-z0-9_+-]++):(?![\w:])"
    r"|(?P<sign>==|\^\^)(?=\S)(?P<marked>[^=^]++)(?<=\S)(?P=sign)"
)
_ICONS = ("material-", "octicons-", "fontawesome-", "simple-", "lucide-")
_RAISED = str.maketrans("0123456789+−ni∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ°′")
_LOWERED = str.maketrans("0123456789+−aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑᵢⱼₖₘₙₓ")
_SPACED = frozenset("=≠≈<>≤≥→⇒⇔∈≡+−±×÷")


def plain_text(element: Element, source: Source, *, is_prose: bool = False) -> str:
    """In prose, a GAP stands for each formula that one line would garble. Elsewhere it is spelled all the same."""
    text = _words(element, str) if len(element) else element.text or ""
    if ("{" in text or ":" in text or "=" in text or "^" in text) and _DECORATION.search(text):
        text = _words(element, partial(_DECORATION.sub, _undecorate))
    if not text.isascii():
        text = re.sub(_WRAPPED_UNSPACED, "", text) if "\n" in text else text
        if OPEN in text:
            text = HELD.sub(lambda token: _formula(source, token, is_prose), text)
        if not is_prose:
            text = text.replace(GAP, "")
    return clean_line(text)


def _words(element: Element, clean: Callable[[str], str]) -> str:
    """`clean` gets the text outside code."""
    parts = [clean(element.text or "")]
    for child in element:
        tag = child.tag
        if is_hidden(child):
            pass
        elif tag == "code":
            code = text_of(child) if len(child) else child.text or ""
            parts.append(code.partition(" ")[2] if code.startswith("#!") and code[2:3].isalpha() else code)
        elif tag == "br":
            parts.append(" ")
        elif tag not in _UNSEEN and not (tag == "sup" and "footnote" in child.get("class", "")):
            parts.append(_words(child, clean) if len(child) else clean(child.text or ""))
        parts.append(clean(child.tail or ""))
    return "".join(parts)


def _undecorate(found: re.Match[str]) -> str:
    name = found["emoji"]
    if not name or name.startswith(_ICONS):
        return found["marked"] or ""
    from pymdownx.gemoji_db import emoji  # type: ignore[import-untyped]

    points = emoji.get(found[0], {}).get("unicode")
    return "".join(chr(int(point, 16)) for point in points.split("-")) if points else found[0]


def _formula(source: Source, token: re.Match[str], is_prose: bool) -> str:
    held = source.held_as(token[1])
    if is_prose and (held.kind == "display" or len(held.text) > 80):
        return GAP
    from .tex import convert

    math = convert([(held.text, False)])[0]
    text = held.text if isinstance(math, str) else spell(math)
    return GAP if is_prose and any(sign in text for sign in "\\^_;") else text


def spell(math: Element, is_tight: bool = False) -> str:
    """As a formula is typed on one line: (a+b)/2, x², √(x+1)."""
    tag = math.tag
    if not len(math):
        text = (math.text or "").strip("\u2061\u2062\u2063")
        if tag == "mspace" or math.text == "\u2061":
            width = math.get("width") or math.get("lspace") or "0"
            return "" if width == "0" or width.startswith("-") else " "
        is_infix = text in _SPACED and math.getprevious() is not None and math.get("rspace") != "0"
        return f" {text} " if is_infix and not is_tight else ", " if text == "," and not is_tight else text
    if tag in ("mtable", "mtr"):
        return ("; " if tag == "mtable" else " ").join(spell(child).strip() for child in math)
    if tag == "mphantom":
        return ""
    if tag not in ("mfrac", "msqrt", "mroot", "msup", "msub", "msubsup", "mover", "munder", "munderover"):
        parts = [spell(child, is_tight) for child in math]
        for number, child in enumerate(math[:-1]):
            if child.tag == "mfrac" and (parts[number + 1][:1].isalnum() or parts[number + 1][:1] in ("(", "√")):
                parts[number] = f"({parts[number]})"  # 1/2x would read as 1/(2x)
            if math[number + 1].tag == "mfrac" and child.tag == "mn":  # and two and a half as 21/2
                parts[number] += " "
        return "".join(parts)
    first, *rest = (spell(child, True).strip() for child in math)
    if tag == "mfrac":
        return f"{first}; {rest[0]}" if math.get("linethickness") == "0" else f"{_grouped(first)}/{_grouped(rest[0])}"
    if tag == "msqrt":
        return "√" + _grouped(first + "".join(rest))
    if tag == "mroot":
        return f"{_script('^', rest[0])}√{_grouped(first)}"
    if "true" in (math.get("accent"), math.get("accentunder")):
        return first + "".join(_combining(mark) for mark in rest)
    signs = "^" if tag in ("msup", "mover") else "_^"
    base = f"({first})" if math[0].tag == "mfrac" else first
    return base + "".join(_script(sign, text) for sign, text in zip(signs, rest, strict=False))


def _grouped(text: str) -> str:
    is_whole = text.isdigit() or len(text.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ₀₁₂₃₄₅₆₇₈₉!").lstrip("√d∂Δ")) <= 1
    return text if is_whole else f"({text})"


def _script(sign: str, text: str) -> str:
    table = _RAISED if sign == "^" else _LOWERED
    if all(ord(character) in table for character in text):
        return text.translate(table)
    return sign + (text if len(text) == 1 else f"({text})")


def _combining(mark: str) -> str:
    mark = {"ˆ": "\u0302", "¯": "\u0304", "→": "\u20d7"}.get(mark) or unicodedata.normalize("NFKD", mark).strip()
    return mark if mark and unicodedata.combining(mark[0]) else ""
