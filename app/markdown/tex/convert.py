"""Converts TeX to MathML Core, which is the part of MathML that every browser draws."""

import re
from functools import cache
from typing import TYPE_CHECKING

from ..elements import Element, parse_html
from .chemistry import with_chemistry
from .reading import DEEPEST, Unconvertible, check_length

if TYPE_CHECKING:
    from math_core import LatexToMathML

# Common in MathJax and KaTeX, but unknown to the converter.
_MACROS = {
    "mbox": r"\text{#1}", "hbox": r"\text{#1}", "textnormal": r"\text{#1}", "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}", "displaylines": r"\begin{gathered}#1\end{gathered}",
    "cancelto": r"\cancel{#2}^{#1}", "sgn": r"\operatorname{sgn}", "LaTeX": r"\text{LaTeX}", "TeX": r"\text{TeX}",
    "KaTeX": r"\text{KaTeX}", "textdegree": "°", "euro": r"\text{€}", "ensuremath": "#1",
    "overarc": r"\overparen{#1}", "wideparen": r"\overparen{#1}", "lcm": r"\operatorname{lcm}",
}  # fmt: skip
_ENVIRONMENTS = {
    "split": "aligned", "smallmatrix": "matrix", "displaymath": "equation*", "flalign": "align", "flalign*": "align*",
    "eqnarray": "align", "eqnarray*": "align*",
}  # fmt: skip
_ESCAPED = frozenset(f"\\{sign}" for sign in "%&#$_")
_FORMULA_IN_TEXT = re.compile(r"(\\text[a-z]*+\{)((?:[^{}$\\]|\\.)*+)\$([^$]++)\$")
_DEFINITIONS = frozenset(("newcommand", "renewcommand", "providecommand", "def", "gdef", "edef", "xdef", "let"))
_TOKEN = re.compile(
    r"\\(?P<edge>begin|end) *\{(?P<name>[A-Za-z*]++)\}|(?P<number>\\(?:tag\*?|label) *\{(?:[^{}]|\{[^{}]*+\})*+\})"
    r"|(?P<gap>\\\\\*? *+\[ *+[-+]?[\d.,]*+ *+(?:pt|e[mx]|[cm]m|in|p[cx]|bp|mu|\\[a-z]++) *+\])"
    r"|\\(?P<command>[A-Za-z]++|.)|(?P<comment>(?<!\S)%[^\n]*+(?=\n))|[{}&%]"
)


def convert(formulas: list[tuple[str, bool]]) -> list[Element | str]:
    """For each TeX and whether it is displayed, its <math> or the reason that it has none.

    The formulas of a page go in together, since they share their equations' numbers and labels.
    """
    faults, jobs = {}, []
    for number, (tex, is_display) in enumerate(formulas):
        try:
            jobs.append((_as_latex(tex), is_display))
        except Unconvertible as fault:
            faults[number] = str(fault)
    converted = map(_parsed, _converter().convert_all(jobs))
    return [faults.get(number) or next(converted) for number in range(len(formulas))]


@cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML

    return LatexToMathML(macros=_MACROS, continue_on_error=True, allow_unreliable_rendering=True, id_prefix="eq:")


def _parsed(mathml: str) -> Element | str:
    if mathml.count("<") > 600 and _nesting(mathml) > 150:
        return "it is nested too deeply"
    element = parse_html(mathml)[0]
    if element.tag != "math":
        return element.get("title", "").partition(": ")[2].rstrip(".")
    return "it refers to a label that this page lacks" if "(??)" in mathml else element


def _nesting(mathml: str) -> int:
    depth = deepest = 0
    for tag in mathml.split("<")[1:]:
        depth += -1 if tag[0] == "/" else 0 if "/>" in tag else 1
        deepest = max(depth, deepest)
    return deepest


def _as_latex(tex: str) -> str:
    """Authors write for MathJax, which takes line breaks and numbers anywhere. LaTeX wants an environment for them."""
    check_length(tex)
    check_length(tex := with_chemistry(tex))
    while (outside := _FORMULA_IN_TEXT.sub(r"\1\2}{\3}\1", tex)) != tex:
        tex = outside
    depth = 0
    outermost: set[str] = set()
    numbers: list[str] = []
    is_numbered = tex.startswith(("\\begin{equation", "\\begin{eqnarray", "\\begin{multline", "\\begin{flalign")) or (
        tex.startswith(("\\begin{align", "\\begin{gather")) and not tex.partition("}")[0].endswith("ed")
    )

    def mend(token: re.Match[str]) -> str:
        nonlocal depth
        if token["command"] in _DEFINITIONS:  # the converter could expand it without bound
            raise Unconvertible(r"it defines a macro in another way than \newcommand{\name}{…}")
        if token["gap"]:  # the converter would show it
            outermost.update(() if depth else ("\\\\",))
            return "\\\\"
        if token[0] == "{" or token["edge"] == "begin":
            depth += 1
            if depth > DEEPEST:
                raise Unconvertible("it is nested too deeply")
        elif token[0] == "}" or token["edge"]:
            depth = max(0, depth - 1)
        elif not depth:
            outermost.add(token[0])
        if token["edge"]:
            return f"\\{token['edge']}{{{_ENVIRONMENTS.get(token['name'], token['name'])}}}"
        if token["number"] and depth and not is_numbered:  # within `aligned`, it numbers the whole
            numbers.append(token[0])
            return ""
        typed = "\\%" if token[0] == "%" else token[0]  # 50% is meant as it is written
        # In \text, the converter would drop the space.
        return f"{typed}{{}}" if typed in _ESCAPED and token.string.startswith(" ", token.end()) else typed

    if "eqnarray" in tex[:20]:
        tex = "\\\\".join("".join(row.rsplit("&", 1)) if row.count("&") == 2 else row for row in tex.split("\\\\"))
    tex = _TOKEN.sub(mend, tex) + "".join(numbers)
    has_number = bool(numbers) or any(token.startswith(("\\tag", "\\label")) for token in outermost)
    if "&" in outermost or not outermost.isdisjoint(("\\\\", "\\newline")):
        names = ("aligned", "align*") if "&" in outermost else ("gathered", "gather*")
        name = names[1] if has_number else names[0]
    elif has_number:
        name = "equation*" if "\\tag" in tex else "equation"
    else:
        return tex
    return f"\\begin{{{name}}}{tex}\\end{{{name}}}"
