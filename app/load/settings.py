"""Finds a site's settings, and checks and tidies them."""

import os
import re
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from ..disk.read import read_text
from ..frontmatter.formats import line_of_key, parse_toml
from ..importers import ignored_generator, import_settings
from ..importers.values import merged
from ..model.problems import Failure, Problem, closest, error
from ..model.settings import LanguageSettings, Origin, Settings, UrlRule
from .validation import Invalid, checked, tidy_path

FILE = "twinmap.toml"
ADDED_TO = ("exclude", "exclude_regex")  # what a generator leaves out stays out, whatever else the owner excludes


def load_settings(
    site: str | os.PathLike[str],
    base_url: str | None = None,
    output: str | os.PathLike[str] = "",
    overrides: Mapping[str, Any] | None = None,
) -> Settings:
    """The settings of the site in a folder. `overrides` are written as in twinmap.toml, and win over it."""
    root = os.path.realpath(site)
    if not os.path.isdir(root):
        raise Failure(error("settings", os.fspath(site), "there is no such folder", "give the site's folder"))
    if not os.access(root, os.R_OK | os.X_OK):
        raise Failure(error("unreadable", os.fspath(site), "the folder cannot be read", "let this user read it"))
    origin = Origin(root, FILE, os.path.realpath(output) if output else "")
    has_file = os.path.lexists(os.path.join(root, FILE))
    text = read_text(root, FILE) if has_file else ""
    try:
        values = merged(tidied(parse_toml(text, FILE), Settings), tidied(overrides or {}, Settings))
        source = tidy_path(root, str(values["import_from"])) if "import_from" in values else ""
        # A file of redirects alone mends a rename, and must not change how the pages are read.
        if has_file and not source and values.keys() != {"redirects"}:
            origin = replace(origin, unsupported=ignored_generator(root))
        elif source != "none" and (imported := import_settings(root, source)):
            values = merged(imported.values, values) | {
                key: [*imported.values[key], *values[key]]
                for key in ADDED_TO
                if key in imported.values and key in values
            }
            file = FILE if has_file else imported.file
            origin = replace(origin, file=file, imported=True, unsupported=imported.unsupported)
        if base_url:
            values["base_url"] = base_url
        return checked(replace(typed(values), origin=origin))
    except Invalid as fault:
        key, message, hint = fault.args
        if key == "base_url" and base_url:
            raise Failure(error("settings", "--base-url", message, hint)) from None
        raise Failure(error("settings", origin.file, message, hint, line_of_key(text, key))) from None


def missing_base_url(settings: Settings) -> Problem:
    hint = f'write base_url = "https://example.org" in {FILE}, or pass --base-url'
    if settings.origin.file != FILE:
        hint = f"pass --base-url https://example.org, or run twinmap init and set base_url in {FILE}"
    return error("settings", settings.origin.file, "base_url is not set, and sitemaps need full addresses", hint)


def tidied(values: Mapping[str, Any], table: type[Struct]) -> dict[str, Any]:
    """The values with keys and choices in their proper spelling."""
    known = {key: kind for key, kind in table.__annotations__.items() if key != "origin"}
    result: dict[str, Any] = {}
    for spelled, value in values.items():
        key = re.sub(r"[- ]|(?<=[a-z])(?=[A-Z])", "_", spelled.strip()).lower()
        if key not in known:
            raise Invalid(spelled, f'there is no setting called "{spelled}"', key_hint(key, known))
        if key in result:
            raise Invalid(spelled, f"{key} is set twice", "keep one of them")
        kind = known[key]
        if isinstance(value, str):
            value = without_line_breaks(key, value)
        if value == "":
            continue
        if get_origin(kind) is Literal:
            value = str(value).lower()
            if value not in get_args(kind):
                raise Invalid(
                    key, f'{key} cannot be "{value}"', f"choose one of: {', '.join(filter(None, get_args(kind)))}"
                )
        elif get_origin(kind) is tuple and isinstance(value, str | list):
            items = value if isinstance(value, list) else value.split(",") if key == "languages" else [value]
            value = [without_line_breaks(key, item) if isinstance(item, str) else item for item in items]
            if key == "url_rules":
                value = [tidied(rule, UrlRule) if isinstance(rule, dict) else rule for rule in value]
        elif key == "language":
            if not isinstance(value, dict) or not all(isinstance(own, dict) for own in value.values()):
                raise Invalid(key, "language holds tables such as [language.ru]", 'did you mean languages = ["en"]?')
            value = {code: tidied(own, LanguageSettings) for code, own in value.items()}
        elif isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, Struct):
            value = tidied(value, kind)
        result[key] = value
    return result


def without_line_breaks(key: str, text: str) -> str:
    text = " ".join(text.split()) if key in ("title", "description") else text.strip()
    if re.search(r"[\x00-\x08\n-\x1f]", text):
        hint = "write / in place of \\, or put the text in 'single quotes'"
        raise Invalid(key, f"{key} holds a line break or another control character", hint)
    return text


def key_hint(key: str, known: Mapping[str, Any]) -> str:
    if key in Settings.__struct_fields__ and key != "origin":
        return f"{key} belongs at the top of the file, above any [heading]"
    for name in ("map", "sitemap", "indexnow"):
        if key in Settings.__annotations__[name].__struct_fields__:
            return f"{key} belongs under [{name}]"
    meant = closest(key, known, 0.6)
    return f'did you mean "{meant}"?' if meant else f"the settings here are: {', '.join(known)}"


def typed(values: dict[str, Any]) -> Settings:
    try:
        return convert(values, Settings, strict=False)
    except ValidationError as fault:
        reason, _, where = str(fault).partition(" - at ")
        key = re.findall(r"\.(\w+)", where)[-1]
        for theirs, ours in (("`str`", "text in quotes"), ("`int`", "a whole number"), ("`bool`", "true or false")):
            reason = reason.replace(theirs, ours)
        reason = reason.replace("`array`", "a [list]").replace("`object`", "a table")
        raise Invalid(key, f"{key} has a value that it cannot take", reason[0].lower() + reason[1:]) from None
