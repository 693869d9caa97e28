"""Spots, from its text alone, a header that was meant to hide its page but cannot be read or is out of place."""

import re
import time

from ..model.dates import parse_date
from ..model.problems import Problem, error
from .split import FrontMatter
from .values import FLAGS

KEY = re.compile(
    r"(?:^[^\w\n]{0,99}|\b(?=[\w-]{4,20}\W? ?[:=]))_?"
    r"(draft|publish(?:ed)?|(?:publish|pub|unpublish|expiry)?[-_]?date|headless|build|render|cascade|no[-_]?index"
    r"|robots|redirect[-_]?to)\b[^\w\n]{0,9}(.{0,99})",
    re.I | re.M,
)
SWITCH = re.compile(
    r"""^ {0,3}(?:(?:draft|noindex|headless) *[:=] *["']?(?:true|yes|on|1)"""
    r"""|publish(?:ed)? *[:=] *["']?(?:false|no|off|0))"""
    r"""["']? *(?:#.*)?$""",
    re.I | re.M,
)
EXAMPLE = re.compile(r"```|~~~|\{[{%]|<(?:pre|code)\b")


def stray_switch(page: FrontMatter, path: str, *, needs_fence: bool = True) -> Problem | None:
    """A line such as "draft: true" near the top but outside the header, as when a fence is damaged or buried."""
    end = 500 if page.text else 4000  # a licence comment may stand above a buried header
    if needs_fence:
        top = page.body[:end]
        end = max(top.rfind("\n---"), top.rfind("\n+++")) if "-" in top or "+" in top else 0
    found = SWITCH.search(page.body, 0, end) if end > 0 else None
    if not found or EXAMPLE.search(page.body, 0, found.start()):
        return None
    message = f'"{found[0].strip()}" would hide the page, but it is not at the top in the front matter'
    line = page.body_line + page.body.count("\n", 0, found.start())
    return error("stray-key", path, message, "put it between two lines of --- at the top, or delete it", line)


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
