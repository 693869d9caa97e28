"""Reads the owner's robots.txt files."""

import os

from ..disk.paths import is_within
from ..disk.read import read_bytes, read_text, refuse_binary
from ..disk.record import FolderRecord
from ..model.problems import Failure, error
from ..model.protocol import MAX_ROBOTS_BYTES
from ..model.robots import joined
from ..model.robots_part import split_robots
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


def read_published_robots(record: FolderRecord) -> tuple[bytes, str]:
    """The owner's text in the output folder's robots.txt, and the rules in our part of it. Raises Failure."""
    file = record.out / "robots.txt"
    if not file.is_file():
        return b"", ""
    data = read_bytes(str(record.out), file.name)
    refuse_binary(data, str(file))
    return split_robots(data, is_as_written=record.is_as_written(file.name))
