"""Rewrites `!!!`, `???`, `///` and `:::` callouts and tabs as `> [!kind] Title` quotes, which CommonMark can read."""

import re

from msgspec import Struct

from .complexity import too_deep, too_much
from .layout import layout_of
from .source import BLANK

# The name as written -> the style, and the title where none is given.
KINDS = {
    "note": ("note", "Note"), "seealso": ("note", "Note"), "details": ("note", "Details"),
    "abstract": ("note", "Summary"), "summary": ("note", "Summary"), "tldr": ("note", "Summary"),
    "info": ("note", "Info"), "todo": ("note", "To do"),
    "question": ("note", "Question"), "help": ("note", "Question"), "faq": ("note", "Question"),
    "example": ("example", "Example"), "quote": ("example", "Quote"), "cite": ("example", "Quote"),
    "tip": ("tip", "Tip"), "hint": ("tip", "Tip"),
    "success": ("tip", "Success"), "check": ("tip", "Success"), "done": ("tip", "Success"),
    "important": ("important", "Important"),
    "warning": ("warning", "Warning"), "attention": ("warning", "Warning"), "caution": ("danger", "Caution"),
    "danger": ("danger", "Danger"), "error": ("danger", "Error"), "bug": ("danger", "Bug"),
    "failure": ("danger", "Failure"), "fail": ("danger", "Failure"), "missing": ("danger", "Failure"),
}  # fmt: skip

_MAY_OPEN = re.compile(r"[ \t]*+[!?=/:]").match
_INDENTED = re.compile(r"""(?:(!!!|\?\?\?\+?) ?([\w-]+)[\w -]*+|===[+!]* +(?="))(?:"(.*)")?\s*$""")
_FENCED = re.compile(r"(/{3,}+|:{3,}+) *+\{?\.?([A-Za-z][\w-]*+)\}?(?: *\| *(.*)|\[(.*)\]| +(.*))?\s*$")
_OPTION = re.compile(r" {4}(type|open|attrs|select|new|name|markdown): *(.*)")
_FOLDS = {"???": "-", "???+": "+"}
_UNTITLED = ("html", "caption", "figure-caption", "table-caption", "define")
_MOST = 32
_MOST_LINES = 200_000  # a line counts once for each block round it


class _Open(Struct, frozen=True):
    indent: int
    closer: str  # "" where indentation marks the end
    prefix: str


def quote_containers(text: str) -> str:
    out: list[str] = []
    stack: list[_Open] = []
    in_options = False
    enclosed = 0
    prose = layout_of(text).prose.split("\n")
    last_lines = {line.strip(): number for number, line in enumerate(prose) if ":::" in line or "///" in line}
    for number, (line, masked) in enumerate(zip(text.split("\n"), prose, strict=True)):
        if not stack and not _MAY_OPEN(line):
            out.append(line)
            in_options = False
            continue
        prefix = ""
        enclosed += len(stack)
        if enclosed > _MOST_LINES:
            raise too_much("lines inside callouts and tabs", _MOST_LINES)
        for depth, block in enumerate(stack):
            margin = block.indent + (0 if block.closer else 4)
            is_closer = bool(block.closer) and masked.strip() == block.closer
            if is_closer and any(inner.closer == block.closer for inner in stack[depth + 1 :]):
                is_closer = False
            if is_closer or (not block.closer and line.strip() and _indent_of(line) < margin):
                del stack[depth:]
                out.append(prefix)
                line = masked = "" if is_closer else line
                break
            line = _dedent(line, margin)
            prefix += block.prefix
        if in_options and _OPTION.match(line):
            continue
        opened = None if masked.lstrip().startswith(BLANK) else _opening(line, number, last_lines)
        in_options = bool(opened and opened[0].closer)
        if not opened:
            out.append(prefix + line)
            continue
        block, header = opened
        stack.append(block)
        if len(stack) > _MOST:
            raise too_deep(_MOST)
        out += prefix, prefix + block.prefix + header, prefix + block.prefix
    return "\n".join(out)


def _opening(line: str, number: int, last_lines: dict[str, int]) -> tuple[_Open, str] | None:
    """The block that a line opens, and the first line of its quote. `last_lines` says where each closer last stands."""
    content = line.lstrip(" \t")
    if found := _INDENTED.match(content):
        closer, kind, fold, title = "", found[2] or "tab", _FOLDS.get(found[1], ""), found[3]
    elif found := _FENCED.match(content):
        closer, kind, title = found[1], found[2], found[3] or found[4] or found[5]
        if closer[0] == "/" and found[5]:  # a comment in Rust or C#
            return None
        if kind.lower() not in KINDS and last_lines.get(closer, 0) <= number:  # never closed, so it may be prose
            return None
        if found[5] and kind.lower() not in (*KINDS, "tab"):  # "::: theorem Pythagoras"
            title = f"{kind.capitalize()}: {title}"
        fold = "-" if kind == "details" else ""
    else:
        return None
    indent = _indent_of(line)
    if kind in _UNTITLED:
        return _Open(indent, closer, " " * indent), ""
    return _Open(indent, closer, " " * indent + "> "), f"[!{kind}]{fold} {title or ''}"


def _dedent(line: str, columns: int) -> str:
    if not columns:
        return line
    content = line.lstrip(" \t")
    return line[: len(line) - len(content)].expandtabs(4)[columns:] + content


def _indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))
