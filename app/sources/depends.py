"""Tells when a record is stale because of something besides its own file: a setting, or a file that it includes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from posixpath import normpath
from stat import S_ISDIR

from xxhash import xxh3_64_intdigest

from ..disk.read import read_bytes
from ..disk.stamps import settled_stamp
from ..disk.state import fingerprint
from ..model.problems import Failure
from ..model.records import Record
from ..model.settings import Settings

SETTINGS = ""  # stands among the paths that a record depends on
VAULT = ".obsidian"


def state_of(settings: Settings, path: str, now: float = 0) -> int:
    """A number that changes when the file does, or when a folder comes or goes.

    Given the time, a file that is too fresh to be trusted gets a number that it will never have again.
    """
    if path == SETTINGS:
        syntax = settings.syntax, settings.markdown, settings.markdown_extensions, settings.snippet_folders
        left_out = settings.exclude, settings.hide_underscored, settings.static, settings.templates
        return fingerprint(syntax, left_out, settings.content_folders())
    try:
        stat = os.stat(os.path.join(settings.origin.root, path))
    except (OSError, ValueError):
        return 0
    return 1 if S_ISDIR(stat.st_mode) else settled_stamp(stat, now) or -1


def is_outdated(settings: Settings, record: Record) -> bool:
    return any(state_of(settings, path) != state for path, state in record.depends)


def included_files(records: Iterable[Record]) -> set[str]:
    paths = {path for record in records if record.depends for path, _ in record.depends}
    return {path for path in paths if path != SETTINGS and not path.endswith(VAULT)}


def included_by_page(settings: Settings, records: Iterable[Record]) -> dict[str, dict[str, int]]:
    """The files that each page includes, each with a hash of its bytes. What ends every page is no page's own text."""
    root = settings.origin.root

    @cache
    def digest(path: str) -> int:
        with suppress(Failure):
            return xxh3_64_intdigest(read_bytes(root, path)) if os.path.isfile(f"{root}/{path}") else 0
        return 0

    appended = {normpath(f"{top}/{name}") for top in settings.snippet_folders for name in settings.appended_snippets}
    named = ((record.path, included_files([record]) - appended) for record in records if record.depends)
    return {page: {path: digest(path) for path in paths if digest(path)} for page, paths in named if paths}
