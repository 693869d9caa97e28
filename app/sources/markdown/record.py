"""Turns the bytes of Markdown files into their records. Each text is parsed once, for all that is wanted of it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ...disk.read import decode
from ...disk.texts import full_text
from ...frontmatter.fields import add_hiding, read_header
from ...frontmatter.hiding import Salvage
from ...frontmatter.split import split
from ...frontmatter.stray import Stray, find_stray
from ...markdown.document import Document
from ...markdown.includes import expand_includes
from ...markdown.summary.label import spell_formulas
from ...markdown.summary.skim import skim
from ...markdown.surroundings import ALONE, Surroundings
from ...model.problems import Failure, Problem, has_errors, warning
from ...model.records import FOREVER, NO_TEXT, PLAIN, Label, Placement, Record, Switches, Traits
from ...model.text.plaintext import without_entities
from .conflicts import find_conflict
from .drafts import Drafting
from .read import CONTROL_BYTES, TO_SPACES, digest_of, in_file

if TYPE_CHECKING:
    from ...markdown.body.shape import Shaped


class PageFile:
    """One file on its way to a record. Each step adds what the later ones need."""

    def __init__(
        self, data: bytes, path: str, stamp: int, around: Surroundings = ALONE, drafting: Drafting | None = None
    ) -> None:
        self.data, self.path, self.stamp, self.around, self.drafting = data, path, stamp, around, drafting
        self.clean = data.translate(TO_SPACES)
        self.stray: Stray | None = None
        self.faults: tuple[Problem, ...] = ()
        self.document: Document | None = None
        self.shaped: Shaped | None = None
        self.text = NO_TEXT

    def read_front_matter(self, zone: str) -> None:
        conflict = find_conflict(self.clean, self.path)
        try:
            self.header = split(decode(self.clean, self.path), self.path)
            self.fields, self.problems = read_header(self.header, self.path, zone)
            if stray := find_stray(self.header, self.path):
                self.stray = stray
                self.problems.append(stray.problem)
            if self.problems and has_errors(self.problems):
                self.faults = tuple(self.problems)
        except Failure as failure:
            self.faults = failure.problems
        if conflict:  # its markers cause other faults, which would mislead
            self.faults = (conflict,)

    def parse(self, with_text: bool) -> None:
        """A fault is reported when the page is rendered. The text is not used if it includes a hidden file."""
        if self.drafting and self.fields.get("markdown", self.drafting.dialect) != "commonmark":
            self.drafting = None
        with suppress(Failure):
            if with_text or self.drafting:
                self.document = Document(expand_includes(self.header.body, self.around).text, self.around)

    def summarize(self) -> None:
        try:
            title, description = self.take_line("title"), self.take_line("description")
            self.found = found = skim(
                self.header.body,
                heading=not title,
                description=not description,
                title=title,
                dialect=self.fields.get("markdown", ""),
                around=self.around,
                parsed=self.document,
            )
            self.title, self.description = title or found.heading, description or found.description
        except Failure as failure:
            placed = (in_file(problem, self.path, self.header.body_line) for problem in failure.problems)
            self.faults = (*self.problems, *placed)

    def take_line(self, key: str) -> str:
        """The front matter's title or description, as the maps show it."""
        line, notes = spell_formulas(without_entities(self.fields.pop(key, "")), self.header.body, self.around)
        for note in notes:
            self.problems.append(warning(note.kind, self.path, note.message, note.hint, self.header.line_of(key)))
        return line

    def shape(self) -> None:
        if self.document:
            from ...markdown.body.shape import Shaped  # with the sanitizer, which the maps alone may never need

            with suppress(Failure):
                self.shaped = Shaped(self.document, self.title, self.drafting.translate if self.drafting else str)

    def read_text(self) -> None:
        if self.shaped:
            from ...markdown.body.passages import passages_of

            self.text = full_text(passages_of(self.shaped))

    def draft(self) -> None:
        if self.drafting and self.shaped:
            self.drafting.keep(self.shaped.draft(), self.shaped.document.text, self.title)

    def record(self, zone: str, with_text: bool) -> Record:
        if self.faults:
            placement = salvaged(self.clean, self.stray, zone)
            return Record(self.path, placement, has_body=True, stamp=self.stamp, problems=self.faults)
        if self.stray:  # a date at the top of the text
            waits = salvaged(b"", self.stray, zone)
            add_hiding(self.fields, {"publish": max(waits.date, waits.traits.switches.publish)})
            add_hiding(self.fields, {"expiry": expiry} if (expiry := waits.traits.switches.expiry) else {})
        if self.clean != self.data:
            self.problems.append(control_character(self.data, self.path))
        text = self.text if with_text else None
        label = Label(self.title, self.description, self.fields.pop("lastmod", ""), self.found.minutes, text)
        return Record(self.path, self.placement(), label, digest_of(self.data), True, self.stamp, tuple(self.problems))

    def placement(self) -> Placement:
        fields, found = self.fields, self.found
        order, date, traits = fields.pop("order", None), fields.pop("date", ""), PLAIN
        if found.included:
            fields["included"] = found.included
        if fields or found.markdown_images or found.markdown_links:
            switches = Switches(**{key: fields.pop(key) for key in Switches.__struct_fields__ if key in fields})
            traits = Traits(
                switches, markdown_images=found.markdown_images, markdown_links=found.markdown_links, **fields
            )
        return Placement(order, date, found.images, found.links, traits=traits)


def read_records(files: Sequence[PageFile], zone: str, *, with_text: bool = False) -> list[Record]:
    """Each step runs for all the files in a row, so that its code stays in the processor's cache.

    On real text, that takes a seventh off the time of a whole build's scan.
    """
    for file in files:
        file.read_front_matter(zone)
    reading = [PageFile.read_text] if with_text else []
    for step in (lambda file: file.parse(with_text), PageFile.summarize, PageFile.shape, *reading, PageFile.draft):
        for file in files:
            if not file.faults:
                step(file)
    return [file.record(zone, with_text) for file in files]


def control_character(data: bytes, path: str) -> Problem:
    line = data.count(b"\n", 0, min(data.index(byte) for byte in CONTROL_BYTES if byte in data)) + 1
    return warning("control-character", path, "a control character is shown as a space", "delete it", line)


def salvaged(data: bytes, stray: Stray | None, zone: str) -> Placement:
    """What a faulty file still says of who may see its page."""
    salvage = Salvage(zone)
    # Without its zeros and its mark, UTF-16 gives up its keys too.
    text = data.replace(b"\0", b"").decode(errors="ignore").removeprefix("\ufeff")
    salvage.read_header(text.replace("\r\n", "\n").replace("\r", "\n"))
    if stray:
        salvage.read_lines(stray.lines)
        if stray.hides:
            salvage.doubt = FOREVER
    return salvage.placement()
