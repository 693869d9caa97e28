"""The limits on a formula, and the reading of a command's argument."""

import re

# The converter recurses without a limit of its own. Within these, a formula fits in a stack of 2 MB.
LONGEST = 4_000
DEEPEST = 40
_TOKEN = re.compile(r"\\(?:[A-Za-z]++|.)|\S", re.DOTALL)


class Unconvertible(Exception):
    """Why a formula cannot be typeset."""


def check_length(tex: str) -> None:
    if len(tex) > LONGEST:
        raise Unconvertible(f"it is longer than {LONGEST:,} characters")


def argument(tex: str, start: int) -> tuple[str, int]:
    """What the next pair of braces holds, or else the next token, and where it ends."""
    depth = 0
    for token in _TOKEN.finditer(tex, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            typed = tex[start : token.end()].lstrip()
            return typed[1:-1] if token[0] == "}" else typed, token.end()
        if depth < 0:
            break
    raise Unconvertible("a command lacks its argument, or a brace is not closed")
