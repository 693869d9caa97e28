"""Matches the glob patterns that choose pages: * within a name, ** across folders, ? and {a,b}."""

import re
from functools import lru_cache


def matches(glob: str, text: str) -> bool:
    return not glob or bool(glob_pattern(glob).fullmatch(text))


@lru_cache(maxsize=256)
def glob_pattern(glob: str) -> re.Pattern[str]:
    meanings = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    if re.fullmatch(r"[^{}]*(\{[^{}]*\}[^{}]*)*", glob):
        meanings |= {"{": "(?:", "}": ")", "\0": "|"}
        glob = re.sub(r",(?=[^{]*\})", "\0", glob)  # outside braces, a comma is only a comma
    tokens = re.findall(r"\*\*|.", re.sub(r"\*{3,}", "**", glob))
    return re.compile("".join(meanings.get(token) or re.escape(token) for token in tokens), re.I)
