"""Finds the front matter at the top of a page, and parses it into keys and values."""

import re
from functools import lru_cache
from typing import Any

import ryaml
from msgspec import Struct

from ..problems import Failure, error
from ..sources import parse_toml

MAX_BYTES = 64 * 1024
MAX_NESTING = 64

KEY_LINE = r"""[ \t]*["']?[\w-]+["']?[ \t]*[:=]"""
# Three dashes always open a header. More, or a word processor's dash, do so only above a key.
FENCE = re.compile(
    rf"[\s\ufeff\u200b]*(?:(\+\+\+|---(?: ?(?:ya?ml|toml|json|js))?)[^\S\n]*(?:\n|\Z)|([-–—]+)[^\S\n]*\n(?={KEY_LINE}))"
)
CLOSING = {"yaml": r"(?:--+|[–—][-–—]*|\.\.\.)", "toml": r"(?:\+\+\+|---)"}
JSON = re.compile(r'\s*(?=\{\s*"[^"\n]+"\s*:)')
# YAML would turn these values into numbers, dates, flags or nothing, and lose how they were typed.
TYPED = re.compile(
    r"\n[\w-]+ *:(?:[ \t]+|[ \t]*\n +)(?=[-+.]?\d|[.=~]|<<|(?i:true|false|yes|no|on|off|null)\b)(?![\w-]+:\s)"
)
TOP_KEY = re.compile(r"\n([\w-]+) *:")


class FrontMatter(Struct, frozen=True):
    values: dict[Any, Any]
    text: str  # the page from its first line to the header's last, so that line numbers hold
    body: str
    body_line: int


def split(text: str, path: str, *, parse: bool = True) -> FrontMatter:
    """Rendering needs only the body, and need not `parse` the header again."""
    if fence := FENCE.match(text):
        syntax = "toml" if fence[1] == "+++" or "toml" in fence[0] else "yaml"
        start, first_line = fence.end(), fence[0].count("\n") + 1
        indent = fence[0].rstrip().rpartition("\n")[2].count(" ")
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
        values = (parse_toml if syntax == "toml" else parse_yaml)(source, path, first_line) if parse else {}
        return FrontMatter(values, text[: end.start()], text[end.end() :], text.count("\n", 0, end.end()) + 1)
    if opening := JSON.match(text):
        return split_json(text, opening.end(), path)
    return FrontMatter({}, "", text, 1)


@lru_cache
def closing_fence(syntax: str, indent: int) -> re.Pattern[str]:
    # One stray space is a slip. More may be a line of a long value, unless the opening fence had as many.
    return re.compile(rf"\n {{0,{indent + 1}}}{CLOSING[syntax]}[^\S\n]*(?:\n|\Z)")


def too_large(path: str) -> Failure:
    message = "the front matter is over the limit of 64 kB, counting what its aliases repeat"
    return Failure(error("too-large", path, message, "move the data out of the front matter", 1))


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


def parse_yaml(source: str, path: str, first_line: int) -> dict[Any, Any]:
    source = "\n" + source.replace(":\xa0", ": ")
    if len(source) > 2 * MAX_NESTING and nests_too_deeply(source):
        message = f"the front matter nests deeper than the limit of {MAX_NESTING} levels"
        raise Failure(error("too-deep", path, message, "flatten it", first_line))
    if "*" in source and "&" in source and expanded_size(source) > MAX_BYTES:
        raise too_large(path)
    try:
        values = ryaml.loads(TYPED.sub(as_text, source) + "\n")
    except Exception as fault:  # the parser's errors have no common class
        raise yaml_failure(str(fault), source, path, first_line) from None
    if values is None:
        return {}
    if not isinstance(values, dict):
        hint = 'write each line as "key: value", with a space after the colon; for a horizontal rule, write ***'
        raise Failure(error("syntax", path, "the front matter is not a list of keys and values", hint, first_line))
    if source.count("\n") > len(values) and len(keys := TOP_KEY.findall(source)) > len(set(keys)):
        check_repeats(source, path, first_line)
    return values


