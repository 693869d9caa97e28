"""Reads a Markdown file's bytes, and parts its front matter from its text."""

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from ...disk.read import decode, read_bytes
from ...frontmatter.split import FrontMatter, split
from ...model.problems import Failure, Problem, error
from ...model.records import FOREVER, Placement, Record, Traits

CONTROL_BYTES = bytes([*range(1, 9), 11, 12, *range(14, 32), 127])
TO_SPACES = bytes.maketrans(CONTROL_BYTES, b" " * len(CONTROL_BYTES))


def digest_of(data: bytes) -> int:
    return xxh3_64_intdigest(data)


def split_page(data: bytes, path: str, *, parse: bool = True) -> FrontMatter:
    """The header and the text, with spaces for control characters, which neither YAML nor XML can hold."""
    return split(decode(data.translate(TO_SPACES), path), path, parse=parse)


def in_file(problem: Problem, path: str, body_line: int) -> Problem:
    """Place a problem that was found in a page's text alone."""
    return replace(problem, file=problem.file or path, line=problem.line + body_line - 1 if problem.line else 0)


def unread_record(path: str, problems: tuple[Problem, ...]) -> Record:
    """A file that cannot be read at all may say anything, so its page stays hidden."""
    placement = Placement(traits=Traits(broken=True, may_hide_until=FOREVER))
    return Record(path, placement, has_body=True, problems=problems)


def read_source(root: str, record: Record) -> bytes:
    """Newer text must never appear under an older record's visibility."""
    data = read_bytes(root, record.path)
    if digest_of(data) != record.digest:
        raise Failure(error("changed", record.path, "the file changed while it was being published", "run it again"))
    return data
