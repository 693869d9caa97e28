"""Finds a site's settings, and checks and tidies them."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args, get_origin
from urllib.parse import unquote, urlsplit

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from .importers import ignored_generator, import_settings
from .importers.foreign import merged
from .problems import Failure, Problem, closest, error
from .settings import DateKeys, LanguageSettings, Origin, Settings, UrlRule
from .sources import line_of_key, parse_toml, read_text
from .tree.dates import zone_named
from .tree.names import language_key
from .tree.urls import encode, plain_origin
from .tree.walk import is_within, pattern_matcher

FILE = "twinmap.toml"
PATH_KEYS = ("content", "outline", "templates", "static", "stylesheet", "import_from")
ADDED_TO = ("exclude", "exclude_regex")  # what a generator leaves out stays out, whatever else the owner excludes


class Invalid(ValueError):
    """A setting's key, what is wrong with it, and a hint."""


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
        if has_file and not source:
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
            value = one_line(key, value)
        if value == "":
            continue
        if get_origin(kind) is Literal:
            value = str(value).lower()
            if value not in get_args(kind):
                raise Invalid(key, f'{key} cannot be "{value}"', f"choose one of: {', '.join(get_args(kind))}")
        elif get_origin(kind) is tuple and isinstance(value, str | list):
            items = value if isinstance(value, list) else value.split(",") if key == "languages" else [value]
            value = [one_line(key, item) if isinstance(item, str) else item for item in items]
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


def one_line(key: str, text: str) -> str:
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


def checked(settings: Settings) -> Settings:
    root = settings.origin.root
    paths = {key: tidy_path(root, value) for key in PATH_KEYS if (value := getattr(settings, key))}
    paths.setdefault("content", "content" if os.path.isdir(os.path.join(root, "content")) else ".")
    own = {
        code: replace(language, content=language.content and tidy_path(root, language.content))
        for code, language in settings.language.items()
    }
    map_path = "/".join(part for part in settings.map.path.split("/") if part)
    settings = replace(settings, **paths, language=own, map=replace(settings.map, path=f"/{map_path}/"))
    for fault in faults(settings):
        raise fault
    try:
        timezone = str(zone_named(settings.timezone))
    except LookupError as fault:
        raise Invalid("timezone", f'there is no time zone called "{settings.timezone}"', fault.args[0]) from None
    return replace(settings, timezone=timezone, base_url=settings.base_url and tidy_base_url(settings.base_url))


def tidy_path(root: str, path: str) -> str:
    path = path.replace("\\", "/")
    return posixpath.normpath(os.path.relpath(path, root).replace(os.sep, "/") if os.path.isabs(path) else path)


def faults(settings: Settings) -> Iterator[Invalid]:
    codes = [language_key(code) for code in settings.languages]
    if not codes or len(set(codes)) < len(codes) or not all(re.fullmatch(r"[a-z][a-z0-9-]*", c) for c in codes):
        yield Invalid("languages", "languages must list each language's code once", 'such as languages = ["en", "ru"]')
    for code in settings.language.keys() - settings.languages:
        yield Invalid(code, f"[language.{code}] is not one of the site's languages", f'add "{code}" to languages')
    if not re.fullmatch(r"(/\w[\w.-]*)+/", settings.map.path) or re.search(r"\.(txt|xml|html)/", settings.map.path):
        yield Invalid("path", "the map's path must name a folder within the site", 'such as path = "/map/"')
    for url in (*settings.sitemap.extra, settings.indexnow.endpoint):
        if not re.fullmatch(r"https?://[^\s/]\S*", url) or not url.isprintable():
            key = "endpoint" if url == settings.indexnow.endpoint else "extra"
            yield Invalid(key, f'"{url}" is not a full address', "start it with https://, and leave out spaces")
    if not re.fullmatch(r"|[A-Za-z0-9-]{8,128}", settings.indexnow.key):
        yield Invalid("key", "the IndexNow key is not valid", "use 8 to 128 Latin letters, digits and dashes")
    for key, exists in (("templates", os.path.isdir), ("static", os.path.isdir), ("stylesheet", os.path.isfile)):
        if (path := getattr(settings, key)) and not exists(os.path.join(settings.origin.root, path)):
            yield Invalid(key, f'{key} names "{path}", which is not there', "give its path from the site's folder")
        elif path and not os.access(os.path.join(settings.origin.root, path), os.R_OK):
            yield Invalid(key, f'{key} names "{path}", which cannot be read', "let this user read it")
    if not settings.literal_urls and (settings.url_rules or settings.date_keys != DateKeys()):
        key = "url_rules" if settings.url_rules else "date_keys"
        yield Invalid(key, f"{key} takes effect only with literal_urls", "add literal_urls = true")
    for pattern in settings.exclude:
        try:
            pattern_matcher(replace(settings, exclude=(pattern,)))
        except (ValueError, re.error):
            yield Invalid(
                "exclude", f'"{pattern}" is not a pattern as in .gitignore', 'such as "drafts/" or "*.tmp.md"'
            )
    for pattern in settings.exclude_regex:
        try:
            re.compile(pattern)
        except re.error as fault:
            yield Invalid("exclude_regex", f'"{pattern}" is not a regular expression: {fault}', "correct it")
    if settings.cascade:
        from .tree.header import read_cascades
        from .tree.values import Unreadable

        try:
            read_cascades(list(settings.cascade), "UTC")
        except Unreadable as fault:
            yield Invalid("cascade", f"a value in cascade {fault.args[0]}", fault.args[1])
    if settings.static:
        static = os.path.realpath(os.path.join(settings.origin.root, settings.static))
        for folder in ("", *settings.content_folders()):
            if is_within(os.path.realpath(os.path.join(settings.origin.root, folder)), static):
                yield Invalid("static", "static would publish the site's sources and drafts", "give it its own folder")


def tidy_base_url(url: str) -> str:
    """One spelling of the address: Punycode, percent-encoded, with no default port and no closing slash."""
    url = url.strip()
    hint = 'write the site\'s public address in full, such as "https://example.org" or "https://example.org/learn"'
    try:
        url.encode()  # a command line may hold bytes that are not text
        origin, parts = plain_origin(url), urlsplit(url)
    except ValueError as fault:
        raise Invalid("base_url", f'base_url "{url}" is not a valid address: {fault}', hint) from None
    folders = [folder for folder in unquote(parts.path).split("/") if folder]
    if parts.query or parts.fragment or "@" in parts.netloc or {".", ".."} & set(folders):
        raise Invalid("base_url", 'base_url cannot hold "?", "#", ".." or a user name', hint)
    return origin + encode("".join(f"/{folder}" for folder in folders))
