"""Colours code blocks with a few classes, which static/code.css styles."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

from ..elements import Element, classes, text_of

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Pygments' own short names, for the kinds of token that get a colour. The first match wins.
_CLASSES = (
    ("Comment.Preproc", "k"), ("Comment", "c"), ("Keyword.Constant", "m"), ("Keyword.Type", "nc"), ("Keyword", "k"),
    ("Operator.Word", "k"), ("Literal.String", "s"), ("Literal.Number", "m"), ("Name.Constant", "m"),
    ("Name.Function", "nf"), ("Name.Decorator", "nf"), ("Name.Attribute", "nf"), ("Name.Class", "nc"),
    ("Name.Builtin", "nc"), ("Name.Exception", "nc"), ("Name.Tag", "nt"), ("Name.Variable", "nv"),
    ("Generic.Inserted", "gi"), ("Generic.Deleted", "gd"), ("Generic.Prompt", "c"), ("Generic.Heading", "k"),
    ("Generic.Subheading", "k"),
)  # fmt: skip
_LANGUAGE = re.compile(r"language-[{.]*([\w+#-]+)")
_OWN_MARK = re.compile(r"\bhidelines=([^\s,]+)")
_RUST_MARK, _RUST_ESCAPE = re.compile(r"\s*+#(?: |$)"), re.compile(r"^([ \t]*+)##", re.MULTILINE)
# Lexers are slow, and some much slower on long input. Past these sizes, code is shown without colour.
_LONGEST_BLOCK = 20_000
_LONGEST_LINE = 1_000
_PAGE_BUDGET = 150_000
# These stand for the parts of a <span> while the whole block is escaped at once. No page holds a control character.
_START, _CLASS_END, _END = "\1", "\2", "\3"


def language_of(code: Element) -> str:
    found = _LANGUAGE.search(code.get("class", ""))
    return found[1].lower() if found else ""


def drop_hidden_lines(body: Element, marks: Mapping[str, str]) -> None:
    """Takes out the lines that mdBook hides. `marks` has what starts such a line in each language but Rust."""
    for code in body.iterfind(".//pre/code"):
        own, lines = _OWN_MARK.search(code.get("class", "")), (code.text or "").splitlines(keepends=True)
        if mark := own[1] if own else marks.get(language_of(code)):
            code.text = "".join(line for line in lines if not line.lstrip().startswith(mark))
        elif language_of(code) == "rust":
            code.text = _RUST_ESCAPE.sub(r"\1#", "".join(line for line in lines if not _RUST_MARK.match(line)))


def highlight_code(body: Element, hold: Callable[[str], str]) -> None:
    """`hold` gives a placeholder for coloured HTML, which so needs no parsing."""
    budget = _PAGE_BUDGET
    for block in list(body.iter("pre")):
        block.set("tabindex", "0")  # it may scroll sideways
        if classes(block) == ["highlight"]:
            del block.attrib["class"]
        if len(block) != 1 or block[0].tag != "code" or len(block[0]):
            continue
        code = block[0]
        language, source = language_of(code), text_of(code)
        code.attrib.pop("class", "")
        if not language:
            continue
        code.set("class", f"language-{language}")
        if len(source) > min(budget, _LONGEST_BLOCK) or max(map(len, source.split("\n"))) > _LONGEST_LINE:
            continue
        if coloured := _colour(source, language):
            budget -= len(source)
            block.set("class", "highlight")
            code.text = hold(coloured)


@lru_cache(maxsize=512)  # translations repeat their originals' code
def _colour(source: str, language: str) -> str:
    """The code as HTML, or "" if it cannot be coloured."""
    if not (lexer := _lexer(language)):
        return ""
    tokens = list(lexer.get_tokens(source))
    if "".join([value for _, value in tokens]).rstrip("\n") != source.rstrip("\n"):  # a few lexers drop or change text
        return ""
    parts, opened = list[str](), ""
    for kind, value in tokens:
        if (name := _class_of(kind)) != opened:
            parts += _END if opened else "", name and f"{_START}{name}{_CLASS_END}"
            opened = name
        parts.append(value)
    html = escape("".join(parts) + (_END if opened else ""), quote=False)
    return html.replace(_START, '<span class="').replace(_CLASS_END, '">').replace(_END, "</span>")


@cache
def _class_of(token: tuple[str, ...]) -> str:
    name = ".".join(token)
    return next((css for prefix, css in _CLASSES if name.startswith(prefix)), "")


@cache
def _known_languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases) - {"text", "raw"}


@lru_cache(maxsize=1024)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name

    language = {"yml": "yaml", "jsonc": "json", "mdx": "markdown"}.get(language, language)
    # An unknown name would send Pygments through every installed package in search of plugins.
    return get_lexer_by_name(language, stripnl=False) if language in _known_languages() else None
