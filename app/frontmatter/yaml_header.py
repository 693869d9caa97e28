"""Parses YAML front matter, keeping values as they were typed, and names the slip where it cannot."""

import re
from typing import Any

import ryaml

from ..model.problems import Failure, error
from .keys import KEYS, key_name

MAX_BYTES = 64 * 1024
MAX_NESTING = 64
# YAML would turn these values into numbers, dates, flags or nothing, and lose how they were typed.
TYPED = re.compile(
    r"\n[\w-]+ *:(?:[ \t]+|[ \t]*\n +)(?=[-+.]?\d|[.=~]|<<|(?i:true|false|yes|no|on|off|null)\b)(?![\w-]+:\s)"
)
TOP_KEY = re.compile(r"\n([\w-]+) *:")


def too_large(path: str) -> Failure:
    message = "the front matter is over the limit of 64 kB, counting what its aliases repeat"
    return Failure(error("too-large", path, message, "move the data out of the front matter", 1))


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