def as_text(key: re.Match[str]) -> str:
    return key[0] + "!!str "


def nests_too_deeply(source: str) -> bool:
    """Asked before parsing, because the parser recurses on the native stack."""
    if ("[" in source or "{" in source) and source.count("[") + source.count("{") > MAX_NESTING:
        depth = 0
        for bracket in re.findall(r"[][{}]", source):
            depth = depth + 1 if bracket in "[{" else max(depth - 1, 0)
            if depth > MAX_NESTING:
                return True
    return len(source) > 1000 and bool(re.search(rf"\n *(?:[-?] +){{{MAX_NESTING}}}", source))


def expanded_size(source: str) -> int:
    """The size of the YAML with each alias written out, counted without writing it out."""
    import yaml

    sizes: dict[str, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    try:
        for event in yaml.parse(source, yaml.BaseLoader):
            if isinstance(event, yaml.AliasEvent):
                total += sizes.get(event.anchor or "", MAX_BYTES + 1 if event.anchor in dict(opened) else 0)
            elif isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor or ""] = len(event.value) + 1
                total += len(event.value) + 1
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, total))
                total += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                sizes[anchor or ""] = total - before
            if total > MAX_BYTES:
                break
    except yaml.YAMLError:
        pass  # the real parse reports it
    return total


def check_repeats(source: str, path: str, first_line: int) -> None:
    """YAML lets the last of two equal keys win in silence, which could publish a draft."""
    from .header import KEYS, key_name

    seen: dict[str, str] = {}
    for found in re.finditer(r"\n([\w-]+) *:(.*(?:\n[ -].*)*)", source):
        if key_name(found[1]) in KEYS and seen.setdefault(found[1], found[2].strip()) != found[2].strip():
            line = first_line + source.count("\n", 0, found.start())
            raise Failure(error("syntax", path, f"{found[1]} is set twice", "keep one of them", line))


def yaml_failure(reason: str, source: str, path: str, first_line: int) -> Failure:
    """Name the slip that a person made, which is often a line above the one where YAML gave up."""
    lines = source.split("\n")
    stopped = min(int(found[1]) if (found := re.search(r"line (\d+)", reason)) else len(lines), len(lines)) - 1
    for number in range(stopped, 0, -1):
        if slip := slip_in(lines[number]):
            return Failure(error("syntax", path, *slip, line=first_line + number - 1))
    reason = re.sub(r"\w+ error: |\(?line \d+ column \d+[:)]? ?", "", reason).strip()
    hint = "check the indents, and put text that holds punctuation in quotes"
    return Failure(
        error("syntax", path, f"the front matter is not valid YAML: {reason}", hint, first_line + max(stopped, 1) - 1)
    )


def slip_in(line: str) -> tuple[str, str] | None:
    if line.startswith("\t"):
        return "the line is indented with a tab, which YAML forbids", "indent it with spaces"
    if found := re.match(r"([\w-]+)(?::(?=\S)| *= *)(.*)", line):
        return f'YAML needs a colon and a space after "{found[1]}"', f"write {found[1]}: {found[2]}"
    if not (found := re.match(r"([\w-]+) *:\s+(\S.*)", line)):
        return None
    key, value = found[1], found[2].strip()
    if re.fullmatch(
        r""""([^"\\]|\\["\\nt/u])*"( +#.*)?|'([^']|'')*'( +#.*)?|\[.*\]|\{[^{].*\}|[\[{]|[|>][-+]?|[&*]\w+""", value
    ):
        return None
    if value[0] in "\"'":
        return (
            f"the quotes around the {key} do not match, or enclose a stray quote or \\",
            "use 'single quotes' around it, and type any ' inside twice",
        )
    quoted = value.strip("“”").replace("\\", "\\\\").replace('"', '\\"')
    hint = f'put it in quotes: {key}: "{quoted}"'
    if ": " in value or value.endswith(":"):
        return f'the {key} holds ": ", which YAML reads as a new key', hint
    if value[0] in "[]{}@`%*&!|>-,?":
        return f'the {key} starts with "{value[0]}", which has a meaning in YAML', hint
    return None
