"""Blanks out the code in Markdown source, so that rewriting the source never touches an example.

Neither parser can say where code lies in the other's dialect, or before shortcodes are gone, so lines are read here.
"""

import re
from collections.abc import Callable
from functools import lru_cache

BLANK = "\0"

_FENCE = re.compile(r"(?:[ \t>]|[-+*:] |\d{1,9}[.)] )*+(?:(`{3,}+)[^`]*$|(~{3,}))")
_HIGHLIGHT = re.compile(r"\s*\{(?:\{[<%]|%-?) *highlight [^}]*\}\}?\s*$")
_HIGHLIGHT_END = re.compile(r"\s*\{(?:\{[<%] */ *|%-? *end)highlight")
_CONTAINER = re.compile(r"((?:[-+*:]|\d{1,9}[.)]) {1,4})|!!!|\?\?\?|===[+!]* +\"|\[\^[^\]]+\]:")
_RAW_BLOCK = re.compile(r"<(div|p|table|figure|center|picture|video|details|section|[ou]l)\b(?![^>]*markdown)")
_INLINE = re.compile(
    r"""\\[\\`$]
    | `(?<!``)(`{0,3}+)(?!`) (?: [^`\n]++ | \n(?![ \t]*\n) | (?!`\1(?!`))`++ )*+ `\1(?!`)
    | <!-- (?: [^<-]++ | -(?!->) | <(?!!--) )*+ -->
    | <(pre|code|script|style)\b (?: [^<]++ | <(?!/?\2\b) )*+ </\2>
    | \$\$[^$]++\$\$
    | \$(?![\s\d])[^$\n`]++(?<!\s)\$(?!\d)""",
    re.VERBOSE | re.DOTALL,
)


def holds(text: str, marker: str) -> bool:
    """`marker in text`, several times as fast where its first character is rare: one character is found by memchr."""
    first = text.find(marker[0])
    return first >= 0 and text.find(marker, first, text.rfind(marker[0]) + len(marker)) >= 0


@lru_cache(maxsize=2)  # several steps in a row ask for the same text
def mask(text: str) -> str:
    """The text with BLANK for each character of code, comments and formulas. Offsets and lines stay as they are."""
    return _INLINE.sub(_blank, mask_blocks(text))


def _blank(found: re.Match[str]) -> str:
    return "\n".join([BLANK * len(line) for line in found[0].split("\n")])


@lru_cache(maxsize=2)
def mask_blocks(text: str) -> str:
    """As `mask`, for fenced and indented code only."""
    lines = text.split("\n")
    fence = raw_end = previous = ""
    fence_is_quoted = in_highlight = in_paragraph = False
    margins = [0]  # where the text of each open list item or callout starts
    for number, line in enumerate(lines):
        content = line.lstrip(" \t")
        if fence and fence_is_quoted and not content.startswith(">"):
            fence = ""
        if not content:
            in_paragraph = False
        elif fence:
            lines[number] = BLANK * len(line)
            if fence in content and not content.lstrip("> \t").rstrip().strip(fence[0]):
                fence = ""
        elif in_highlight and not _HIGHLIGHT_END.match(line):
            lines[number] = BLANK * len(line)
        else:
            indent = indent_of(line) if line[0] in " \t" else 0
            while indent < margins[-1] and not in_paragraph:
                margins.pop()
            # People indent what they nest in HTML and in shortcodes, and mean no code by it.
            if indent >= margins[-1] + 4 and not (in_paragraph or raw_end or previous.startswith(("{{<", "{{%"))):
                lines[number] = BLANK * len(line)
                continue
            previous, in_paragraph = content, content[0] != "#"
            in_highlight = content[0] == "{" and bool(_HIGHLIGHT.match(line))
            if opened := _CONTAINER.match(content):
                while margins[-1] > indent:
                    margins.pop()
                margins.append(indent + (len(opened[1]) if opened[1] else 4))
            if opened := _FENCE.match(line):
                fence, fence_is_quoted, in_paragraph = opened[1] or opened[2], content[0] == ">", False
                lines[number] = BLANK * len(line)
            elif not raw_end and (opened := _RAW_BLOCK.match(content)):
                raw_end = f"</{opened[1]}>"
            if raw_end and raw_end in content:
                raw_end = ""
    return "\n".join(lines)


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def rewrite(pattern: re.Pattern[str], replace: Callable[[re.Match[str], str], str], text: str, masked: str) -> str:
    """Replaces what `pattern` finds in `masked`. `replace` gets the match, and the same stretch of `text`."""
    parts: list[str] = []
    done = 0
    for found in pattern.finditer(masked):
        start, end = found.span()
        parts += text[done:start], replace(found, text[start:end])
        done = end
    return "".join(parts) + text[done:]
