r"""Turns school chemistry in mhchem's \ce{…} into plain TeX: counts, charges, states, isotopes, bonds and arrows."""

import re

from .reading import Unconvertible, argument

_ARROWS = {
    "<-->": "rightleftarrows", "<->": "leftrightarrow", "<=>": "rightleftharpoons", "->": "rightarrow",
    "<-": "leftarrow", "→": "rightarrow", "⟶": "rightarrow", "←": "leftarrow", "⇌": "rightleftharpoons",
}  # fmt: skip
_SIGNS = {
    "+": "+", "=": "=", "-": "{-}", "{-}": "{-}", "#": r"{\equiv}", "≡": r"{\equiv}", ",": r"{,}\ ",
    "*": r"\cdot ", ".": r"\cdot ", "·": r"\cdot ", r"\cdot": r"\cdot ",
    "^": "{↑}", "↑": "{↑}", r"\uparrow": "{↑}", "v": "{↓}", "↓": "{↓}", r"\downarrow": "{↓}",
}  # fmt: skip
_STATE = r"\([^\W\dA-Z]{1,4}\)"
_ENDS = rf"(?=$|[\s,)\]_]|{_STATE}|->|<[-=])"  # a formula, so that a sign before it is a charge
_ENDS_POLYMER = r"[)\]]_?\{?n"
# As in SO4-2, Ca++ and SO4 2-.
_LOOSE_CHARGE = re.compile(rf"(?<=[\w)\]])(?:[+-]\d++(?![/.,]|\s*+[A-Z(\[])|\+\+|--(?!>))|(?<=\s)\d[+-]{_ENDS}")
_ISOTOPE = r"\^\{?(?P<mass>\d++)\}?(?:_\{?(?P<protons>-?\d++)\}?)?|_\{?(?P<protons2>-?\d++)\}?\^\{?(?P<mass2>\d++)\}?"
_PIECE = re.compile(
    rf"""(?P<arrow>{"|".join(_ARROWS)})(?!>) (?:\[(?P<above>[^\]]*+)\])? (?:\[(?P<below>[^\]]*+)\])?
    | (?<![\w)\]}}]) (?:{_ISOTOPE}) (?P<nuclide>[A-Za-z][a-z]?)
    | (?P<words> {_STATE} | [A-Z]?[^\W\d_A-Z]{{2,}}+ ) | _\{{(?P<lowered> {_STATE} )\}}
    | (?: (?P<atom> Dy | [A-Z][a-w]?+ | [ep](?![a-z]) ) | (?P<closing> [)\]] ) )
        (?: (?P<count> \d++ | [xyz] | (?<=[)\]])n ) | _(?P<index> \d++ | [a-z] | \{{[\w+\-(),. ]++\}} ) )?
        (?: \^(?P<charge> \d*+[+-] | \d++ | \{{[\dIV+\- ]++\}} ) | (?P<sign> [+-] )(?!{_ENDS_POLYMER}){_ENDS} )?
    | (?P<numerator>\d++)/(?P<denominator>\d++) | (?P<fraction> \\frac\{{\d++\}}\{{\d++\}} )
    | (?P<amount> \d++(?:[.,]\d++)?+ | [nxyz](?![a-z]) )
    | (?P<alone> [\^v](?!\S) | \{{-\}} | [-+=\#≡,*.·↑↓](?![<>]) | \\(?:cdot|uparrow|downarrow)\b )
    | (?P<opening> [(\[] ) | (?P<space> \s++ )""",
    re.VERBOSE,
)
_FORM_MOLECULES = frozenset(("H", "He", "C", "N", "O", "F", "Cl", "Br", "I", "Hg"))


def with_chemistry(tex: str) -> str:
    while found := re.search(r"\\ce(?![A-Za-z])", tex):
        typed, end = argument(tex, found.end())
        plain, is_whole = _equation(typed.strip()), not found.start() and end == len(tex)
        tex = plain if is_whole else f"{tex[: found.start()]}{{{plain}}}{tex[end:]}"  # a line can break only if whole
    return tex


