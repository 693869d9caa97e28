"""Tells a formula from prices and shell variables, whose dollar signs pair up just as well."""

import re
import unicodedata
from typing import Literal

Verdict = Literal["formula", "text", "doubtful"]

_ONLY_TEX = re.compile(r"\\[A-Za-z]|[_^][\\{\d+-]")
_WORD_IN_SENTENCE = re.compile(r"[^\W\d_]{3}[,.:;]?\s|\s[^\W\d_]{3}")
_BETWEEN_PRICES = re.compile(r"\d.*\s\(?[^\W\d_]{2}\s+\d[\d.,]*", re.DOTALL).fullmatch  # from $5 to 10$
_MARKUP = ("**", "](", "`", "</", "$")
_LAST_GREEK = "\u03ff"  # Latin comes before it, and so do ℝ and 𝐱 once they are decomposed


def judge(text: str, start: int, end: int, signs: int = 1) -> Verdict:
    """What `text[start:end]` is. It opens and closes with so many dollar signs."""
    tex, before, after = text[start + signs : end - signs], text[start - 1 : start], text[end : end + 1]
    if _ONLY_TEX.match(tex) or (len(tex) > 2 and tex[0] == tex[-1] == "`"):  # 90$^\circ$; GitHub's $`x`$
        return "formula"
    if before.isdigit() or after.isdigit() or not tex.strip(" |\n"):  # 5$ or 20$; $5 or $20
        return "text"
    if len(tex) > 1 and tex[0] in "'\",;)":  # the end of a pattern, as in '^a$'
        return "text"
    if (
        before in ("/", "=", "&", "?") and "://" in text[max(0, start - 200) : start].split()[-1]
    ):  # within a bare address
        return "text"
    # In $HOME/bin:$PATH the second sign opens a name, while in $n$th it closes a formula.
    opens_name = after.isascii() and (after.isalpha() or after in ("{", "("))
    is_name = (tex[0] == "{" or tex[:2].isupper()) and (after == "{" or after.isupper())
    is_name = is_name or (len(tex) > 3 and tex.isalpha() and tex.islower())
    if opens_name and (is_name or tex[-1] in '/:;,.([<>=*_~@|"-–—'):
        return "text"
    if "\\" in tex and _ONLY_TEX.search(tex):
        return "formula"
    if any(mark in tex.replace("\\$", "") for mark in _MARKUP) or (signs == 2 and after == "$"):
        return "text"
    if (reads_as_words(tex) or _BETWEEN_PRICES(tex[:200])) and not any(sign in tex for sign in "^_=+<"):
        return "text" if opens_name or tex[0].isdigit() else "doubtful"
    return "formula"


def reads_as_words(tex: str) -> bool:
    """Whether it holds words with spaces between them, or letters of a script that names no variables."""
    letters = () if tex.isascii() else filter(str.isalpha, tex[:200])
    is_foreign = any(unicodedata.normalize("NFKD", letter)[0] > _LAST_GREEK for letter in letters)
    return is_foreign or bool(_WORD_IN_SENTENCE.search(tex))
