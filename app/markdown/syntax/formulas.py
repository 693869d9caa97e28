"""Sets formulas aside, so that neither dialect reads Markdown in them and both find the same ones."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import Literal

from msgspec.structs import replace

from ..dollars import Verdict, judge
from ..layout import Layout, blanked
from ..signs import holds
from ..source import BLANK, Edit, Held, Note, is_alone, margin_of, remark_on
from ..tex.macros import DEFINING, Macros
from ..tex.reading import Unconvertible
from .brackets import ONLY_TEX, Look, has_words, look_of, verdict_on

# The parser knows only dollar signs, and ends $$ at a line that starts with "-" or "=". None spans a blank line.
_NEXT_LINE = r"\n(?![ \t>]*+\n)"
_DELIMITED = re.compile(
    rf"""\\\\\( (?P<mdbook_round> (?:[^\\\n]++|\\(?!\\?[()]).|{_NEXT_LINE})++ ) \\\\\)
    | \\\\\[ (?P<mdbook_square> (?:[^\\\n]++|\\{{4}}|\\(?!\\?[\[\]]).?|{_NEXT_LINE})++ ) \\\\\]
    | (?P<mdbook_lone> \\\\[\[(] )
    | \\[\\$]
    | \$\$ (?P<dollars> (?:[^$\\\n]++|\\.?|\$(?!\$)|{_NEXT_LINE})++ ) \$\$
    | \$ (?= (?P<spaced> (?:[^$\\\n]++|\\.)++ ) \$(?!\$) )
    | \\\( (?P<round> (?:[^\\\n]++|\\[^()\n]|{_NEXT_LINE})++ ) \\\)
    | \\\[ (?P<square> (?:[^\\\n]++|\\[^\[\]\n]|{_NEXT_LINE})++ ) \\\]
    | (?P<lone> \$\$ | \\[\[(] )
    | (?P<definition> {DEFINING} [*{{\\] .*\}} )
    | (?P<whole> \\begin\{{(?P<name>[A-Za-z]++\*?)\}}
        (?:[^\\\n]++|\\(?!(?:begin|end)\{{(?P=name)\}}).?|{_NEXT_LINE}){{0,600}}+ \\end\{{(?P=name)\}} )""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[\\$]")  # which starts any of those, and is found twenty times as fast
# Most formulas' dollar signs have no space on their inner side, unlike a shell's prompts and most of its variables.
_FROM_OPENING_DOLLAR = re.compile(r"\$(?=\S)(?:[^\n]++|\n(?!\n))*+")  # to the end of its paragraph
_CLOSING_DOLLAR = re.compile(r"\$(?<=\S\$)")
_SPACED_DOLLARS = re.compile(r"\$(?: |[^$\n`\\^]*+[\\^])[^$\n`]*+\$")
_DEFINES = re.compile(DEFINING).search
_MATH_FENCE = re.compile(r"(?:```|~~~)[`~]*+ *+[{.]*+math\b")
_MDBOOK_ESCAPE = re.compile(r"(\\\\)\\\\?|\\(\\(?=\S)|[_*])")  # there, Markdown is read before TeX is
# The rest of a paragraph up to the next formula, and what in it shows that a formula was left open.
_UNCLOSED = re.compile(rf"(?:[^$\\\n]++|\\(?![\[(])|{_NEXT_LINE})*+")
_SIGN_OF_TEX = re.compile(r"(?<=[\w)}])\*++(?=[\w(\\])|\\(?=[a-z]++\{)", re.ASCII)
# The start of a link's address, in which a backslash only escapes a bracket.
_ADDRESS_SO_FAR = re.compile(
    r"(?:(?:\]\(|\[(?!\^)[^\[\]]++\]: ++)(?:[^\s()\\]|\\.)++|://(?:[!-'*-;=?-\[\]-~]|\\.)++)\Z"
)
_MARKUP = re.compile(r"[\\*_~^<\[\]]")
_DOUBTFUL = Note(
    "ambiguous",
    "this may be meant for a formula, but is shown as typed",
    r"write a formula as $x$, with no blank line and its words in \text{ }; in text, write \$ and plain brackets",
)


def may_contain_formula(text: str) -> bool:
    if "$" in text and (
        any(map(_CLOSING_DOLLAR.search, _FROM_OPENING_DOLLAR.findall(text))) or _SPACED_DOLLARS.search(text)
    ):
        return True
    if "\\" in text and ("\\(" in text or "\\[" in text or "\\end{" in text or _DEFINES(text)):
        return True
    return (holds(text, "```") or holds(text, "~~~")) and "math" in text and bool(_MATH_FENCE.search(text))


def edits(text: str, prose: str, layout: Layout, macros: Mapping[str, str]) -> list[Edit]:
    """`macros` are the site's."""
    inline = [(start, end) for start, end in layout.formulas if prose[start] == prose[end - 1] == "$"]
    found = [_hold(text, layout, start, end, text[start + 1 : end - 1].strip("`"), "inline") for start, end in inline]
    found += _fenced(text, layout)
    found += _delimited(text, blanked(prose, inline), layout)
    found += (remark_on(offset, _DOUBTFUL) for offset in layout.doubtful if prose[offset] == "$")
    return list(_expanded(found, macros)) if macros or _DEFINES(text) else found


def _expanded(found: list[Edit], of_site: Mapping[str, str]) -> Iterator[Edit]:
    found.sort(key=lambda edit: edit.start)
    macros = Macros(of_site, (edit.new.text for edit in found if isinstance(edit.new, Held)))
    for edit in found:
        if isinstance(held := edit.new, Held):
            try:
                held = replace(held, expanded=macros.expand(held.text.replace(BLANK, "")))
            except Unconvertible as fault:
                held = replace(held, expanded="", fault=str(fault))
        yield replace(edit, new=held)


def _fenced(text: str, layout: Layout) -> Iterator[Edit]:
    """The fence itself stays, as its attributes may hide it."""
    ends = dict(layout.code)
    for start, code in layout.fences:
        if _MATH_FENCE.match(text, start):
            lines, _, last = text[code : ends[start]].rpartition("\n")
            tex = f"{lines}\n{last}".rstrip() if last.strip(" \t>`~") else lines
            yield _hold(text, layout, code, code + len(tex), tex, "display")


def _delimited(text: str, prose: str, layout: Layout) -> Iterator[Edit]:
    open_questions: list[tuple[re.Match[str], str, Look]] = []
    looks: dict[str, set[Look]] = {"round": set(), "square": set(), "spaced": set()}
    at = 0
    while sign := _SIGN.search(prose, at):
        found = _DELIMITED.match(prose, sign.start())
        at = (found or sign).end()
        if not found or not (kind := found.lastgroup):
            continue
        if sign[0] == "\\" and _ADDRESS_SO_FAR.search(prose, max(0, sign.start() - 300), sign.start()):
            at = sign.end() + 1
        elif kind.endswith("lone"):
            yield from _left_open(text, found)
        elif kind in ("dollars", "whole", "definition"):
            yield from _acted_on(text, layout, found, _judge(text, found, kind))
        elif kind == "spaced" and _spans_cells(text, layout, found):
            at = found.end(kind) + 1
            yield from _acted_on(text, layout, found, "formula")
        elif look := _look_of_spaced(text, found) if kind == "spaced" else _look_of_bracketed(text, found, kind):
            at = max(at, found.end(kind) + 1)
            looks[family := kind.removeprefix("mdbook_")].add(look)
            open_questions.append((found, family, look))
    if "formula" in looks["round"] | looks["square"]:
        looks["round"].add("formula")
        looks["square"].add("formula")
    for found, family, look in open_questions:
        verdict = verdict_on(look, looks[family])
        may_lose_signs = verdict == "text" and look == "either" and "*" in found[0]
        yield from _acted_on(text, layout, found, "doubtful" if may_lose_signs else verdict)


def _left_open(text: str, opening: re.Match[str]) -> Iterator[Edit]:
    """Where a closing delimiter was forgotten or mistyped, 2*3*4 must not be shown as 234."""
    rest = _UNCLOSED.match(opening.string, opening.end())
    signs = list(_SIGN_OF_TEX.finditer(opening.string, *rest.span())) if rest else []
    if signs or is_alone(text, *opening.span()):
        yield remark_on(opening.start(), _DOUBTFUL)
        for sign in (opening, *signs):
            yield Edit(*sign.span(), "".join(f"&#{ord(letter)};" for letter in sign[0]))


def _judge(text: str, found: re.Match[str], kind: str) -> Verdict:
    if is_alone(text, *found.span()):
        return "formula"
    return judge(text, *found.span(), signs=2) if kind == "dollars" else "text"


def _spans_cells(text: str, layout: Layout, found: re.Match[str]) -> bool:
    """The parser ends a table's cell at the bar in $P(A|B)$, and so sees no formula there."""
    tex, start = found["spaced"], found.start()
    is_tight = "|" in tex and BLANK not in tex and tex == tex.strip()
    return is_tight and _is_in_table(layout, start) and judge(text, start, found.end("spaced") + 1) == "formula"


def _is_in_table(layout: Layout, offset: int) -> bool:
    table = bisect(layout.tables, offset, key=itemgetter(0))
    return table > 0 and offset < layout.tables[table - 1][1]


def _look_of_bracketed(text: str, found: re.Match[str], kind: str) -> Look | None:
    tex = _MDBOOK_ESCAPE.sub(r"\1\2", found[kind]) if kind.startswith("mdbook") else found[kind]
    if BLANK in tex and ("`" in (typed := text[found.start() : found.end()]) or "$" in typed):
        return "prose"
    if tex[0] == "\n" and is_alone(text, *found.span()):
        return "formula"
    before = text[found.start() - 1 : found.start()]
    is_set_off = kind.startswith("mdbook") or (tex[0].isspace() and tex[-1].isspace())
    look = look_of(tex, is_set_off=is_set_off)
    if is_set_off or look == "prose" or ONLY_TEX.search(tex):
        return look
    if kind == "square" and not is_alone(text, *found.span()):  # see \[1\], or a\[i+1\]
        return "either" if look == "formula" and not before.isalnum() else None
    return None if tex.isalpha() and before.islower() else look  # file\(s\), or f\(x\)


def _look_of_spaced(text: str, found: re.Match[str]) -> Look | None:
    """For dollar signs with a space on an inner side. None for those of prices and prompts."""
    tex, start, end = found["spaced"], found.start(), found.end("spaced") + 1
    if not (tex[0].isspace() or tex[-1].isspace()) or BLANK in tex or text[end : end + 1].isalnum():
        return None
    if ONLY_TEX.search(tex):
        is_formula = not has_words(tex) or (tex[0].isspace() and "=" in tex)
        return "formula" if is_formula and tex.strip() != "^" else None
    beside = text[max(0, start - 2) : start].strip()[-1:] + text[end : end + 2].strip()[:1]
    if not (tex[0].isspace() and tex[-1].isspace()) or any(map(str.isdigit, beside)) or " | " in tex:
        return None
    look = look_of(tex, is_set_off=False)
    return None if look in ("prose", "word") else look


def _acted_on(text: str, layout: Layout, found: re.Match[str], verdict: Verdict) -> Iterator[Edit]:
    kind = found.lastgroup or ""
    start, end = found.start(), max(found.end(), found.end(kind) + (kind == "spaced"))
    tex = text[found.start(kind) : found.end(kind)]
    if verdict == "formula":
        tex = _MDBOOK_ESCAPE.sub(r"\1\2", tex) if kind.startswith("mdbook") else tex
        yield _hold(text, layout, start, end, tex, "inline" if kind.endswith(("round", "spaced")) else "display")
    elif verdict == "doubtful":
        yield remark_on(start, _DOUBTFUL)
        for sign in _MARKUP.finditer(found.string, *found.span(kind)):  # or 2*3*4 would be shown as 234
            yield Edit(*sign.span(), f"&#{ord(sign[0])};")


def _hold(text: str, layout: Layout, start: int, end: int, tex: str, kind: Literal["inline", "display"]) -> Edit:
    if "\n" in tex and (depth := margin_of(text, start).count(">")):
        tex = re.sub(rf"\n(?:[ \t]*+>){{1,{depth}}}", "\n", tex)  # the marks of the quotes that it lies in
    if "\\|" in tex and _is_in_table(layout, start):
        tex = tex.replace("\\|", "|")  # as a cell must write it
    return Edit(start, end, Held(kind, tex.strip(), text[start:end], start))
