"""A page that a host application serves itself, and how it becomes a record like any file's."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar
from unicodedata import is_normalized
from urllib.parse import unquote, urljoin

from msgspec import Struct

from ..frontmatter import values
from ..model.names import language_key
from ..model.problems import Problem, error
from ..model.protocol import MAX_VIDEO_SECONDS
from ..model.records import PLAIN, Label, Placement, Record, Switches, Traits, Video
from ..model.settings import Settings
from ..model.text.plaintext import clean_line, shorten
from ..model.urls import encode, encode_external, with_plain_origin
from .walk import MAX_DEPTH

ORDINARY = re.compile(r"(?:/[A-Za-z0-9_~-][A-Za-z0-9._~-]*){0,20}/?").fullmatch
Value = TypeVar("Value")


class Entry(Struct, frozen=True, gc=False):
    """One of the application's pages. Its path places it in the tree: /shop/tea lies under /shop/."""

    path: str  # from the application's root, as url_for gives it
    title: str = ""
    description: str = ""
    lastmod: dt.date | str | None = None  # a time with no zone is in the site's
    language: str = ""  # else the path's first folder, if that is a language, else the first language
    images: Sequence[str] = ()
    date: dt.date | str | None = None  # of publication. Until then the page is on neither map
    order: float | None = None
    translation_key: str = ""
    priority: float | None = None
    changefreq: Literal["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"] | None = None
    video: Video | None = None
    sitemap: bool = True  # False leaves it on the map for people alone
    parent: str = ""  # the path of the page that it stands under on the map, where its own path does not say


def read_entries(entries: Iterable[Entry], settings: Settings, source: str, problems: list[Problem]) -> list[Record]:
    """An entry that cannot be used is left out, with a problem. Whatever `entries` raises passes through."""
    if not isinstance(entries, Iterable):
        raise TypeError(f"a source must yield its entries or return a list, and returned {type(entries).__name__}")
    records = []
    for entry in entries:
        if not isinstance(entry, Entry):
            raise TypeError(f"a source must give twinmap.Entry objects, and gave a {type(entry).__name__}")
        try:
            records.append(record_of(entry, settings))
        except values.Unreadable as fault:
            message = f"the entry {str(entry.path)[:200]} is left out: its {fault.args[0]}"
            problems.append(error("entry", source, message, fault.args[1]))
    return records


def record_of(entry: Entry, settings: Settings) -> Record:
    path, query, href = from_root(str(entry.path), settings.base_url), "", ""
    if not (path and ORDINARY(path)):
        path, query, href = field("address", path_of, path)
    address = f"{path}?{query}" if query else path
    traits = PLAIN
    if entry.translation_key or entry.priority is not None or entry.changefreq or entry.video or not entry.sitemap:
        traits = Traits(
            Switches(sitemap=None if entry.sitemap else False),
            translation_key=column_text(entry.translation_key),
            priority="" if entry.priority is None else field("priority", values.priority, entry.priority),
            changefreq=field("changefreq", values.changefreq, entry.changefreq) if entry.changefreq else "",
            video=field("video", video_of, entry.video) if entry.video else None,
        )
    placement = Placement(
        order=None if entry.order is None else field("order", values.number, entry.order),
        date=field("date", values.moment, entry.date, settings.timezone) if entry.date else "",
        images=field("list of images", images_of, entry.images, path) if entry.images else (),
        address=address,
        href=href,
        parent=field("parent", parent_of, str(entry.parent), settings) if entry.parent else "",
        language=language_of(entry, path, settings.languages),
        traits=traits,
    )
    lastmod = field("lastmod", values.moment, entry.lastmod, settings.timezone) if entry.lastmod else ""
    return Record(
        address, placement, Label(column_text(entry.title), shorten(column_text(entry.description), 320), lastmod)
    )


def language_of(entry: Entry, path: str, languages: tuple[str, ...]) -> str:
    if not entry.language:
        top = path[1:].partition("/")[0]
        return top if top in languages else languages[0]
    for code in languages:
        if language_key(code) == language_key(str(entry.language)):
            return code
    raise values.Unreadable(f'language "{entry.language}" is not known', "add it to languages")


def field(name: str, read: Callable[..., Value], *arguments: Any) -> Value:
    """Puts the field's name before what is wrong with it."""
    try:
        return read(*arguments)
    except values.Unreadable as fault:
        raise values.Unreadable(f"{name} {fault.args[0]}", fault.args[1]) from None


def images_of(images: object, path: str) -> tuple[str, ...]:
    """An address with no folder of its own lies beside the page, as in a browser."""
    items = [*images] if isinstance(images, Iterable) and not isinstance(images, str) else [images]
    if not all(item is None or isinstance(item, str) for item in items):
        raise values.Unreadable("holds an item that is not text", "give paths or full addresses")
    return tuple(
        text if text[0] == "/" or ":" in text else urljoin(path, text) for text in map(column_text, items) if text
    )


def column_text(value: object) -> str:
    """A database gives None for an empty column."""
    return "" if value is None else clean_line(str(value))


def video_of(video: object) -> Video:
    if not isinstance(video, Video):
        raise values.Unreadable("is not a twinmap.Video", "give Video(thumbnail, content=...)")
    texts = map(column_text, (video.thumbnail, video.content, video.player, video.title, video.description))
    thumbnail, content, player, title, description = texts
    if not thumbnail or not (content or player):
        raise values.Unreadable("lacks its picture or its address", "give thumbnail, and content or player")
    seconds = values.seconds(video.seconds or 0)
    return Video(thumbnail, content, player, title, description, seconds if seconds <= MAX_VIDEO_SECONDS else 0)


def from_root(typed: str, base_url: str) -> str:
    """A full address within the site loses the base URL. Any other stays as it is."""
    if typed.startswith("/"):
        return typed
    full = typed if typed.startswith(base_url) else with_plain_origin(typed, base_url)
    rest = full.removeprefix(base_url)
    return f"/{rest.removeprefix('/')}" if rest != full and rest[:1] in "/?" else typed


def parent_of(typed: str, settings: Settings) -> str:
    return "?".join(filter(None, path_of(from_root(typed, settings.base_url))[:2]))


def path_of(typed: str) -> tuple[str, str, str]:
    """The decoded path, the encoded query, and the href where encoding the path does not give it."""
    spelled, _, query = typed.partition("?")
    path = unquote(spelled)
    names = path.removesuffix("/").split("/")[1:]
    if "#" in typed:
        raise values.Unreadable("has a fragment, which names a place within a page", "leave out # and what follows")
    if not path.startswith("/") or {"", ".", ".."} & set(names) or len(names) > MAX_DEPTH:
        raise values.Unreadable("is not within the site", "give one such as /shop/tea, or start it with the base URL")
    if not path.replace("\u200c", "").isprintable() or "\ufffd" in path or not is_normalized("NFC", path):
        raise values.Unreadable("is not plain text in NFC", "normalize it, in the application too")
    query = encode_external(query.encode(errors="replace").decode())
    href = encode_external(spelled) if "%2f" in spelled.lower() else ""  # to a server, %2F is not a slash
    return path, query, f"{href or encode(path)}?{query}" if query else href
