"""Spells a simple formula as plain text, for titles and descriptions."""

import re
import unicodedata

_SYMBOLS = {
    "times": "×", "cdot": "·", "div": "÷", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠",
    "neq": "≠", "approx": "≈", "infty": "∞", "to": "→", "rightarrow": "→", "in": "∈", "cup": "∪", "cap": "∩",
    "subset": "⊂", "ldots": "…", "dots": "…", "sqrt": "√", "circ": "°", "sin": "sin ", "cos": "cos ", "tan": "tan ",
    "log": "log ", "ln": "ln ", "lambda": "λ", "Lambda": "Λ", "left": "", "right": "", "LaTeX": "LaTeX", "TeX": "TeX",
    ",": " ", ";": " ", " ": " ", "%": "%",
}  # fmt: skip
_SCRIPTS = {
    "^": dict(zip("0123456789+-ni°", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ°", strict=True)),
    "_": dict(zip("0123456789+-aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑᵢⱼₖₘₙₓ", strict=True)),
}
_STYLED = re.compile(r"\\(?:text|math[a-z]+|operatorname)\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac\{(\\?\w+)\}\{(\w|\d+|\\\w+)\}(?!\w)")
_ROOT = re.compile(r"\\sqrt\{(\w|\d+)\}")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_SCRIPT = re.compile(r"([\^_])(?:\{([^{}]*)\}|(.))")


def spell(tex: str) -> str | None:
    """None if the formula cannot be written on one line without its source showing."""
    if len(tex) > 80:
        return None
    text = _ROOT.sub(r"√\1", _FRACTION.sub(r"\1/\2", _STYLED.sub(r"\1", tex)))
    text = _SCRIPT.sub(_script, _COMMAND.sub(_symbol, text))
    return None if re.search(r"[\\^_{}&]", text) else text


def _symbol(found: re.Match[str]) -> str:
    name = found[1]
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}")
    except KeyError:
        return found[0]


def _script(found: re.Match[str]) -> str:
    return "".join(_SCRIPTS[found[1]].get(character, found[1]) for character in found[2] or found[3] or "")
