"""Parses TOML and YAML as people write them, in front matter and in settings files."""

import re
from typing import Any

from ..disk.read import MAX_FILE_BYTES
from ..model.problems import Failure, error


def parse_toml(text: str, path: str, first_line: int = 1) -> dict[str, Any]:
    import tomllib

    try:
        if text.count(".") > 64 and re.search(r"""(?m)^[ \t\[]*+(?:[\w"' -]++\.){64}[\w"' .-]*+[=\]]""", text):
            raise RecursionError  # the parser takes quadratic time over a key with thousands of dots
        return tomllib.loads(text, parse_float=str)  # so that 1.10 stays as typed
    except RecursionError:
        raise Failure(error("syntax", path, "the TOML nests too deeply", "flatten it", first_line)) from None
    except ValueError as fault:
        lines = text.rstrip("\n").split("\n")
        reason, _, where = str(fault).partition(" (at ")
        line = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", where)) else len(lines)
        hint = 'write key = "text", once for each key, with straight quotes; true and false are in lower case'
        if "\\" in lines[line - 1]:
            hint = "write / in place of \\, or put the text in 'single quotes'"
        elif "\xa0" in lines[line - 1]:
            hint = "the line holds a no-break space: type its spaces again"
        message = f"this is not valid TOML ({reason.lower()}): {lines[line - 1].strip()[:80]}"
        raise Failure(error("syntax", path, message, hint, first_line + line - 1)) from None


def parse_yaml_settings(text: str, path: str) -> dict[str, Any]:
    """Another tool's YAML file as plain data: all values are text, and no tag is ever acted on."""
    from yaml import YAMLError

    from .yaml_data import Document, TooDeep, TooLarge

    try:
        values = Document(text, MAX_FILE_BYTES).value or {}
    except TooLarge:
        message = "the file is over the limit of 10 MB, counting what its aliases repeat"
        raise Failure(error("too-large", path, message, "use fewer aliases")) from None
    except (YAMLError, TooDeep) as fault:
        line = mark.line + 1 if (mark := getattr(fault, "problem_mark", None)) else 0
        reason = getattr(fault, "problem", "it nests too deeply or holds a control character")
        raise Failure(error("syntax", path, f"this is not valid YAML: {reason}", "check the line", line)) from None
    if not isinstance(values, dict):
        raise Failure(error("syntax", path, "this is not a list of settings", "write each as key: value", 1))
    return values


def line_of_key(text: str, key: str) -> int:
    """The line that sets `key` in YAML, TOML or JSON, however its letters are cased or its words joined; else 0."""
    letters = "[-_ ]?".join(map(re.escape, re.sub("[-_ ]", "", key)))
    for indent in ("", r"[ \t\[]*(?:[\w-]+\.)*"):
        if found := re.search(rf"""^{indent}["']?_?{letters}["']?[ \t]*[:=\]]""", text, re.I | re.M):
            return text.count("\n", 0, found.start()) + 1
    return 0
