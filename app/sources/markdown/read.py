"""Turns the bytes of one Markdown file into its record."""

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from ...disk.read import decode, read_bytes
from ...frontmatter.fields import read_header
from ...frontmatter.hiding import may_hide, stray_switch
from ...frontmatter.split import FrontMatter, split
from ...markdown.summary.skim import skim
from ...model.problems import Failure, Problem, error, has_errors, warning
from ...model.records import PLAIN, Label, Placement, Record, Switches, Traits

CONTROL_BYTES = bytes([*range(1, 9), 11, 12, *range(14, 32), 127])
TO_SPACES = bytes.maketrans(CONTROL_BYTES, b" " * len(CONTROL_BYTES))


def digest_of(data: bytes) -> int:
    return xxh3_64_intdigest(data)


def split_page(data: bytes, path: str, *, parse: bool = True) -> FrontMatter:
    """The header and the text, with spaces for control characters, which neither YAML nor XML can hold."""
    return split(decode(data.translate(TO_SPACES), path), path, parse=parse)


def read_record(data: bytes, path: str, stamp: int, zone: str) -> Record:
    clean = data.translate(TO_SPACES)
    try:
        header = split(decode(clean, path), path)
        fields, problems = read_header(header, path, zone)
        if stray := stray_switch(header, path):
            return broken_record(path, stamp, [*problems, stray], may_hide=True)
        if problems and has_errors(problems):
            raise Failure(*problems)
        title, description = fields.pop("title", ""), fields.pop("description", "")
        try:
            body = skim(header.body, heading=not title, description=not description, title=title)
        except Failure as failure:
            raise Failure(*problems, *(in_file(one, path, header.body_line) for one in failure.problems)) from None
    except Failure as failure:
        return broken_record(path, stamp, list(failure.problems), may_hide(data))
    if clean != data:
        line = data.count(b"\n", 0, min(data.index(byte) for byte in CONTROL_BYTES if byte in data)) + 1
        problems.append(
            warning("control-character", path, "a control character is shown as a space", "delete it", line)
        )
    label = Label(title or body.heading, description or body.description, fields.pop("lastmod", ""), body.minutes)
    order, date, traits = fields.pop("order", None), fields.pop("date", ""), PLAIN
    if fields or body.markdown_images or body.markdown_links:
        switches = Switches(**{key: fields.pop(key) for key in Switches.__struct_fields__ if key in fields})
        traits = Traits(switches, markdown_images=body.markdown_images, markdown_links=body.markdown_links, **fields)
    placement = Placement(order, date, body.images, body.links, traits=traits)
    return Record(path, placement, label, digest_of(data), True, stamp, tuple(problems))


def in_file(problem: Problem, path: str, body_line: int) -> Problem:
    """Place a problem that was found in a page's text alone."""
    return replace(problem, file=path, line=problem.line + body_line - 1 if problem.line else 0)


def broken_record(path: str, stamp: int, problems: list[Problem], may_hide: bool) -> Record:
    placement = Placement(traits=Traits(broken=True, may_hide=may_hide))
    return Record(path, placement, has_body=True, stamp=stamp, problems=tuple(problems))


def read_source(root: str, record: Record) -> bytes:
    """Newer text must never appear under an older record's visibility."""
    data = read_bytes(root, record.path)
    if digest_of(data) != record.digest:
        raise Failure(error("changed", record.path, "the file changed while it was being published", "run it again"))
    return data
