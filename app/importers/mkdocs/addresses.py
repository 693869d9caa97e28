"""Addresses as MkDocs gives them: a page cannot choose its own, and a blog post's comes from `url_rules`."""

import re
from datetime import date

from msgspec.structs import replace
from pymdownx.slugs import slugify  # type: ignore[import-untyped]

from ...disk.read import read_bytes
from ...model.content import Content
from ...model.names import Names
from ...model.problems import Failure, error
from ...model.records import Record, with_traits
from ...model.settings import Settings
from ...model.text.globs import matches
from ...sources.markdown.read import split_page
from ..headers import FileChanged, header_text, read_again, with_lower_keys
from ..patterns import TOKEN, date_values

DAY = re.compile(r"\d{4}-\d\d-\d\d")
slug_of = slugify(case="lower")


def apply(content: Content, maps_only: bool) -> Content:
    settings, names, records, problems = content.settings, Names(content.settings), {}, list(content.problems)
    for path, record in content.records.items():
        traits, place = record.placement.traits, "/" + names.page(path)[1].rstrip("/")
        if traits.url or traits.slug:
            record = with_traits(record, url="", slug="")
        pattern = next((rule.pattern for rule in settings.url_rules if matches(rule.path, place)), "")
        if pattern and not traits.broken:
            try:
                record = with_traits(record, exact_url=post_address(pattern, record, settings))
            except (FileChanged, Failure):
                record = with_traits(record, broken=True)
            except (KeyError, ValueError):
                if maps_only:
                    message = f"the post's address is {pattern}, which Twinmap cannot fill in"
                    problems.append(error("unsupported", path, message, "give it a date such as 2025-03-04"))
        records[path] = record
    return replace(content, records=records, problems=tuple(problems))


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
        return path.rpartition("/")[0] + ("/index.html" if settings.index_urls == "file" else "/")
    return f"{path}/" if settings.url_style == "directory" else f"{path}.html"


def typed_title(record: Record, settings: Settings, name: str) -> str:
    """The first line's heading with its markup, which ends up in the slug; or else the file's name."""
    body = split_page(read_bytes(settings.origin.root, record.path), record.path, parse=False).body
    line = body.lstrip().partition("\n")[0]
    return line.lstrip("# ") if line.startswith("# ") else re.sub("[-_]", " ", name)
