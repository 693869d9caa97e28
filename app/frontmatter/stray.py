"""Finds front matter that stands where it does not count: outside its fences, or within a table."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from msgspec import Struct

from ..model.problems import Problem, error, warning
from .hiding import HIDING_FLAGS, SCHEDULING_KEYS, is_fence, loose_entry
from .keys import KEYS, key_name
from .lookalikes import STATUS_KEYS, as_meant, near_miss
from .split import KEY_LINE, FrontMatter
from .values import FLAGS

HINT = "put it between two lines of --- at the top, or delete it"
DATES = (*SCHEDULING_KEYS, "expirydate", "unpublishdate")
EXAMPLE_MARKS = ("```", "~~~", "{{", "{%", "<pre", "<code")  # what follows one may be showing a header
TABLES_WITH_FLAGS = ("cascade", "robots")
HAS_ENTRY = re.compile(rf"\n{KEY_LINE}").search
# The heading that a page starts with, below any comment, and the blank lines after it.
OPENING_HEADING = re.compile(r"\s*+(?:<!--.*?-->\s*+)*+(?:#[^\n]*+|[^\n]++\n[=-]++[ \t]*+)\n(?:[ \t]*+\n)*+", re.DOTALL)


class Stray(Struct, frozen=True):
    problem: Problem
    lines: list[str]  # that were meant as front matter
    hides: bool = False  # by a flag


def find_stray(page: FrontMatter, path: str, *, was_hidden: bool = False) -> Stray | None:
    """Where the page `was_hidden`, a line such as "draft: true" counts anywhere near the top."""
    # A table of YAML's may be there to be merged into the header.
    if (page.is_toml or "draft" not in page.values) and (key := next(flags_in_tables(page.values, page.is_toml), "")):
        message = f'"{key}" would hide the page, but it stands under a table or another key, and so belongs to that'
        hint = "move it above the first line in [brackets]" if page.is_toml else "take away its indent"
        line = f"{key}: {HIDING_FLAGS[key_name(key)]}"
        return Stray(error("stray-key", path, message, hint, page.line_of(key)), [line], hides=True)
    body = page.body
    reach = 500 if page.values else 4000  # a licence comment may stand above a buried header
    top = body[:reach]
    opening = top.lstrip().partition("\n\n")[0]
    has_fence = ("-" in top and "\n---" in top) or ("+" in top and "\n+++" in top)
    heading = OPENING_HEADING.match(top) if ":" in top or "=" in top else None
    below_heading = top[heading.end() :].partition("\n\n")[0] if heading else ""
    if not (has_fence or was_hidden or ":" in opening or "=" in opening or HAS_ENTRY(f"\n{below_heading}")):
        return None  # as for nearly every page, whose lines then need no reading
    near = top.count("\n") + 1
    # The opening paragraph counts beyond that reach, as it may be the rest of a long header.
    example = min((at for mark in EXAMPLE_MARKS if (at := body.find(mark, 0, 4000)) >= 0), default=None)
    lines = body[:4000].split("\n") if example is None else body[:example].split("\n")[:-1]
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    opening_end = first + len(list(takewhile(str.strip, lines[first:])))
    fences = [number for number, line in enumerate(lines[: max(near, opening_end)]) if is_fence(line)]

    def stray(number: int, message: str, meant: list[str], hides: bool = False) -> Stray:
        message = f'"{lines[number].strip()[:60]}" {message}'
        return Stray(error("stray-key", path, message, HINT, page.body_line + number), meant, hides)

    # The lines where front matter is put by mistake: the opening paragraph, and any entries under the opening heading.
    misplaced = list(range(first, opening_end))
    if heading:
        below = range(heading[0].count("\n"), len(lines))
        misplaced += takewhile(lambda number: lines[number].strip() and is_header_line(lines[number]), below)
    heading_line = heading[0].rstrip().count("\n") if heading else len(lines)
    for number, line in enumerate(lines[: max(max(misplaced, default=0) + 1, *fences, near if was_hidden else 0)]):
        key, value = entry_on(line)
        # Under a heading, "Status: Draft" is a label for readers. A password in the text is an example.
        is_label = (number > heading_line and key_name(key) in STATUS_KEYS and key[0].isupper()) or key_name(
            key
        ) == "password"
        if not is_label and is_hiding_flag(*as_meant(key, value)):
            return stray(number, "would hide the page, but it is not at the top in the front matter", [line], True)
    for end in fences:
        block = list(takewhile(lambda number: is_header_line(lines[number]), range(end - 1, -1, -1)))[::-1]
        # Below prose and a header, or above a rule with a blank line between, it may be a slide's settings or text.
        is_header = block and (block[0] <= first or (not page.values and lines[end - 1].strip()))
        for number in block:
            key, value = entry_on(lines[number])
            if is_schedule(key, value) or (is_header and key[:1].islower() and key_name(key) in KEYS):
                meant = [lines[number] for number in block]
                return stray(number, "is not at the top in the front matter, so a fence has slipped", meant)
    for number in misplaced:
        if is_schedule(*entry_on(lines[number])):
            message = (
                "this date is not in the front matter: it is shown as text, and still says when the page is public"
            )
            return Stray(warning("stray-key", path, message, HINT, page.body_line + number), [lines[number]])
    return None


def entry_on(line: str) -> tuple[str, str]:
    """The key and value of a line that would be front matter. A list item, a quotation or indented code is not."""
    start = line.lstrip(" ")
    if start.startswith(("--", "++")):  # a fence that ran into the line
        start = start.lstrip("-+ ")
    key, value, has_sign = loose_entry(start)
    is_entry = has_sign and not line.startswith("    ") and start.lstrip("\"'").startswith(key)
    return (key, value) if is_entry else ("", "")


def is_header_line(line: str) -> bool:
    return not line or line.startswith((" ", "\t", "- ", "[", "]")) or bool(entry_on(line)[0])


def is_hiding_flag(key: str, value: Any) -> bool:
    name = key_name(key)
    return name in HIDING_FLAGS and FLAGS.get(str(value).lower()) is HIDING_FLAGS[name]


def is_schedule(key: str, value: str) -> bool:
    """With a capital, as in "Date: 4 March 2099", it is prose about an event."""
    return key[:1].islower() and key_name(as_meant(key, value)[0]) in DATES and any(map(str.isdigit, value))


def flags_in_tables(values: dict[str, Any], is_toml: bool, is_inner: bool = False) -> Iterator[str]:
    """In TOML every line below [params] belongs to it, which a line added at the end of a header seldom means to.

    YAML's tables are indented on purpose, so there only `draft` is taken for a slip.
    """
    for key, value in values.items():
        if is_inner and is_hiding_flag(key, value) and (is_toml or key == "draft"):
            yield key
        elif isinstance(value, str) and value.endswith("draft: true\n"):  # the last line of a text that spans lines
            yield "draft"
        elif isinstance(value, dict | list) and (near_miss(key_name(key)) or key_name(key)) not in TABLES_WITH_FLAGS:
            for item in value if isinstance(value, list) and is_toml else [value]:
                if isinstance(item, dict):
                    yield from flags_in_tables(item, is_toml, is_inner=True)
