"""Reads the files that people write, with a clear error where one cannot be read."""

import os
import re
from typing import Any

from .problems import Failure, error

MAX_FILE_BYTES = 10 * 1024 * 1024
READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # without a file object, a small file takes half the time


def read_file(root: str, path: str) -> tuple[bytes, os.stat_result]:
    """The bytes, and the file's state from before they were read, so that a save meanwhile shows next time."""
    try:
        file = os.open(f"{root}/{path}", READ)
        try:
            stat = os.fstat(file)
            if stat.st_size <= MAX_FILE_BYTES:
                data = os.read(file, stat.st_size)
                while len(data) < stat.st_size and (more := os.read(file, stat.st_size)):
                    data += more
                return data, stat
        finally:
            os.close(file)
    except OSError as fault:
        raise unreadable(path, fault) from None
    raise Failure(error("too-large", path, "the file is over the limit of 10 MB", "split it into several pages"))


def read_bytes(root: str, path: str) -> bytes:
    return read_file(root, path)[0]


def unreadable(path: str, fault: OSError) -> Failure:
    hint = "check that it exists, and that this user may read it"
    return Failure(error("unreadable", path, f"cannot be read: {fault.strerror}", hint))


def decode(data: bytes, path: str) -> str:
    """UTF-8 text with plain line ends."""
    hint = 'save it again, choosing "UTF-8" as the encoding'
    if 0 in data:
        raise Failure(error("encoding", path, "the file is binary or UTF-16, not UTF-8 text", hint, 1))
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        raise Failure(error("encoding", path, "the file is not UTF-8 text", hint, line)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(root: str, path: str) -> str:
    return decode(read_bytes(root, path), path)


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
    import yaml

    try:
        values = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as fault:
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
