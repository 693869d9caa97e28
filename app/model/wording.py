"""Words counts and names for messages."""

import re

# File names and titles are users' text: an escape sequence in one must not drive the terminal.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    return f'"{text[:160]}…"' if len(text) > 160 else f'"{text}"'
