"""Guesses, from its text alone, whether a header that cannot be read was meant to hide its page."""

import re
import time

from .dates import parse_date
from .values import FLAGS

KEY = re.compile(
    r"(?:^[^\w\n]{0,99}|\b(?=[\w-]{4,20}\W? ?[:=]))_?"
    r"(draft|publish(?:ed)?|(?:publish|pub|unpublish|expiry)?[-_]?date|headless|build|render|cascade|no[-_]?index"
    r"|robots|redirect[-_]?to)\b[^\w\n]{0,9}(.{0,99})",
    re.I | re.M,
)


def may_hide(data: bytes) -> bool:
    """True unless every key that bears on visibility plainly leaves the page public."""
    head = data[: 128 * 1024].decode(errors="replace").lstrip("\ufeff \t\r\n")
    if "\0" in head or not head.startswith(("-", "+", "{", "<", "#", "–", "—")):
        return "\0" in head
    ends = [end for fence in ("\n---", "\n+++") if (end := head.find(fence, 3)) > 0]
    if ends and head[0] not in "<#":
        head = head[: min(ends)]
    return not all(is_harmless(key.lower(), value.strip(" \t\r\"'").lower()) for key, value in KEY.findall(head))


def is_harmless(key: str, value: str) -> bool:
    if key.endswith("date"):
        try:
            day = parse_date(value, "UTC")[:10]
        except ValueError:
            return not value
        today = time.strftime("%Y-%m-%d", time.gmtime())
        return day > today if key.startswith(("unpublish", "expiry")) else day < today
    if key == "robots":
        return value in ("all", "index", "index, follow")
    return FLAGS.get(value) is key.startswith("publish")
