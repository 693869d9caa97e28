"""Tells when a record is stale because of something besides its own file: a setting, or a file that it includes."""

import os
from collections.abc import Iterable
from stat import S_ISDIR

from ..disk.stamps import settled_stamp
from ..disk.state import fingerprint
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
