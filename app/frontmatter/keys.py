"""Gives the keys of the front matter their meaning."""

import re
from collections.abc import Callable
from functools import lru_cache
from string import punctuation
from typing import Any

from ..model.indexing import rules_in
from ..model.names import is_page
from ..model.problems import closest
from ..model.protocol import MAX_VIDEO_SECONDS
from ..model.records import Cascade, Switches, Video
from ..model.urls import EXTERNAL, ORIGIN, player_for
from . import values
from .values import Unreadable, flag, is_absent, moment, text

Fields = dict[str, Any]
Reader = Callable[[Any, str], Fields]
"""From a key's value and the site's time zone to the fields that it sets."""

SHOWN = ("always", "true", "local")
HIDING_KEYS = ("draft", "noindex", "headless")
CASCADING_KEYS = ("published", "draft", "build", "sitemap", "robots", "noindex", "publishdate", "expirydate")


@lru_cache(maxsize=1024)
def key_name(key: Any) -> str:
    return re.sub(r"[-_\s]", "", str(key).lower().rstrip(punctuation))  # "draft:: true" is still a draft


def table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Unreadable("must hold keys of its own", "put them on the lines below it, indented")
    return {key_name(key): item for key, item in value.items() if not is_absent(item)}


def sets(field: str, read: Callable[[Any], Any]) -> Reader:
    return lambda value, zone: {field: read(value)}


def dated(field: str) -> Reader:
    return lambda value, zone: {field: moment(value, zone)}


def read_date(value: Any, zone: str) -> Fields:
    if not isinstance(value, dict):
        return {"date": moment(value, zone)}
    dates = table(value)  # as Material for MkDocs has them
    return {
        field: moment(dates[key], zone) for key, field in (("created", "date"), ("updated", "lastmod")) if key in dates
    }


def read_published(value: Any, zone: str) -> Fields:
    """A flag, or for Hugo and others the date of publishing."""
    return {"publish": moment(value, zone)} if re.search(r"\d{4}", str(value)) else {"draft": not flag(value)}


def read_url(value: Any) -> str:
    return "" if text(value).lower() == "false" else text(value)


def read_permalink(value: Any, zone: str) -> Fields:
    if re.search(r"\{[{%]|(?:^|/):[a-z]", text(value)):
        return {"note": ("permalink", "the permalink is another tool's template, and is ignored", "write it out")}
    if re.search(r"\?\w+=", text(value)):  # as WordPress exports a post that had no address yet
        return {"note": ("permalink", "the permalink is a query, not a path, and is ignored", "give a path")}
    return {"url": url} if (url := read_url(value)) else {"render": False}  # as Eleventy writes no page for "false"


def read_canonical(value: Any) -> str:
    typed = "" if text(value).lower() in ("true", "false") else text(value)
    is_mistaken = EXTERNAL(typed) or is_page(typed) or re.match(r"(?:[\w-]+\.)+[a-z]{2,}/", typed)
    if is_mistaken and not ORIGIN(typed):
        hint = "start it with https://, or with / for a page of this site"
        raise Unreadable(f'is "{typed[:60]}", which is not a web address', hint)
    return typed


def read_robots(value: Any, zone: str) -> Fields:
    if isinstance(value, dict):
        rules = table(value)
        return {"noindex": flag(rules.get("noindex", False)) or not flag(rules.get("index", True))}
    text = re.sub(r"no[-_ ]index|index\W+false|^false$", "noindex", ", ".join(values.texts(value)).lower())
    return {"noindex": any(closest(rule, ["noindex"], 0.85) for rule in rules_in(text))}


def read_sitemap(value: Any, zone: str) -> Fields:
    if not isinstance(value, dict):
        return {"sitemap": flag(value)}
    rules, fields = table(value), Fields()
    if off := [flag(rules[key]) for key in ("disable", "exclude", "ignore") if key in rules]:
        fields["sitemap"] = not any(off)
    if values.number(rules.get("priority", -1)) != -1:  # Hugo's word for none
        fields["priority"] = values.priority(rules["priority"])
    if "changefreq" in rules:
        fields["changefreq"] = values.changefreq(rules["changefreq"])
    return fields


def read_build(value: Any, zone: str) -> Fields:
    rules, fields = table(value) if isinstance(value, dict) else {}, Fields()  # others use "build" for a version
    if "render" in rules:
        fields["render"] = values.choice(rules["render"], ("always", "never", "link", "true", "false")) in SHOWN
    if "list" in rules:
        fields["listed"] = values.choice(rules["list"], ("always", "never", "local", "true", "false")) in SHOWN
    return fields


