"""Spells inline HTML and its formulas as one line of plain text, for titles, outlines and descriptions."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from ..model.text.plaintext import clean_line
from . import attributes
from .elements import Element, is_hidden, text_of
from .source import GAP, HELD, OPEN, Held, Source

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han
_UNSEEN = frozenset(("script", "style", "svg", "rt", "rp", "iframe"))
_WRAPPED_UNSPACED = f"(?<=[{UNSPACED}。，、])\n(?=[{UNSPACED}])"  # compiled only when needed, as it takes 3 ms
# What python-markdown's extensions take up, though the parser that reads summaries does not.
_DECORATION = re.compile(
    rf"{attributes.ATTRIBUTE_LIST}|(?<![\w:]):(?P<emoji>[a-z][a-z0-9_+-]++):(?![\w:])"
    r"|(?P<sign>==|\^\^)(?=\S)(?P<marked>[^=^]++)(?<=\S)(?P=sign)"
)
_ICONS = ("material-", "octicons-", "fontawesome-", "simple-", "lucide-")
_RAISED = str.maketrans("0123456789+−abcdkmnprtxyi∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵏᵐⁿᵖʳᵗˣʸⁱ°′")
_LOWERED = str.maketrans("0123456789+−aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑᵢⱼₖₘₙₓ")
_SPACED = frozenset("=≠≈<>≤≥→←↔⇌⇄⇒⇔∈≡+−±×÷")
_SCRIPTED = ("msup", "msub", "msubsup", "mover", "munder", "munderover")
_ROOTS = ("msqrt", "mroot")
_LINES = frozenset("_‾―\u0305\u0332")  # each is drawn over or under, as its element says
_BRACES = frozenset("⏞⏟⎴⎵")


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
    text = spelled(held)
    text = held.text if text is None else text
    return GAP if is_prose and any(sign in text for sign in "\\^_;") else text


def spelled(formula: Held) -> str | None:
    """None for one that cannot be converted."""
    from .tex.convert import convert

    math = convert([(formula.tex, False)])[0]
    return None if formula.fault or isinstance(math, str) else spell(math)


def spell(math: Element, is_tight: bool = False) -> str:
    """As a formula is typed on one line: (a+b)/2, x², √(x+1)."""
    tag = math.tag
    if not len(math):
        text = (math.text or "").strip("\u2061\u2062\u2063")
        if tag == "mspace" or math.text == "\u2061":
            width = math.get("width") or math.get("lspace") or "0"
            return "" if width == "0" or width.startswith("-") else " "
        is_spaced = not is_tight and math.getprevious() is not None and math.get("rspace") != "0"
        return f" {text} " if is_spaced and text in _SPACED else ", " if is_spaced and text == "," else text
    if tag in ("mtable", "mtr"):
        return ("; " if tag == "mtable" else " ").join(spell(child).strip() for child in math)
    if tag == "mphantom":
        return ""
    if tag == "menclose" and "strike" in math.get("notation", ""):
        return _each_with(_row(math, True), "\u0336")
    if tag == "msqrt":
        return _root(_row(math, True).strip())
    if tag == "mmultiscripts" and len(math) == 4 and math[1].tag == "mprescripts":
        return _script("^", spell(math[3], True)) + _script("_", spell(math[2], True)) + spell(math[0], True)
    if tag not in ("mfrac", "mroot", *_SCRIPTED):
        return _row(math, is_tight)
    first, *rest = (spell(child, True).strip() for child in math)
    if tag == "mfrac":
        return f"{_grouped(first)}/{_grouped(rest[0])}" if _is_fraction(math) else f"{first}; {rest[0]}"
    if tag == "mroot":
        return _script("^", rest[0]) + _root(first)
    if tag in ("mover", "munder") and (accented := _accented(first, rest[0], tag == "mover")):
        return accented
    signs, inner = "^" if tag in ("msup", "mover") else "_^", _unwrapped(math[0])
    if inner.tag in ("mover", "munder") and inner[-1].text in _BRACES:  # a brace's label is no power or index
        return f"({first}){signs[0]}({rest[0]})"
    base = f"({first})" if inner.tag in ("mfrac", *_ROOTS) or inner.tag == tag == "msup" else first
    return base + "".join(_script(sign, text) for sign, text in zip(signs, rest, strict=False))


def _row(math: Element, is_tight: bool) -> str:
    """On one line, a fraction or a root would take in its neighbours: 1/2x, √2x and a^Nb need brackets."""
    parts = [spell(child, is_tight) for child in math]
    for at, child in enumerate(map(_unwrapped, math)):
        has_bare_script = child.tag in _SCRIPTED and parts[at][-2:-1] in ("^", "_")
        if child.tag not in _ROOTS and not _is_fraction(child) and not has_bare_script:
            continue
        before, after = "".join(parts[:at]).rstrip()[-1:], "".join(parts[at + 1 :]).lstrip()[:1]
        if has_bare_script:
            parts[at] = f"{parts[at][:-1]}({parts[at][-1]})" if after.isalnum() else parts[at]
            continue
        takes_next = after.isalnum() or after in ("(", "!") or (child.tag == "mfrac" and after in ("√", "/"))
        takes_last = child.tag != "msqrt" and (before.isalnum() or before in ("/", "÷", ")"))
        if not takes_next and at and math[at - 1].tag == "mn" and parts[at].replace("/", "").isdecimal():
            parts[at] = f" {parts[at]}"  # two and a half
        elif takes_next or takes_last:
            parts[at] = f"({parts[at]})"
    return "".join(parts)


def _unwrapped(math: Element) -> Element:
    while len(math) == 1 and math.tag in ("mrow", "mstyle", "mpadded"):
        math = math[0]
    return math


def _is_fraction(math: Element) -> bool:
    """One with no line is the inside of a binomial coefficient."""
    return math.tag == "mfrac" and not re.fullmatch(r"[0.]+[a-z%]*", math.get("linethickness", ""))


def _root(text: str) -> str:
    return f"√{text}" if text.isdecimal() or len(text) == 1 else f"√({text})"


def _grouped(text: str) -> str:
    is_whole = text.isdigit() or len(text.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ₀₁₂₃₄₅₆₇₈₉!").lstrip("√d∂Δ")) <= 1
    return text if is_whole else f"({text})"


def _script(sign: str, text: str) -> str:
    table = _RAISED if sign == "^" else _LOWERED
    if all(ord(character) in table for character in text):
        return text.translate(table)
    return sign + (text if len(text) == 1 else f"({text})")


def _accented(base: str, mark: str, is_over: bool) -> str:
    """Gives "" if the mark is no accent. One that combining characters cannot show is spelled as a script."""
    if mark in _BRACES:
        return base
    if mark in _LINES or (mark == "¯" and (len(base) > 1 or not is_over)):
        if base.isalnum():  # over A∪B, it could not be told from a line over each letter
            return _each_with(base, "\u0305" if is_over else "\u0332")
        return f"({base})^‾" if is_over else f"({base})_"
    accent = {"ˆ": "\u0302", "^": "\u0302", "~": "\u0303", "ˉ": "\u0304", "ˇ": "\u030c", "→": "\u20d7"}.get(mark)
    accent = accent or unicodedata.normalize("NFKD", mark).strip()
    is_combining = bool(accent) and bool(unicodedata.combining(accent[0]))
    if is_combining and is_over and len(base) == 1:
        return base + accent
    shown = "→" if accent == "\u20d7" else f"◌{accent}" if is_combining else ""
    return shown and f"({base}){'^' if is_over else '_'}{shown}"


def _each_with(text: str, mark: str) -> str:
    return "".join(character + mark for character in text)
