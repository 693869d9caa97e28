"""Knows the keys that are not ours but are meant to hide a page: a mistyped key, or another tool's word for a draft."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from .keys import KEYS, Fields, key_name
from .values import FLAGS, Unreadable, is_absent

# The keys that can hide a page, as the manual spells them.
SPELLINGS = {
    key_name(key): key
    for key in (
        *("draft", "published", "publish", "noindex", "unlisted", "headless", "robots", "sitemap", "build", "cascade"),
        *("date", "publishDate", "pubdate", "expiryDate", "unpublishdate"),
    )
}
# Words in their own right, and the commonest keys of other tools, which then need no comparing.
OTHER_WORDS = frozenset({
    "craft", "drift", "graft", "kraft", "raft", "publisher", "enlisted", "heedless", "roots", "built", "guild",
    "data", "dates", "fate", "gate", "late", "rate", "update", "republishdate",
    "linktitle", "subtitle", "alias", "videos", "urls", "border", "height",
    "author", "authors", "categories", "image", "images", "keywords", "layout", "params", "tags", "type",
})  # fmt: skip
# Other tools' flags, each with the value by which it makes a draft. Any of them may start with "is".
DRAFT_FLAGS = dict.fromkeys(
    ("draft", "private", "hidden", "hide", "unpublished", "wip", "secret", "confidential", "protected"), True
)
DRAFT_FLAGS |= dict.fromkeys(("published", "public", "visible", "dgpublish"), False)
STATUS_KEYS = (
    "status", "state", "stage", "visibility", "poststatus", "publishstatus", "publicationstatus", "indexability",
)  # fmt: skip
DRAFT_STATES = frozenset({
    "draft", "drafts", "autodraft", "unpublished", "notpublished", "wip", "workinprogress",
    "private", "hidden", "secret", "confidential", "trash", "nonindexable",
})  # fmt: skip
# These are plain only under their own key: an order or a ticket may be "pending" too.
MORE_DRAFT_STATES = {"poststatus": ("pending", "future"), "visibility": ("internal", "members", "paid", "password")}
DATES_OF_PUBLISHING = ("publishat", "publishon", "publishedat", "publishedon", "publisheddate", "pubdatetime")
OTHER_DATES = dict.fromkeys(DATES_OF_PUBLISHING, "publishdate")
OTHER_DATES |= dict.fromkeys(("expires", "expiresat", "expiry", "expiredate", "expirationdate"), "expirydate")
OTHER_KEYS = (*DRAFT_FLAGS, *STATUS_KEYS, *OTHER_DATES, "password")


@lru_cache(maxsize=1024)
def near_miss(name: str) -> str | None:
    """The key that is one slip away: two letters swapped, or one added, dropped or wrong. A long key may have two."""
    if name in KEYS or name in OTHER_WORDS:
        return None
    from rapidfuzz.distance.OSA import distance

    slips, key = min((1 if sorted(key) == sorted(name) else distance(key, name), key) for key in KEYS)
    return key if slips <= (2 if len(key) >= 10 and key in SPELLINGS else 1) else None


@lru_cache(maxsize=1024)
def may_be_lookalike(name: str) -> bool:
    """Whether a key that is not ours hides its page with some value."""
    return name not in KEYS and (bool(other_key(name)) or near_miss(name) in SPELLINGS)


@lru_cache(maxsize=1024)
def other_key(name: str) -> str:
    """Another tool's key that this is, or is one slip from if it has six letters or more."""
    if name.removeprefix("is") in DRAFT_FLAGS or name in OTHER_KEYS:
        return name
    if name in KEYS or name in OTHER_WORDS:
        return ""
    from rapidfuzz.distance.OSA import distance

    return next((key for key in OTHER_KEYS if len(key) > 5 and key not in KEYS and distance(key, name) == 1), "")


def says_draft(name: str, value: Any) -> bool:
    """Whether this is another tool's way to keep a page from the public."""
    if name in STATUS_KEYS:
        states = [
            key_name(state) for state in (value if isinstance(value, list) else [value]) if isinstance(state, str)
        ]
        return any(state in DRAFT_STATES or state in MORE_DRAFT_STATES.get(name, ()) for state in states)
    flag = FLAGS.get(str(value).strip().lower())
    if name == "password":
        return isinstance(value, str | int) and not is_absent(value) and flag is not False
    return flag is not None and DRAFT_FLAGS.get(name.removeprefix("is")) is flag


def as_meant(key: Any, value: Any) -> tuple[str, Any]:
    """Our own key and value for a line that only resembles one that hides. Any other line stays as it is."""
    name = key_name(key)
    if "cascade" in (name, near_miss(name)):
        value = cascade_as_meant(value)
    if not may_be_lookalike(name):
        return key, value
    if says_draft(other_key(name), value):
        return "draft", "true"
    meant = OTHER_DATES.get(name) or near_miss(name) or OTHER_DATES.get(other_key(name), "")
    return (SPELLINGS[meant], value) if meant in SPELLINGS and hiding_fields(meant, value, "UTC") else (key, value)


def cascade_as_meant(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(cascade_as_meant, value))
    if not isinstance(value, dict):
        return value
    return value | dict(meant for entry in value.items() if (meant := as_meant(*entry)) != entry)


def hiding_fields(key: str, value: Any, zone: str) -> Fields:
    """What one of our keys sets that can hide a page, and nothing that could show one."""
    with suppress(Unreadable):
        return {} if is_absent(value) else only_hiding(KEYS[key_name(key)](value, zone))
    return {}


def only_hiding(fields: Fields) -> Fields:
    return {
        field: found
        for field, found in fields.items()
        if (
            found is False
            if field in ("render", "sitemap", "listed")
            else found and field not in ("lastmod", "priority", "changefreq")
        )
    }
