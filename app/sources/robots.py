"""Reads the owner's robots.txt files."""

import os
from pathlib import Path

from ..disk.paths import is_within
from ..disk.read import read_text
from ..model.problems import Failure, error
from ..model.protocol import MAX_ROBOTS_BYTES
from ..model.robots import foreign_rules, joined
from ..model.settings import Settings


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


def read_foreign_rules(folder: str) -> str:
    """Those that another tool wrote into a built folder's robots.txt."""
    try:
        return foreign_rules(Path(folder, "robots.txt").read_text("utf-8-sig", errors="replace"))
    except (FileNotFoundError, NotADirectoryError):
        return ""
