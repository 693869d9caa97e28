"""Tells which of the addresses that a site has lost only moved, and how to redirect them."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence

from msgspec import json

REDIRECT_SCRIPT = b"/redirect.js?v="  # which only our redirect pages name
A_REDIRECT = "a redirect"

Marks = Sequence[Hashable]
"""What a page may be known by, the surest first, such as a hash of its text and its title. An empty one is unknown."""


def find_moves(
    before: Mapping[str, Marks], after: Mapping[str, Marks], gone: Collection[str], added: Collection[str]
) -> dict[str, str]:
    """The new address of each gone one. A mark counts only where no other page has it, before or after."""
    moves: dict[str, str] = {}
    lost, free = [url for url in gone if url in before], [url for url in added if url in after]
    for rank in range(len(before[lost[0]]) if lost and free else 0):
        old, new = (Counter(marks[rank] for marks in site.values()) for site in (before, after))
        taken = set(moves.values())
        holders = {after[url][rank]: url for url in free if url not in taken}
        for url in lost:
            mark = before[url][rank]
            if mark and url not in moves and mark in holders and old[mark] == new[mark] == 1:
                moves[url] = holders[mark]
    return moves


def alias_line(path: str) -> str:
    """The front matter that keeps an old address working, in Twinmap and in Hugo."""
    is_plain = all(char.isalnum() or char in "/._-" for char in path)
    return f"aliases: [{path if is_plain else json.encode(path).decode()}]"


def redirect_line(old: str, new: str) -> str:
    """The line of [redirects] that does so for any generator. A JSON string is a TOML string too."""
    return f"{json.encode(old).decode()} = {json.encode(new).decode()}"
