"""The owner's robots rules: where they are, how several files join, and which pages they close."""

import os
import re
from collections.abc import Callable, Iterable

from ..problems import Failure, error
from ..protocol import MAX_ROBOTS_BYTES
from ..settings import Settings
from ..sources import read_text
from .walk import is_within

DIRECTIVE = re.compile(r"^[ \t]*(user[- ]?agent|allow|disallow)[ \t]*:", re.I | re.M)


def read_rules(settings: Settings) -> str:
    root = settings.origin.root
    folders = dict.fromkeys(("", settings.static and f"{settings.static}/", *settings.content_folders()))
    files = [
        folder + name
        for folder in folders
        for name in ("robots.txt", "Robots.txt", "ROBOTS.TXT")
        if os.path.isfile(os.path.join(root, folder, name))
    ]
    for file in files:
        real, folder = (os.path.realpath(os.path.join(root, path)) for path in (file, os.path.dirname(file)))
        if not (is_within(real, root) or is_within(real, folder)):  # to skip it would open what it closes
            message = "the symbolic link leads outside the site's folder"
            raise Failure(error("symbolic-link", file, message, "put the file itself here"))
    rules = joined(read_text(root, file) for file in files)
    if len(rules.encode()) > MAX_ROBOTS_BYTES - 4096:
        message = "the rules are over the limit of 500 KiB, past which crawlers stop reading"
        raise Failure(error("too-large", files[-1], message, "shorten them with * patterns"))
    return rules


def joined(blocks: Iterable[str]) -> str:
    """Files of rules, one after the other, each meaning what it did alone."""
    return "\n\n".join(map(closed_off, dict.fromkeys(filter(None, map(str.strip, blocks)))))


def closed_off(rules: str) -> str:
    """A last group with no rule would take on those of whatever group came next."""
    directives = DIRECTIVE.findall(rules)
    return f"{rules}\nDisallow:" if directives and directives[-1].lower().startswith("user") else rules


def closing_test(rules: str, base_url: str) -> Callable[[str], bool] | None:
    """Tells whether an href is closed to all crawlers. None where the rules close nothing."""
    if not re.search(r"^[ \t]*d\w+[ \t:]+[^\s#:]", rules, re.I | re.M):
        return None
    from protego import Protego

    parsed = Protego.parse(rules)
    return lambda href: not parsed.can_fetch(base_url + href, "*")
