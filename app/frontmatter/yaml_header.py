"""Parses YAML front matter, and names the slip where it cannot."""

import re
from collections.abc import Iterator
from typing import Any

from yaml import YAMLError

from ..model.problems import Failure, Problem, error, warning
from .keys import KEYS, key_name
from .yaml_data import MAX_NESTING, Document, Entry, TooDeep, TooLarge

MAX_BYTES = 64 * 1024
LOST_COMMAND = re.compile(r"\$[^$]*(?<!\\)\\[a-z]{2}[^$]*+\$")


def too_large(path: str) -> Failure:
    message = "the front matter is over the limit of 64 kB, counting what its aliases repeat"
    return Failure(error("too-large", path, message, "move the data out of the front matter", 1))


def parse_yaml(source: str, path: str, first_line: int) -> tuple[dict[str, Any], list[Entry], tuple[Problem, ...]]:
    """The keys and values, the entries that tell where each stands, and any warnings."""
    source = source.replace(":\xa0", ": ") + "\n"
    try:
        document = Document(source, MAX_BYTES)
    except TooLarge:
        raise too_large(path) from None
    except TooDeep:
        message = f"the front matter nests deeper than the limit of {MAX_NESTING} levels"
        raise Failure(error("too-deep", path, message, "flatten it", first_line)) from None
    except YAMLError as fault:
        raise yaml_failure(fault, source, path, first_line) from None
    values = {} if document.value is None else document.value
    if not isinstance(values, dict):
        hint = 'write each line as "key: value", with a space after the colon; for a horizontal rule, write ***'
        raise Failure(error("syntax", path, "the front matter is not a list of keys and values", hint, first_line))
    if len(document.entries) > len(values) or document.anchors:
        check_repeats(document, path, first_line)
    warnings = tuple(cut_by_comments(document, source, path, first_line)) if " #" in source else ()
    if "\\" in source and "$" in source:
        warnings += tuple(garbled_formulas(document, source, path, first_line))
    return values, document.entries, warnings


def check_repeats(document: Document, path: str, first_line: int) -> None:
    """YAML lets the last of two equal keys win in silence, which could publish a draft."""
    seen: dict[str, Any] = {}
    for key, _, value in document.entries:
        if key_name(key.value) in KEYS and seen.setdefault(key.value, value) != value:
            line = first_line + key.start_mark.line
            raise Failure(error("syntax", path, f"{key.value} is set twice", "keep one of them", line))


def cut_by_comments(document: Document, source: str, path: str, first_line: int) -> Iterator[Problem]:
    for key, event, value in document.entries:
        name = key.value.lower()
        is_unquoted = isinstance(value, str) and not getattr(event, "style", "")
        rest = source[event.end_mark.index :].partition("\n")[0]
        if name in ("title", "description") and is_unquoted and rest.lstrip().startswith("#"):
            message = f'the {name} is cut short at " #", which starts a comment in YAML'
            hint = f'put it in quotes: {key.value}: "{(value + rest).strip()}"'
            yield warning("cut-short", path, message, hint, first_line + key.start_mark.line)


def garbled_formulas(document: Document, source: str, path: str, first_line: int) -> Iterator[Problem]:
    r"""In double quotes, YAML reads "\times" as a tab and "imes"."""
    for key, event, _ in document.entries:
        typed = source[event.start_mark.index : event.end_mark.index]
        if key.value.lower() in ("title", "description") and typed[:1] == '"' and LOST_COMMAND.search(typed):
            message = f"in double quotes, the formula in the {key.value} loses a backslash"
            yield warning("bad-formula", path, message, "put it in 'single quotes'", first_line + key.start_mark.line)


def yaml_failure(fault: YAMLError, source: str, path: str, first_line: int) -> Failure:
    """Name the slip that a person made, which is often a line above the one where YAML gave up."""
    lines = source.rstrip("\n").split("\n")
    mark = getattr(fault, "problem_mark", None)
    stopped = min(mark.line, len(lines) - 1) if mark else len(lines) - 1
    for number in range(stopped, -1, -1):
        if slip := slip_in(lines[number]):
            return Failure(error("syntax", path, *slip, line=first_line + number))
    message = f"the front matter is not valid YAML: {getattr(fault, 'problem', 'it holds a control character')}"
    hint = "check the indents, and put text that holds punctuation in quotes"
    return Failure(error("syntax", path, message, hint, first_line + stopped))


def slip_in(line: str) -> tuple[str, str] | None:
    if line.startswith("\t"):
        return "the line is indented with a tab, which YAML forbids", "indent it with spaces"
    key, sign, rest = min(line.partition(":"), line.partition("="), key=lambda parts: len(parts[0]))
    key, value = key.rstrip(), rest.strip()
    if not value or not key.replace("-", "").replace("_", "").isalnum():
        return None
    if sign == "=" or not rest[0].isspace():
        return f'YAML needs a colon and a space after "{key}"', f"write {key}: {value}"
    if value in ("[", "{") or (value[0] == "*" and value[1:].isalnum()) or is_yaml(line):
        return None  # the first two are whole only with other lines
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


def is_yaml(text: str) -> bool:
    try:
        Document(text, MAX_BYTES)
    except (YAMLError, TooDeep, TooLarge):
        return False
    return True
