"""Finds the front matter at the top of a page, and parses it into keys and values."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from ..model.problems import Failure, Problem, error
from .formats import line_of_key, parse_toml
from .yaml_data import Entry
from .yaml_header import MAX_BYTES, parse_yaml, too_large

KEY_LINE = r"""[ \t]*["']?[\w-]+["']?[ \t]*[:=]"""
# Three dashes always open a header. More, or a word processor's dash, do so only above a key.
FENCE = re.compile(
    rf"[\s\ufeff\u200b]*(?:(\+\+\+|---(?: ?(?:ya?ml|toml|json|js))?)[^\S\n]*(?:\n|\Z)|([-–—]+)[^\S\n]*\n(?={KEY_LINE}))"
)
CLOSING = {"yaml": r"(?:--+|[–—][-–—]*|\.\.\.)", "toml": r"(?:\+\+\+|---)"}
JSON = re.compile(r'\s*(?=\{\s*"[^"\n]+"\s*:)')


class FrontMatter(Struct, frozen=True):
    values: dict[Any, Any]
    text: str  # the page from its first line to the header's last, so that line numbers hold
    body: str
    body_line: int
    is_toml: bool = False
    warnings: tuple[Problem, ...] = ()
    entries: Sequence[Entry] = ()  # of YAML, whose parser tells where each stands
    first_line: int = 1

    def line_of(self, key: str) -> int:
        if not self.entries:
            return line_of_key(self.text, key)
        return next((self.first_line + own.start_mark.line for own, _, _ in self.entries if own.value == key), 0)


def split(text: str, path: str, *, parse: bool = True) -> FrontMatter:
    """Rendering needs only the body, and need not `parse` the header again."""
    if fence := FENCE.match(text):
        syntax = "toml" if fence[1] == "+++" or "toml" in fence[0] else "yaml"
        start, first_line = fence.end(), fence[0].count("\n") + 1
        indent = fence[0].rstrip().rpartition("\n")[2].count(" ") if " " in fence[0] else 0
        end = closing_fence(syntax, indent).search(text, start - 1)
        if not end:
            hint = f"end it with a line that holds only {'+++' if syntax == 'toml' else '---'}"
            raise Failure(error("syntax", path, "the front matter is never closed", hint, max(first_line - 1, 1)))
        source = text[start : end.start()]
        if len(source) * 4 > MAX_BYTES and len(source.encode()) > MAX_BYTES:
            raise too_large(path)
        if indent:
            from textwrap import dedent

            source = dedent(source)
        head, body, body_line = text[: end.start()], text[end.end() :], text.count("\n", 0, end.end()) + 1
        if not parse:
            return FrontMatter({}, head, body, body_line)
        if syntax == "toml":
            return FrontMatter(parse_toml(source, path, first_line), head, body, body_line, is_toml=True)
        values, entries, warnings = parse_yaml(source, path, first_line)
        return FrontMatter(values, head, body, body_line, False, warnings, entries, first_line)
    if opening := JSON.match(text):
        return split_json(text, opening.end(), path)
    return FrontMatter({}, "", text, 1)


@lru_cache
def closing_fence(syntax: str, indent: int) -> re.Pattern[str]:
    # One stray space is a slip. More may be a line of a long value, unless the opening fence had as many.
    return re.compile(rf"\n {{0,{indent + 1}}}{CLOSING[syntax]}[^\S\n]*(?:\n|\Z)")


def split_json(text: str, start: int, path: str) -> FrontMatter:
    """Hugo allows a JSON header, and its drafts must stay drafts."""
    from json import JSONDecoder

    try:
        values, end = JSONDecoder(parse_float=str, parse_int=str).raw_decode(text[:MAX_BYTES], start)
    except (ValueError, RecursionError) as fault:
        message = "the front matter is not valid JSON of up to 64 kB"
        raise Failure(
            error("syntax", path, message, "check its quotes and commas", getattr(fault, "lineno", 1))
        ) from None
    return FrontMatter(values, text[:end], text[end:], text.count("\n", 0, end) + 1)
