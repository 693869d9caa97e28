"""Turns the bytes of one Markdown file into its record."""

from contextlib import suppress

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from ...disk.read import decode, read_bytes
from ...frontmatter.fields import add_hiding, read_header
from ...frontmatter.hiding import Salvage
from ...frontmatter.split import FrontMatter, split
from ...frontmatter.stray import Stray, find_stray
from ...markdown.document import Document
from ...markdown.includes import expand_includes
from ...markdown.summary.skim import skim
from ...markdown.surroundings import ALONE, Surroundings
from ...model.plaintext import without_entities
from ...model.problems import Failure, Problem, error, has_errors, warning
from ...model.records import FOREVER, PLAIN, Label, Placement, Record, Switches, Traits
from .conflicts import find_conflict
from .drafts import Drafting

MOST_HEADINGS = 200  # of one page
LONGEST_HEADING = 120
CONTROL_BYTES = bytes([*range(1, 9), 11, 12, *range(14, 32), 127])
TO_SPACES = bytes.maketrans(CONTROL_BYTES, b" " * len(CONTROL_BYTES))


def digest_of(data: bytes) -> int:
    return xxh3_64_intdigest(data)


def split_page(data: bytes, path: str, *, parse: bool = True) -> FrontMatter:
    """The header and the text, with spaces for control characters, which neither YAML nor XML can hold."""
    return split(decode(data.translate(TO_SPACES), path), path, parse=parse)


def read_record(
    data: bytes,
    path: str,
    stamp: int,
    zone: str,
    around: Surroundings = ALONE,
    *,
    with_headings: bool = False,
    drafting: Drafting | None = None,
) -> Record:
    """The text is parsed once at most, for its label and files, its headings and its draft."""
    clean, stray = data.translate(TO_SPACES), None
    conflict = find_conflict(clean, path)
    try:
        header = split(decode(clean, path), path)
        fields, problems = read_header(header, path, zone)
        if stray := find_stray(header, path):
            problems.append(stray.problem)
        if conflict or (problems and has_errors(problems)):
            raise Failure(*problems)
        title, description = without_entities(fields.pop("title", "")), without_entities(fields.pop("description", ""))
        if drafting and fields.get("markdown", drafting.dialect) != "commonmark":
            drafting = None
        document = whole_document(header.body, around) if with_headings or drafting else None
        try:
            body = skim(
                header.body,
                heading=not title,
                description=not description,
                title=title,
                dialect=fields.get("markdown", ""),
                around=around,
                parsed=document,
            )
        except Failure as failure:
            raise Failure(*problems, *(in_file(one, path, header.body_line) for one in failure.problems)) from None
    except Failure as failure:
        faults = (conflict,) if conflict else failure.problems  # its marks cause other faults, which would mislead
        return Record(path, salvaged(clean, stray, zone), has_body=True, stamp=stamp, problems=faults)
    if stray:  # a date at the top of the text
        waits = salvaged(b"", stray, zone)
        add_hiding(fields, {"publish": max(waits.date, waits.traits.switches.publish)})
    if clean != data:
        line = data.count(b"\n", 0, min(data.index(byte) for byte in CONTROL_BYTES if byte in data)) + 1
        problems.append(
            warning("control-character", path, "a control character is shown as a space", "delete it", line)
        )
    title, description = title or body.heading, description or body.description
    headings = shaped_headings(document, title, drafting) if document else ()
    label = Label(title, description, fields.pop("lastmod", ""), body.minutes, headings if with_headings else None)
    order, date, traits = fields.pop("order", None), fields.pop("date", ""), PLAIN
    if body.included:
        fields["included"] = body.included
    if fields or body.markdown_images or body.markdown_links:
        switches = Switches(**{key: fields.pop(key) for key in Switches.__struct_fields__ if key in fields})
        traits = Traits(switches, markdown_images=body.markdown_images, markdown_links=body.markdown_links, **fields)
    placement = Placement(order, date, body.images, body.links, traits=traits)
    return Record(path, placement, label, digest_of(data), True, stamp, tuple(problems))


def whole_document(body: str, around: Surroundings) -> Document | None:
    """As on the maps, nothing is quoted from an included file that may prove to be hidden."""
    with suppress(Failure):  # the fault is reported when the page is rendered
        return Document(expand_includes(body, around, only=()).text, around)
    return None


def shaped_headings(document: Document, title: str, drafting: Drafting | None) -> tuple[tuple[str, str], ...]:
    """Each heading's text and id. Shaping the page gives them, and leaves its draft nearly made."""
    from ...markdown.body.shape import Shaped  # with the sanitizer, which the maps alone may never need

    try:
        page = Shaped(document, title, drafting.translate if drafting else str)
    except Failure:
        return ()
    if drafting:
        drafting.keep(page.draft(), document.text, title)
    return tuple([(heading.text[:LONGEST_HEADING], heading.id) for heading in page.headings[:MOST_HEADINGS]])


def in_file(problem: Problem, path: str, body_line: int) -> Problem:
    """Place a problem that was found in a page's text alone."""
    return replace(problem, file=path, line=problem.line + body_line - 1 if problem.line else 0)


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


def unread_record(path: str, problems: tuple[Problem, ...]) -> Record:
    """For a file that cannot be read at all, and so may say anything."""
    placement = Placement(traits=Traits(broken=True, may_hide_until=FOREVER))
    return Record(path, placement, has_body=True, problems=problems)


def read_source(root: str, record: Record) -> bytes:
    """Newer text must never appear under an older record's visibility."""
    data = read_bytes(root, record.path)
    if digest_of(data) != record.digest:
        raise Failure(error("changed", record.path, "the file changed while it was being published", "run it again"))
    return data
