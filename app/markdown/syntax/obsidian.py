"""Obsidian's syntax: private remarks, wiki links and the ids of blocks."""

import re
from collections.abc import Callable, Iterator
from html import escape
from urllib.parse import quote

from ...model.problems import Failure, error
from ...model.urls import player_for
from ..anchors import anchor
from ..signs import WIKI_BRACKETS
from ..source import Edit, Note, is_alone, remark_on

# One above "key = value" is the heading of a TOML table, and one before a bracket is the text of an ordinary link.
_WIKI_LINK = re.compile(
    r"""\[\[(?<!\\\[\[)(?<!=["']\[\[)(?!_?(?:TOC|toc)_?\])([^\[\]\n|\0]++)(\|[^\[\]\n]*+)?\]\]"""
    r"(?!\(|\[(?!\[)|\n *[\w.-]+ *= )"
)
_MAY_LINK = re.compile(WIKI_BRACKETS).search
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp")
_BLOCK_ID = re.compile(r"\^(?<!\S\^)([A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)
_SENTENCE_START = re.compile(r"(?:[.!?…。！？][\"'”’»)*_]*+|(?:\A|\n)[ \t>]*+(?:[-*+]|#+|\d+[.)])?)[ \t]*+\Z").search
_OPERAND_BEFORE = re.compile(r"(?:[\d)]|(?<![\w'’])[^\W\d]) ?\Z").search
_OPERAND_AFTER = re.compile(r" ?(?:[-(]?\d|[^\W\d](?![\w'’]))").match
_PLACEHOLDER = re.compile(r"[A-Z\d_-]++").fullmatch
_HINT = 'if the site is written in Obsidian, set syntax = ["obsidian"]'
_SHOWN = Note("ambiguous", "the text between these %% signs is published", rf"{_HINT} to hide it; else write %\%")
_HIDDEN = Note(
    "left-out", "this line, between %% signs, is taken for a remark and left out", rf"{_HINT}; else write %\%"
)
_UNCLOSED = Note("unclosed-comment", "this remark never ends, so the rest of the page is hidden", "end it with %%")


def may_contain_link(text: str) -> bool:
    """Or the id of a block, to which one can lead."""
    return bool(("[" in text and _MAY_LINK(text)) or ("^" in text and _BLOCK_ID.search(text)))


def remarks(text: str, prose: str, in_vault: Callable[[], bool]) -> Iterator[Edit]:
    """Outside a vault, %% is also R's remainder and a doubled percent sign, and only whole lines can be no prose.

    Raises Failure for what looks like a remark within a line there: to show it may leak it, and to hide it may lose it.
    """
    start = prose.find("%%")
    is_private = start >= 0 and in_vault()
    while start >= 0:
        closer = prose.find("%%", start + 2)
        end = closer + 2
        # A stray backtick in a remark can make code of its end. Each later remark would then be read inside out.
        if closer < 0 or (is_private and closer != text.find("%%", start + 2) and prose.count("%%", start) % 2):
            if is_private:
                yield Edit(start, len(prose), "", _UNCLOSED)
            elif is_alone(prose, start, start + 2) and prose[start + 2 :].strip():
                raise _looks_private("below this %%", text, start)
            return
        is_one_block = "\n\n" not in prose[start:end]
        if is_private:
            yield Edit(start, end)
        elif is_alone(prose, start, end) and (is_one_block or prose[start + 2].isspace()):
            for line in prose[start:end].split("\n"):
                yield Edit(start, start + len(line), "", _HIDDEN if line.strip("% \t>") else None)
                start += len(line) + 1
        elif _is_remark(prose, start, end, is_one_block):
            raise _looks_private("between these %% signs", text, start)
        elif is_one_block:
            yield remark_on(start, _SHOWN)
        else:
            end = closer
        start = prose.find("%%", end)


def _looks_private(where: str, text: str, start: int) -> Failure:
    message = f"the text {where} looks like a private remark, and would be published"
    hint = rf"{_HINT} to hide it, or write <!-- --> around it; to show it, write %\% or put it in `code`"
    return Failure(error("remark", "", message, hint, text.count("\n", 0, start) + 1))


def _is_remark(prose: str, start: int, end: int, is_one_block: bool) -> bool:
    """Whether a pair of %% is more likely a remark than two remainders, two percent signs or a placeholder."""
    inner, before = prose[start + 2 : end - 2], prose[max(0, start - 80) : start]
    # The second sign of "%%time and %%timeit" opens a word, and that of "%% as in 100%%" ends a number.
    is_lopsided = inner[:1].isspace() != inner[-1:].isspace() and (
        inner[-1].isdigit() or prose[end : end + 1].isalnum()
    )
    if is_lopsided or not any(map(str.isalpha, inner)):
        return False
    if _SENTENCE_START(before):
        return True
    are_operators = (_OPERAND_BEFORE(before) and _OPERAND_BEFORE(inner[-80:])) or (
        _OPERAND_AFTER(inner) and _OPERAND_AFTER(prose, end)
    )
    return is_one_block and not are_operators and not _PLACEHOLDER(inner)


def links(text: str, prose: str, in_vault: Callable[[], bool]) -> Iterator[Edit]:
    for found in _WIKI_LINK.finditer(prose):
        yield from _wiki_link(text, found)
    for found in _BLOCK_ID.finditer(prose):
        name = found[1]
        is_generated = len(name) == 6 and name.isalnum() and name.islower() and not name.isalpha()
        if is_generated or in_vault():
            yield Edit(*found.span(), f'<span id="{anchor(name)}"></span>')


def _wiki_link(text: str, found: re.Match[str]) -> Iterator[Edit]:
    """An ordinary link or image whose target is "[[Name]]", percent-encoded."""
    (start, end), name = found.span(), found[1].rstrip("\\").strip()  # the bar is escaped inside a table
    before = text[start - 1 : start]
    is_index = before.isascii() and before.isalnum() and (len(name) == 1 or name.isdigit() or name[:1] in "\"'")
    if not name or is_index:  # x[[1]] in R
        return
    label = text[found.end(1) + 1 : end - 2].strip()
    target = quote(f"[[{name}]]", safe="")
    if before == "!" and (name.lower().endswith(_PICTURES) or player_for(name)):
        is_size = label.replace("x", "").isdigit()
        yield Edit(
            start, end, f"[]({target}){{width={label.partition('x')[0]}}}" if is_size else f"[{label}]({target})"
        )
        return
    if before == "!" and not text[start - 2 : start - 1].strip():  # an embedded page is only linked to
        start -= 1
    if label:  # in two edits, as the label may hold a formula
        yield from (Edit(start, found.end(1) + 1, f'<a href="{target}">'), Edit(end - 2, end, "</a>"))
    else:
        shown = name.lstrip("#").replace("#", " › ").replace("^", "")
        yield Edit(start, end, f'<a href="{target}">{escape(shown)}</a>')
