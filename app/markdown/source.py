"""A page's Markdown as the parsers get it: the author's text, after edits that each know their line."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..model.problems import Problem, warning

BLANK = "\0"  # stands for each character that an edit must not look into
GAP = "\ufffc"  # stands where something is left out
# For the choice of a description: what a pair of shortcodes encloses is set apart from the main text.
ASIDE_START, ASIDE_END = "<!--aside-->", "<!--/aside-->"
# Of an <hr> that stands for a list of attributes which hides the block "above" or "below" it.
HIDES = "data-twinmap-hides"
# What no parser may read is set aside, and its number stands between two of Unicode's noncharacters.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
HELD = re.compile(f"{OPEN}([0-9]{{1,7}}){CLOSE}")


class Note(Struct, frozen=True):
    """A warning that has no line yet."""

    kind: str
    message: str
    hint: str


class Held(Struct, frozen=True):
    kind: Literal["inline", "display", "code-title"]
    text: str
    typed: str  # put back where it turns out to lie in code or in an attribute
    offset: int
    expanded: str | None = None  # a formula's text once its macros are expanded, if the page has any
    fault: str = ""  # why they could not be

    @property
    def tex(self) -> str:
        return self.text if self.expanded is None else self.expanded


class Edit(Struct, frozen=True):
    start: int
    end: int
    new: str | Held = ""
    note: Note | None = None


class Source(Struct, frozen=True):
    text: str
    original: str = ""  # which the offsets are into
    held: Sequence[Held] = ()
    notes: Sequence[tuple[int, Note]] = ()

    def held_as(self, number: str) -> Held:
        """The author may have typed the same characters, with any number between them."""
        return self.held[int(number)] if int(number) < len(self.held) else Held("inline", number, number, 0)

    def warnings(self, more: Iterable[tuple[int, Note]] = ()) -> list[Problem]:
        notes = sorted([*self.notes, *more], key=lambda pair: pair[0])
        ends = list(accumulate(len(line) + 1 for line in self.original.split("\n"))) if notes else []
        problems = (warning(note.kind, "", note.message, note.hint, bisect(ends, at) + 1) for at, note in notes)
        return list(dict.fromkeys(problems))


def remark_on(offset: int, note: Note) -> Edit:
    """A warning about text that stays as it is."""
    return Edit(offset, offset, "", note)


def edited(text: str, edits: list[Edit]) -> Source:
    """Of two edits that overlap, the one that starts first is made."""
    parts: list[str] = []
    held: list[Held] = []
    notes = []
    done = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.start < done:
            continue
        new = edit.new
        if isinstance(new, Held):
            held.append(replace(new, text=new.text.replace(BLANK, ""), typed=new.typed.replace(BLANK, "")))
            new = f"{OPEN}{len(held) - 1}{CLOSE}"
        parts += text[done : edit.start], new.replace(BLANK, "")
        done = edit.end
        if edit.note:
            notes.append((edit.start, edit.note))
    return Source("".join(parts) + text[done:], text, held, notes)


def margin_of(text: str, start: int) -> str:
    """What stands on its line before `start`, as far as a margin could reach."""
    return text[max(0, start - 80) : start].rpartition("\n")[2]


def is_alone(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` has its lines to itself, but for the marks of quotes."""
    return not margin_of(text, start).strip(" \t>") and not text[end : end + 80].partition("\n")[0].strip()
