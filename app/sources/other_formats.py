"""Reads the title of a source that we cannot render, such as reStructuredText, and all in it that hides its page."""

import re
from contextlib import suppress

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ..disk.read import read_bytes
from ..frontmatter.hiding import Salvage, header_lines, loose_entry
from ..frontmatter.yaml_header import MAX_BYTES
from ..model.problems import Failure
from ..model.records import SOME_DAY, Label, Record, with_traits
from .html.metadata import Head
from .html.parser import parse
from .markdown.read import unread_record

# ":status: draft" in reStructuredText and AsciiDoc, where Jekyll's keys start with "page-"; "#+DRAFT: true" in Org.
FIELD = re.compile(r"^(?::(?:page-)?|#\+)([\w-]+):[ \t]*(.*)", re.MULTILINE)
TOP = 2000  # characters, within which such fields stand


class Cell(Struct):
    source: str | list[str] = ""


class Notebook(Struct):
    cells: list[Cell] = []


def read_other_source(root: str, path: str, zone: str) -> Record:
    try:
        text = start_of(root, path)
    except (OSError, Failure):
        return unread_record(path, ())
    salvage, header = Salvage(zone), list(header_lines(text))
    salvage.read_header(text)
    is_html = path.lower().endswith((".html", ".htm"))
    fields = [loose_entry(line)[:2] for line in header] or FIELD.findall(text, 0, TOP) or bare_header(text)
    if is_html and not header:  # Pelican's have <meta name="status">
        values = Head(parse(text.encode())).values if "status" in text[:TOP] else {}
        fields = [("status", value) for value in values.get("status", ())]
    for key, value in () if header else fields:
        salvage.read(key, value.strip())
    first_words = (
        "" if is_html or header else next((line for line in text.split("\n") if re.search(r"[^\W\d]", line)), "")
    )
    title = next((value for key, value in fields if key.lower() == "title"), first_words[:500])
    placement = salvage.placement()
    return Record(path, replace(placement, traits=replace(placement.traits, broken=False)), Label(title))


def certain(source: Record) -> Record:
    """A date with no year in it is a generator's own syntax, such as a variable, and schedules nothing."""
    return with_traits(source, may_hide_until="") if source.placement.traits.may_hide_until == SOME_DAY else source


def bare_header(text: str) -> list[tuple[str, str]]:
    """Pelican's has no fences, and is known by its title."""
    fields = [loose_entry(line)[:2] for line in text[:TOP].partition("\n\n")[0].split("\n")]
    return fields if any(key.lower() == "title" for key, _ in fields) else []


def start_of(root: str, path: str) -> str:
    """A notebook's front matter is in its first cell."""
    if path.lower().endswith(".ipynb"):
        with suppress(DecodeError, UnicodeError):
            return "".join(
                line for cell in json.decode(read_bytes(root, path), type=Notebook).cells[:1] for line in cell.source
            )
    with open(f"{root}/{path}", encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_BYTES)
