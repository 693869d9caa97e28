"""Rewrites `!!!`, `???`, `///` and `:::` callouts and tabs as `> [!kind] Title` quotes, which CommonMark can read."""

import re

from msgspec import Struct

from .complexity import too_deep, too_much
from .masking import holds, indent_of, mask_blocks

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


def may_have_containers(text: str) -> bool:
    return holds(text, "!!!") or holds(text, "///") or holds(text, ":::") or holds(text, "???") or holds(text, "===")


def quote_containers(text: str) -> str:
    out: list[str] = []
    stack: list[_Open] = []
    in_options = False
    enclosed = 0
    for line, masked in zip(text.split("\n"), mask_blocks(text).split("\n"), strict=True):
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
            if is_closer or (not block.closer and line.strip() and indent_of(line) < margin):
                del stack[depth:]
                out.append(prefix)
                line = masked = "" if is_closer else line
                break
            line = _dedent(line, margin)
            prefix += block.prefix
        if in_options and _OPTION.match(line):
            continue
        opened = None if masked.startswith("\0") else _opening(line)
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


def _opening(line: str) -> tuple[_Open, str] | None:
    """The block that a line opens, and the first line of its quote."""
    content = line.lstrip(" \t")
    if found := _INDENTED.match(content):
        closer, kind, fold, title = "", found[2] or "tab", _FOLDS.get(found[1], ""), found[3]
    elif found := _FENCED.match(content):
        closer, kind, title = found[1], found[2], found[3] or found[4] or found[5]
        if closer[0] == "/" and found[5]:  # a comment in Rust or C#
            return None
        fold = "-" if kind == "details" else ""
    else:
        return None
    indent = indent_of(line)
    if kind in _UNTITLED:
        return _Open(indent, closer, " " * indent), ""
    return _Open(indent, closer, " " * indent + "> "), f"[!{kind}]{fold} {title or ''}"


def _dedent(line: str, columns: int) -> str:
    if not columns:
        return line
    content = line.lstrip(" \t")
    return line[: len(line) - len(content)].expandtabs(4)[columns:] + content
