"""Reads the rows of a list of pages, as a spreadsheet or a database saves it: CSV, TSV, JSON or plain addresses."""

import csv
import re
from collections.abc import Collection, Iterator
from io import StringIO
from itertools import islice
from typing import Any

from msgspec import DecodeError, Raw, json

from ..model.problems import Failure, error

Row = tuple[int, dict[str, Any]]
"""The line on which a row starts, and its values by the names of their columns."""
SEPARATORS = ",;\t|"
URL_COLUMNS = ("url", "loc", "path", "address", "permalink", "link")  # the first that a list has gives the address
MOST_ABOVE_HEADER = 50  # lines
SURPLUS = ""  # the column of a cell that lies beyond the header
ADD_HEADER = 'in the first row, call the column of addresses "url"'
CLOSE_QUOTES = 'close each quote, and write a quote within a value twice: "A ""fine"" tea"'


def rows_of(text: str, file: str, columns: Collection[str]) -> Iterator[Row]:
    """`columns` are the names by which the header is known. Raises Failure where the rest cannot be read."""
    if not text.strip():
        raise Failure(error("list", file, "the file is empty", "export it again"))
    if file.lower().endswith(".json"):
        return json_rows(text.encode(), file)
    top = text.split("\n", MOST_ABOVE_HEADER)[:MOST_ABOVE_HEADER]
    headers = [
        (sum(name in columns for name in names), number, separator)
        for number, line in enumerate(top, 1)
        for separator in SEPARATORS
        if not set(names := [column_name(cell.strip(' "')) for cell in line.split(separator)]).isdisjoint(URL_COLUMNS)
    ]
    if headers:
        _, number, separator = max(headers, key=lambda header: header[0])
        return table_rows(text, file, separator, number)
    return address_rows(text, file)


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def with_url(names: list[str]) -> list[str]:
    chosen = next((name for name in URL_COLUMNS if name in names), "url")
    return ["url" if name == chosen else name for name in names]


def cells_of(text: str, file: str, separator: str, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything. Strictly, since a quote that is never closed would swallow the rows after it."""
    lines, line = islice(StringIO(text), first_line - 1, None), first_line
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as fault:
        raise Failure(error("list", file, f"the row cannot be read: {fault}", CLOSE_QUOTES, line)) from None


def table_rows(text: str, file: str, separator: str, header_line: int) -> Iterator[Row]:
    rows = cells_of(text, file, separator, header_line)
    names = with_url([column_name(cell) or f"column {at}" for at, cell in enumerate(next(rows)[1], 1)])
    url_at = names.index("url")
    for number, above in enumerate(text.split("\n", header_line)[: header_line - 1], 1):
        if has_address(above, separator, url_at):
            raise Failure(error("list", file, "this address stands above the header", "move the header up", number))
    # A repeated name gets its column's number, so that it is reported and the first is not lost.
    names = [f"{name} (column {at + 1})" if name in names[:at] else name for at, name in enumerate(names)]
    for line, cells in rows:
        row = dict(zip(names, cells, strict=False)) | {SURPLUS: "".join(cells[len(names) :])}
        if "\n" in "".join(cells) and swallows_a_row(row, separator, url_at):
            raise Failure(error("list", file, "a quote that opens here takes in the rows below", CLOSE_QUOTES, line))
        yield line, row


def has_address(line: str, separator: str, column: int) -> bool:
    return "".join(line.split(separator)[column:][:1]).strip(' "').startswith(("/", "http://", "https://"))


def swallows_a_row(row: dict[str, str], separator: str, url_at: int) -> bool:
    """Two stray quotes in different rows make one cell of all between them. In prose, a space follows a comma."""
    lines = (line for name, cell in row.items() if name != "images" for line in cell.split("\n")[1:])
    return any(separator in line.replace(", ", "") and has_address(line, separator, url_at) for line in lines)


def address_rows(text: str, file: str) -> Iterator[Row]:
    """A file with no header has one address a line. Outside a .txt file, a comma starts another column."""
    separator = "\t" if file.lower().endswith(".txt") else next((each for each in SEPARATORS if each in text), ",")
    for line, (address, *rest) in cells_of(text, file, separator):
        if address.startswith("#"):
            continue
        if any(rest) or " " in address:
            message = 'no column is called "url", and this line is more than an address'
            raise Failure(error("list", file, message, f"{ADD_HEADER}; or write a space in an address as %20", line))
        yield line, {"url": address}


def json_rows(data: bytes, file: str) -> Iterator[Row]:
    hint = 'write a list such as [{"url": "/a", "title": "A"}], with no comments'
    line, position = 1, 0
    try:
        for item in map(bytes, json.decode(data, type=list[Raw])):
            start = data.index(item, position)
            line, position = line + data.count(b"\n", position, start), start + len(item)
            value = json.decode(item)
            row = value if isinstance(value, dict) else {"url": value}
            yield line, dict(zip(with_url([*map(column_name, row)]), row.values(), strict=True))
            line += item.count(b"\n")
    except DecodeError as fault:
        reason, _, byte = str(fault).removesuffix(")").partition(" (byte ")
        line += data.count(b"\n", position, int(byte or 0))
        raise Failure(error("list", file, f"the file is not a JSON list: {reason}", hint, line)) from None
