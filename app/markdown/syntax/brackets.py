r"""Tells a formula in \( \) or \[ \] from prose, since that is also how Markdown escapes a bracket."""

import re
from collections.abc import Container
from typing import Literal

from ..dollars import Verdict, reads_as_words

Look = Literal["formula", "likely", "either", "word", "prose"]
"""What a text looks like by itself: 2x + 1, x, 1921, sic, see the appendix."""

ONLY_TEX = re.compile(r"(?<!\\)(?:\\[A-Za-z,;{]|\^|_[{\d])")
_NAMES = re.compile(r"\\(?:text\w*+|ce)\{[^{}]*+\}|\\[A-Za-z]++|\b(?:sin|cos|tan|cot|log|exp|min|max|mod|[A-Z]{3,4})\b")
_OPERATION = re.compile(
    r"[\w)\]|!'°%] ?(?:[+*<>=×÷·±≤≥≠≈−]|[<>!]=| [-/] ) ?[-−(\[|]*+\w|^[-−]\d|\b[A-Za-z](?:'*+\(|_\w)|[²³√]"
)
_NOT_TEX = re.compile(r'^[\',;)]|"|://|\d–\d|\\[_*.+-]|\b[a-z]\.[a-z]\.')  # converters escape much else, too
_RELATES_WORDS = re.compile(r"[=×]| [+*] ")
_WORD = re.compile(r"[a-z]{4}")
_LETTERS = re.compile(r"[^\W\d_]{2}")


def has_words(tex: str) -> bool:
    return reads_as_words(_NAMES.sub("x", tex).strip())


def look_of(tex: str, *, is_set_off: bool) -> Look:
    """One `is_set_off` by spaces within its brackets or by doubled backslashes, as no converter would write it."""
    tex = " ".join(tex[:400].split())
    if ONLY_TEX.search(tex):
        return "formula"
    if not tex or _NOT_TEX.search(tex):
        return "prose"
    if has_words(tex):
        return ("likely" if is_set_off else "either") if _RELATES_WORDS.search(tex) else "prose"
    if _WORD.search(tex) and not is_set_off:
        return "either" if _OPERATION.search(tex) else "word"
    if is_set_off or _OPERATION.search(tex):
        return "formula"
    return "likely" if any(map(str.isalpha, tex)) and not _LETTERS.search(tex) else "either"


def verdict_on(look: Look, on_page: Container[Look]) -> Verdict:
    """What the text itself leaves open is settled by how the page uses such brackets elsewhere."""
    has_formulas, has_prose = "formula" in on_page, "prose" in on_page or "word" in on_page
    if look == "formula" or look == "prose":
        return "formula" if look == "formula" else "text"
    if has_prose and not has_formulas:
        return "doubtful" if look == "likely" else "text"
    if look == "likely" or (look == "either" and not has_prose and (has_formulas or "likely" in on_page)):
        return "formula"
    return "doubtful"
