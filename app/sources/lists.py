"""Makes records of the lists of pages that `entries` names. Each row is an Entry."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import MsgspecError, convert, json

from ..disk.read import decode, unreadable
from ..disk.state import fingerprint
from ..frontmatter import values
from ..frontmatter.keys import key_name
from ..frontmatter.lookalikes import other_key, says_draft
from ..model.content import Lists
from ..model.problems import Failure, Problem, closest, error, warning
from ..model.records import Record, Video
from ..model.settings import Settings
from ..model.wording import counted
from .entries import Entry, field, record_of
from .exclusions import pattern_matcher
from .tables import SURPLUS, Row, rows_of

COLUMNS = frozenset(("url", *Entry.__struct_fields__)) - {"path"}
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
EMPTY: tuple[object, ...] = ("", None, "NULL", "\\N", [])  # databases export an empty value as NULL or \N
BETWEEN_IMAGES = re.compile(r"\s*[|\n]\s*|[,;]\s+|[\s,;]+(?=/|https?://)")
MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}").fullmatch


def read_lists(settings: Settings, earlier: Lists | None = None) -> Lists:
    """A bad row is left out, with an error. A list that cannot be read keeps its `earlier` rows, or raises Failure."""
    records, problems = dict[str, Record](), list[Problem]()
    for file in settings.entries:
        try:
            records |= read_list(settings, file, {record.placement.address for record in records.values()}, problems)
        except Failure as failure:
            if earlier is None:
                raise Failure(*problems, *failure.problems) from None
            problems += failure.problems
            records |= {name: record for name, record in earlier.records.items() if name.startswith(f"{file}:")}
    return Lists(records, tuple(problems))


def rows_in(settings: Settings, file: str) -> Iterator[Row]:
    if file.lower().endswith(WORKBOOKS):
        raise Failure(error("list", file, "this is a workbook, and only text can be read", 'save it as "CSV UTF-8"'))
    try:
        data = Path(os.path.join(settings.origin.root, file)).read_bytes()
    except OSError as fault:
        raise unreadable(file, fault) from None
    return rows_of(decode(data, file), file, COLUMNS)


def read_list(settings: Settings, file: str, taken: set[str], problems: list[Problem]) -> dict[str, Record]:
    """Each record is named by its file and line. Of several rows with one address, the first counts."""
    records, others, held_back = dict[str, Record](), dict[str, None](), dict[str, list[int]]()
    is_excluded = pattern_matcher(settings) if settings.exclude else None
    for number, (line, row) in enumerate(rows_in(settings, file), 1):
        given = {name: value for name, value in row.items() if value not in EMPTY or (name, value) == ("title", "NULL")}
        others |= dict.fromkeys(name for name in given if name not in COLUMNS and name != SURPLUS)
        if hiding := next((name for name in given if name not in COLUMNS and hides(name, given[name])), None):
            held_back.setdefault(hiding, []).append(line)
            continue
        try:
            record = record_of(entry_of(given), settings)
        except values.Unreadable as fault:
            named = f" for {str(given['url'])[:200]}" if "url" in given else ""
            message = f"the row{named} cannot be used: its {fault.args[0]}"
            problems.append(error("entry", file, message, fault.args[1], line))
            continue
        address, name = record.path, f"{file}:{line}"
        if address in taken:
            problems.append(warning("entry", file, f"{address} is given more than once", "give each page once", line))
        elif not (is_excluded and is_excluded(address[1:])):
            taken.add(address)
            name = f"{name} (item {number})" if name in records else name  # JSON may have them all on one line
            records[name] = Record(name, record.placement, record.label, fingerprint(address, record.label))
    for name, lines in held_back.items():
        message = f'the column "{name}" keeps {counted(len(lines), "row")} off the maps, and this is the first'
        problems.append(warning("column", file, message, "to list them all the same, remove the column", lines[0]))
    if ignored := [name for name in others if name not in held_back]:
        problems.append(ignored_columns(file, ignored))
    return records


def hides(column: str, value: Any) -> bool:
    """Whether the cell says what would hold back a Markdown page, as draft=true or status=private does."""
    if (name := key_name(column)) in ("noindex", "unlisted"):
        name = "draft"
    return says_draft(other_key(name), flag(value))


def ignored_columns(file: str, names: list[str]) -> Problem:
    meant = next(((name, near) for name in names if (near := closest(name, COLUMNS))), None)
    hint = 'if "{}" means "{}", rename it'.format(*meant) if meant else f"those read are {', '.join(sorted(COLUMNS))}"
    return warning("column", file, f"these columns are ignored: {', '.join(names)}", hint)


def entry_of(row: dict[str, Any]) -> Entry:
    """Raises Unreadable."""
    if SURPLUS in row:
        raise values.Unreadable("cells outnumber the columns", "put quotes around a value that holds the separator")
    if "url" not in row:
        raise values.Unreadable("url is empty", "give its address, or remove the row")
    fields = {name: field(name, READERS.get(name, values.text), row[name]) for name in row if name in COLUMNS}
    return Entry(fields.pop("url"), **fields)


def address(value: Any) -> Any:
    """As it is, since tidying it as text might give another address."""
    return value.strip() if isinstance(value, str) else value


def images(value: Any) -> Any:
    return BETWEEN_IMAGES.split(value.strip("{}")) if isinstance(value, str) else value


def flag(value: Any) -> Any:
    """PostgreSQL writes "t" and "f"."""
    return {"t": "true", "f": "false"}.get(str(value), value)


def is_in_sitemap(value: Any) -> bool:
    return values.flag(flag(value))


def order(value: Any) -> Any:
    if isinstance(value, str) and MAYBE_THOUSANDS(value):
        raise values.Unreadable(f'"{value}" is ambiguous: the point may mark thousands', "write it without the point")
    return value


def video(value: Any) -> Video:
    with suppress(MsgspecError):
        return convert(json.decode(value) if isinstance(value, str) else value, Video, strict=False)
    raise values.Unreadable("cannot be read", 'write it as {"thumbnail": "/film.jpg", "content": "/film.mp4"}')


READERS = {
    "url": address,
    "parent": address,
    "images": images,
    "order": order,
    "sitemap": is_in_sitemap,
    "video": video,
}
