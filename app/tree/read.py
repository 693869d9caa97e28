"""Turns the bytes of one Markdown file into its record."""

import re

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from ..problems import Failure, Problem, has_errors, warning
from ..sources import decode
from .front_matter import FrontMatter, split
from .header import read_header
from .records import PLAIN, Record, Switches, Traits
from .skim import skim

CONTROL_BYTES = bytes([*range(1, 9), 11, 12, *range(14, 32), 127])
TO_SPACES = bytes.maketrans(CONTROL_BYTES, b" " * len(CONTROL_BYTES))
HIDING_WORDS = re.compile(rb"draft|publish|expir|headless|build|cascade|index|robots|redirect|date", re.I)


def digest_of(data: bytes) -> int:
    return xxh3_64_intdigest(data)


def split_page(data: bytes, path: str) -> FrontMatter:
    """The header and the text, with spaces for control characters, which neither YAML nor XML can hold."""
    return split(decode(data.translate(TO_SPACES), path), path)


def read_record(data: bytes, path: str, stamp: int, zone: str) -> Record:
    problems: list[Problem] = []
    clean = data.translate(TO_SPACES)
    try:
        header = split(decode(clean, path), path)
        fields, problems = read_header(header, path, zone)
        if problems and has_errors(problems):
            return broken_record(path, stamp, problems, may_hide(fields, problems, header))
        title, description = fields.pop("title", ""), fields.pop("description", "")
        try:
            body = skim(header.body, heading=not title, description=not description, title=title)
        except Failure as failure:
            problems += (in_file(problem, path, header.body_line) for problem in failure.problems)
            return broken_record(path, stamp, problems, may_hide(fields, [], header))
    except Failure as failure:
        return broken_record(path, stamp, list(failure.problems), 0 in data or header_may_hide(data))
    if clean != data:
        line = data.count(b"\n", 0, min(data.index(byte) for byte in CONTROL_BYTES if byte in data)) + 1
        problems.append(
            warning("control-character", path, "a control character is shown as a space", "delete it", line)
        )

    date, lastmod, order = fields.pop("date", ""), fields.pop("lastmod", ""), fields.pop("order", None)
    traits = PLAIN
    if fields or problems or body.markdown_images or body.markdown_links:
        switches = Switches(**{key: fields.pop(key) for key in Switches.__struct_fields__ if key in fields})
        traits = Traits(
            switches,
            markdown_images=body.markdown_images,
            markdown_links=body.markdown_links,
            problems=tuple(problems),
            **fields,
        )
    return Record(
        path,
        stamp,
        xxh3_64_intdigest(data),
        title or body.heading,
        description or body.description,
        date,
        lastmod,
        order,
        body.images,
        body.links,
        body.minutes,
        traits,
    )


def in_file(problem: Problem, path: str, body_line: int) -> Problem:
    """Place a problem that was found in a page's text alone."""
    return replace(problem, file=path, line=problem.line + body_line - 1 if problem.line else 0)


def broken_record(path: str, stamp: int, problems: list[Problem], may_hide: bool) -> Record:
    return Record(path, stamp, traits=Traits(problems=tuple(problems), broken=True, may_hide=may_hide))


def may_hide(fields: dict[str, object], problems: list[Problem], header: FrontMatter) -> bool:
    """Whether a header that parsed hides its page, or has a fault in a key that could."""
    hiding = ("draft", "publish", "expiry", "headless", "noindex", "redirect_to", "cascades")
    if any(fields.get(field) for field in hiding) or fields.get("render") is False:
        return True
    keys = (problem.message.partition(" ")[0] for problem in problems if problem.severity == "error")
    return any(HIDING_WORDS.search(key.encode()) and "updated" not in key.lower() for key in keys) or is_far_off(
        header.text.encode()
    )


def header_may_hide(data: bytes) -> bool:
    """Whether a header that did not parse has a line that looks as if it hides the page."""
    head = data[: 128 * 1024]
    if closed := re.search(rb"\S.*?\n(?:---|\+\+\+)", head, re.S):
        head = closed[0]
    harmless = rb"(?:draft|noindex|headless)\W+(?:false|no|off|0)\b|published?\W+(?:true|yes|on|1)\b"
    keys = rb"(?:draft|publish|pubdate|unpublish|expiry|headless|build|render|cascade|no.?index|robots|redirect.?to)"
    return bool(re.search(rb"(?im)(?:^[\W_]*|\b(?=\w+ ?[:=]))(?!%s)%s" % (harmless, keys), head)) or is_far_off(head)


def is_far_off(head: bytes) -> bool:
    """Whether a `date` line might schedule the page: only a date that is surely past does not."""
    from datetime import UTC, datetime

    today = datetime.now(UTC).date().isoformat().encode()
    for typed in re.findall(rb"(?im)^\W*date\W+(.*)", head):
        year = re.search(rb"\d{4}", typed)
        is_iso = re.match(rb"\d{4}-\d\d-\d\d", typed)
        if not (typed[:10] < today if is_iso else year and year[0] < today[:4]):
            return True
    return False
