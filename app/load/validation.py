"""Checks the settings' values against each other and against the disk, and gives each one spelling."""

import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace

from ..disk.paths import is_within
from ..model.dates import zone_named
from ..model.names import language_key
from ..model.settings import DateKeys, Settings
from ..model.urls import encode, plain_origin
from ..sources.exclusions import pattern_matcher

PATH_KEYS = ("content", "outline", "templates", "static", "stylesheet", "logo", "import_from")
LOGO_ENDINGS = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif")


class Invalid(ValueError):
    """A setting's key, what is wrong with it, and a hint."""


def checked(settings: Settings) -> Settings:
    root = settings.origin.root
    paths = {key: tidy_path(root, value) for key in PATH_KEYS if (value := getattr(settings, key))}
    origin = replace(settings.origin, has_default_content="content" not in paths)
    paths.setdefault("content", "content" if os.path.isdir(os.path.join(root, "content")) else ".")
    own = {
        code: replace(language, content=language.content and tidy_path(root, language.content))
        for code, language in settings.language.items()
    }
    entries = tuple(dict.fromkeys(tidy_path(root, file) for file in settings.entries))
    settings = replace(settings, entries=entries)
    map_path = "/".join(part for part in settings.map.path.split("/") if part)
    settings = replace(settings, **paths, origin=origin, language=own, map=replace(settings.map, path=f"/{map_path}/"))
    settings = replace(settings, macros={name.removeprefix("\\"): tex for name, tex in settings.macros.items()})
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
    for name, tex in settings.macros.items():
        hint = r"under [macros], write it in single quotes, as in half = '\frac{1}{2}'"
        if not (name.isascii() and name.isalpha()):
            yield Invalid(name, f'the name of the macro "{name}" may hold only Latin letters', hint)
        if not tex.isprintable() and re.search(r"[\b\t\f\r]|\n[a-z]", tex):
            yield Invalid(name, f"in double quotes, the macro {name} loses a backslash", hint)
    for url in (*settings.sitemap.extra, settings.indexnow.endpoint):
        if not re.fullmatch(r"https?://[^\s/]\S*", url) or not url.isprintable():
            key = "endpoint" if url == settings.indexnow.endpoint else "extra"
            yield Invalid(key, f'"{url}" is not a full address', "start it with https://, and leave out spaces")
    if not re.fullmatch(r"|[A-Za-z0-9-]{8,128}", settings.indexnow.key):
        yield Invalid("key", "the IndexNow key is not valid", "use 8 to 128 Latin letters, digits and dashes")
    if settings.logo and not settings.logo.lower().endswith(LOGO_ENDINGS):
        yield Invalid("logo", f'logo names "{settings.logo}", which is no picture', "give an SVG, PNG or JPEG file")
    for key in ("templates", "static", "stylesheet", "logo"):
        exists = os.path.isdir if key in ("templates", "static") else os.path.isfile
        if (path := getattr(settings, key)) and not exists(os.path.join(settings.origin.root, path)):
            yield Invalid(key, f'{key} names "{path}", which is not there', "give its path from the site's folder")
        elif path and not os.access(os.path.join(settings.origin.root, path), os.R_OK):
            yield Invalid(key, f'{key} names "{path}", which cannot be read', "let this user read it")
    if not settings.literal_urls and (settings.url_rules or settings.date_keys != DateKeys()):
        key = "url_rules" if settings.url_rules else "date_keys"
        yield Invalid(key, f"{key} takes effect only with literal_urls", "add literal_urls = true")
    for key, pattern in ((name, each) for name in ("exclude", "include") for each in getattr(settings, name)):
        try:
            pattern_matcher(replace(settings, exclude=(pattern,)))
        except (ValueError, re.error):
            yield Invalid(key, f'"{pattern}" is not a pattern as in .gitignore', 'such as "drafts/" or "*.tmp.md"')
    for pattern in settings.exclude_regex:
        try:
            re.compile(pattern)
        except re.error as fault:
            yield Invalid("exclude_regex", f'"{pattern}" is not a regular expression: {fault}', "correct it")
    if settings.cascade:
        from ..frontmatter.keys import read_cascades
        from ..frontmatter.values import Unreadable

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