def _equation(typed: str) -> str:
    parts, at, last = [], 0, None
    while at < len(typed):
        if loose := _LOOSE_CHARGE.match(typed, at):
            raise Unconvertible(f'"{loose[0]}" may be a charge or a count: write those as in SO4^2- and C_nH_{{2n+2}}')
        piece = _PIECE.match(typed, at)
        if not piece or (piece["amount"] and last and last["atom"] and last.end() == at):
            raise Unconvertible(rf'\ce does not know "{typed[at : at + 12]}"')
        at = piece.end()
        if piece["sign"] == "-" and re.search(r"(?<![^\s(\[])-\w++$", typed[: at - 1]):
            raise Unconvertible(f'"{piece[0]}" could end in a bond or a charge: write {{-}} or ^-')
        if piece["space"]:
            continue
        is_operand = not (piece["arrow"] or piece["alone"] or piece["closing"])
        follows_space = typed[piece.start() - 1].isspace()
        if last and is_operand and not (last["arrow"] or last["alone"]) and (follows_space or last["amount"]):
            parts.append(r"\," if last["amount"] or last["numerator"] or last["fraction"] else r"\ ")
        parts.append(_as_tex(piece, follows_space))
        last = piece
    return "".join(parts)


def _as_tex(piece: re.Match[str], follows_space: bool) -> str:
    if arrow := _ARROWS.get(piece["arrow"]):
        if not (piece["above"] or piece["below"]):
            return rf"\{arrow} "
        arrow = arrow.replace("rightleftarrows", "tofrom")
        return rf"\x{arrow}[{_condition(piece['below'] or '')}]{{{_condition(piece['above'] or '')}}}"
    if piece["nuclide"]:
        mass, protons = piece["mass"] or piece["mass2"], piece["protons"] or piece["protons2"] or ""
        return rf"\prescript{{{mass}}}{{{protons}}}{{\mathrm{{{piece['nuclide']}}}}}"
    if piece["atom"] or piece["closing"]:
        count, charge = piece["count"] or piece["index"] or "", piece["charge"] or piece["sign"] or ""
        if piece["sign"] and count.isdigit() and piece["count"]:
            count, charge = _count_or_charge(piece)
        scripts = "".join(rf"{sign}{{\mathrm{{{text}}}}}" for sign, text in (("_", count), ("^", charge)) if text)
        return (piece["closing"] or rf"\mathrm{{{piece['atom']}}}") + scripts
    if words := piece["words"] or piece["lowered"]:
        return rf"\text{{{words}}}"
    if piece["numerator"]:
        return rf"\tfrac{{{piece['numerator']}}}{{{piece['denominator']}}}"
    if piece["alone"]:
        return "{=}" if piece[0] == "=" and not follows_space else _SIGNS[piece[0]]
    return piece[0].replace(",", "{,}")


def _count_or_charge(piece: re.Match[str]) -> tuple[str, str]:
    """With no "^", the digit is a count in NH4+ and a charge in Fe3+. O2- and SO42- could be read in two ways."""
    digits, sign, before = piece["count"], piece["sign"], piece.string[: piece.start()]
    is_alone = not re.search(r"[A-Za-z)\]]\d*+$", before) and piece[0][0] != ")"
    if len(digits) > 1 or (is_alone and piece["atom"] in _FORM_MOLECULES):
        raise Unconvertible(f'"{piece[0]}" could hold a count or a charge: put ^ before the charge')
    return ("", digits + sign) if is_alone or piece["closing"] == "]" else (digits, sign)


def _condition(typed: str) -> str:
    r"""What stands over or under an arrow: a catalyst, words, or TeX such as \Delta."""
    if "\\" in typed:
        return typed.replace("$", "")
    try:
        return _equation(typed.strip())
    except Unconvertible:
        return rf"\text{{{typed}}}"
