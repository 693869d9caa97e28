"""Sets formulas aside, so that neither dialect reads Markdown in them and both find the same ones."""

import re
from bisect import bisect
from collections.abc import Iterator

from ..dollars import judge, reads_as_words
from ..layout import Layout, blanked
from ..source import BLANK, Edit, Held, Note, is_alone, margin_of, remark_on

# The parser knows only dollar signs, and ends $$ at a line that starts with "-" or "=". None spans a blank line.
_NEXT_LINE = r"\n(?![ \t>]*+\n)"
_DELIMITED = re.compile(
    rf"""\\[\\$]
    | \$\$ (?P<dollars> (?:[^$\\\n]++|\\.?|\$(?!\$)|{_NEXT_LINE})++ ) \$\$
    | (?P<lone> \$\$ )
    | \\\( (?P<round> (?:[^\\\n]++|\\[^()\n])++ ) \\\)
    | \\\[ (?P<square> (?:[^\\\n]++|\\[^\[\]\n]|{_NEXT_LINE})++ ) \\\]
    | (?P<whole> \\begin\{{(?P<name>[A-Za-z]++\*?)\}}
        (?:[^\\\n]++|\\(?!(?:begin|end)\{{(?P=name)\}}).?|{_NEXT_LINE}){{0,600}}+ \\end\{{(?P=name)\}} )""",
    re.VERBOSE,
)
# A formula's dollar signs have no space on their inner side, unlike a shell's prompts and most of its variables.
_FROM_OPENING_DOLLAR = re.compile(r"\$(?=\S)(?:[^\n]++|\n(?!\n))*+")  # to the end of its paragraph
_CLOSING_DOLLAR = re.compile(r"\$(?<=\S\$)")
_ONLY_TEX = re.compile(r"(?<!\\)(?:\\[A-Za-z]|\^|_[{\d])")
_DOUBTFUL = Note(
    "ambiguous",
    "this may be meant for a formula, but is shown as typed",
    r"a formula has $ signs, no blank line, and its words in \text{ }; in text, write \$ for a dollar sign",
)


def may_contain_formula(text: str) -> bool:
    if "$" in text and any(map(_CLOSING_DOLLAR.search, _FROM_OPENING_DOLLAR.findall(text))):
        return True
    return "\\" in text and ("\\)" in text or "\\]" in text or "\\end{" in text)


def edits(text: str, prose: str, layout: Layout) -> Iterator[Edit]:
    inline = [(start, end) for start, end in layout.formulas if prose[start] == prose[end - 1] == "$"]
    for start, end in inline:
        tex = text[start + 1 : end - 1].strip("`")
        if (
            "\\|" in tex
            and (table := bisect(layout.tables, (start, len(text))))
            and start < layout.tables[table - 1][1]
        ):
            tex = tex.replace("\\|", "|")  # as a cell must write it
        yield _hold(text, start, end, tex, is_display=False)
    yield from (remark_on(offset, _DOUBTFUL) for offset in layout.doubtful if prose[offset] == "$")
    if "$$" not in prose and "\\" not in prose:
        return
    for found in _DELIMITED.finditer(blanked(prose, inline)):
        if kind := found.lastgroup:
            start, end = found.span()
            tex = text[found.start(kind) : found.end(kind)]
            verdict = _judge(text, found, kind, tex)
            if verdict == "formula":
                yield _hold(text, start, end, tex, is_display=kind != "round")
            elif verdict == "doubtful":
                yield remark_on(start, _DOUBTFUL)


def _judge(text: str, found: re.Match[str], kind: str, tex: str) -> str:
    start, end = found.span()
    alone = is_alone(text, start, end)
    if kind == "lone":
        return "doubtful" if alone else "text"
    if kind == "whole":
        return "formula" if alone else "text"
    if kind == "dollars":
        return "formula" if alone else judge(text, start, end, signs=2)
    # These are also how Markdown escapes a bracket, and converters escape every one.
    if BLANK in found[0] and "`" in tex:
        return "text"
    if _ONLY_TEX.search(tex) or (alone and tex[0] == "\n"):
        return "formula"
    is_letter = len(tex.strip()) == 1 and tex.strip().isalpha() and not text[start - 1 : start].isalpha()
    if reads_as_words(tex) or not (is_letter or "=" in tex) or '"' in tex:
        return "text"
    if kind == "round" or alone:
        return "formula"
    return "text" if is_letter else "doubtful"


def _hold(text: str, start: int, end: int, tex: str, *, is_display: bool) -> Edit:
    if "\n" in tex and (depth := margin_of(text, start).count(">")):
        tex = re.sub(rf"\n(?:[ \t]*+>){{1,{depth}}}", "\n", tex)  # the marks of the quotes that it lies in
    return Edit(start, end, Held("display" if is_display else "inline", tex.strip(), text[start:end], start))