def read_cascades(value: Any, zone: str) -> tuple[Cascade, ...]:
    cascades = []
    for rules in map(table, value if isinstance(value, list) else [value]):
        fields: Fields = {}
        for key in filter(rules.__contains__, CASCADING_KEYS):
            hiding = {field: True for field in HIDING_KEYS if fields.get(field)}  # where two keys disagree, it hides
            fields |= KEYS[key](rules[key], zone) | hiding
        if flag(rules.get("headless", False)):
            fields["render"] = False
        target = table(rules.get("target", {}))
        switches = Switches(**{key: fields[key] for key in Switches.__struct_fields__ if key in fields})
        if switches != Switches() and text(target.get("environment", "production")).count("production"):
            cascades.append(Cascade(switches, *(text(target.get(key, "")) for key in ("path", "kind", "lang"))))
    return tuple(cascades)


def read_video(value: Any, zone: str) -> Fields:
    if isinstance(value, list):
        hint = "name one under video:, and put the others in the text, as ![…](clip.mp4)"
        return {"note": ("video", "the videos are left out, as the front matter may name only one", hint)}
    given = table(value) if isinstance(value, dict) else {"file": value} if player_for(str(value)) else {}

    def first(*keys: str) -> str:
        return next((text(given[key]) for key in keys if key in given), "")

    content = first("contentloc", "content", "contenturl", "file", "src", "url")
    player = first("playerloc", "player", "playerurl", "embed", "embedurl")
    if content and not player and not re.search(r"\.\w{2,4}(\?|$)", content.rpartition("/")[2]):
        content, player = "", content  # a page that plays the video, not the video's file
    thumbnail = first("thumbnailloc", "thumbnail", "thumbnailurl", "poster", "image")
    if not (content or player):
        return {"note": ("video", "the video is left out, as it has no address", "under video:, give file or player")}
    duration = values.seconds(given["duration"]) if "duration" in given else 0
    if "duration" in given and not 1 <= duration <= MAX_VIDEO_SECONDS:
        raise Unreadable("has a duration outside 1 second to 8 hours", "correct it, or leave it out")
    fields: Fields = {"video": Video(thumbnail, content, player, first("title"), first("description"), duration)}
    if not thumbnail:
        message = "the video plays, but is left out of the sitemap, which needs its picture"
        fields["note"] = "video", message, "under video:, give thumbnail"
    return fields


def read_kind(value: Any, zone: str) -> Fields:
    kind = str(value).strip().lower()
    if kind != "textbook" and closest(kind, ["textbook"], 0.8):
        return {"note": ("near-miss-key", f'"{kind}" is not a kind of page', 'did you mean "textbook"?')}
    return {"textbook": kind == "textbook"}


# Where two keys set one field, the earlier in this table wins.
KEYS: dict[str, Reader] = {
    "title": sets("title", text),
    **dict.fromkeys(("description", "summary", "excerpt"), sets("description", text)),
    "date": read_date,
    **dict.fromkeys(
        (
            "lastmod",
            "updated",
            "modified",
            "lastmodifiedat",
            "lastmodified",
            "datemodified",
        ),
        dated("lastmod"),
    ),
    **dict.fromkeys(("weight", "order", "sidebarposition", "navorder"), sets("order", values.number)),
    "url": sets("url", read_url),
    "permalink": read_permalink,
    "slug": sets("slug", text),
    "draft": sets("draft", flag),
    **dict.fromkeys(("publishdate", "pubdate"), dated("publish")),
    **dict.fromkeys(("published", "publish"), read_published),
    **dict.fromkeys(("expirydate", "unpublishdate"), dated("expiry")),
    "headless": sets("headless", flag),
    "build": read_build,
    "cascade": lambda value, zone: {"cascades": read_cascades(value, zone)},
    "noindex": sets("noindex", flag),
    "robots": read_robots,
    "unlisted": sets("noindex", flag),
    "redirectto": sets("redirect_to", lambda value: next(iter(values.texts(value)), "")),
    **dict.fromkeys(("aliases", "redirectfrom"), sets("aliases", values.texts)),
    **dict.fromkeys(("canonical", "canonicalurl"), sets("canonical", read_canonical)),
    "translationkey": sets("translation_key", text),
    "priority": sets("priority", values.priority),
    "changefreq": sets("changefreq", values.changefreq),
    "sitemap": read_sitemap,
    "markdown": sets("markdown", lambda value: values.choice(value, ("commonmark", "python-markdown"))),
    "kind": read_kind,
    "video": read_video,
}
