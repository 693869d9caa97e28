"""Gives blog posts their addresses from `url_rules`, on a site whose other pages cannot choose their own."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace
from pymdownx.slugs import slugify  # type: ignore[import-untyped]

from ...disk.read import read_bytes
from ...model.globs import matches
from ...model.names import Names
from ...model.problems import Failure, Problem, error
from ...model.records import Record
from ...model.settings import Settings
from ...sources.markdown.read import split_page
from ..headers import FileChanged, header_text, read_again, with_lower_keys
from ..patterns import TOKEN, date_values

DAY = re.compile(r"\d{4}-\d\d-\d\d")
slug_of = slugify(case="lower")


def with_post_addresses(settings: Settings, records: dict[str, Record], problems: list[Problem]) -> Iterator[Record]:
    names = Names(settings)
    for path, record in records.items():
        place = "/" + names.page(path)[1].rstrip("/")
        pattern = next((rule.pattern for rule in settings.url_rules if matches(rule.path, place)), "")
        traits = replace(record.traits, url="", slug="")
        if pattern and not traits.broken and not record.hosted_at:
            try:
                traits = replace(traits, url=post_address(pattern, record, settings))
            except (FileChanged, Failure):
                traits = replace(traits, broken=True)
            except (KeyError, ValueError):
                message = f"the post's address is {pattern}, which Twinmap cannot fill in"
                problems.append(error("unsupported", path, message, "give it a date such as 2025-03-04"))
        yield record if traits == record.traits else replace(record, traits=traits)


def post_address(pattern: str, record: Record, settings: Settings) -> str:
    header = read_again(settings.origin.root, record.path, record.digest, b"")
    name = record.path.rpartition("/")[2].rpartition(".")[0]
    slug = header_text(header, "slug") or slug_of(
        header_text(header, "title") or typed_title(record, settings, name), "-"
    )
    values = {"slug": slug, "filename": name}
    if day := DAY.match(header_text(with_lower_keys(header.get("date")), "created") or header_text(header, "date")):
        values |= date_values(date.fromisoformat(day[0]))
    path = TOKEN.sub(lambda token: values[token[1]], pattern).rstrip("/")
    if path.endswith(("/index", "/README")):
        return path.rpartition("/")[0] + "/" + "index.html" * (settings.index_urls == "file")
    return f"{path}/" if settings.url_style == "directory" else f"{path}.html"


def typed_title(record: Record, settings: Settings, name: str) -> str:
    """The first line's heading with its markup, which ends up in the slug; or else the file's name."""
    body = split_page(read_bytes(settings.origin.root, record.path), record.path, parse=False).body
    line = body.lstrip().partition("\n")[0]
    return line.lstrip("# ") if line.startswith("# ") else re.sub("[-_]", " ", name)
