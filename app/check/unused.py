"""Finds the files that were meant to change the site's look, but that no setting names."""

import os
from collections.abc import Iterator

from ..load.settings import FILE
from ..model.problems import Problem, warning
from ..model.settings import Settings

USUAL_NAMES = {"static": "static", "stylesheet": "brand.css", "templates": "templates"}
TELLING_FILES = ("static/favicon.svg", "static/favicon.ico", "static/favicon.png", "brand.css")


def unset_key_for(settings: Settings, path: str) -> str:
    """The setting that a file would need, if it lies where the manual puts such files."""
    top = path.partition("/")[0]
    return next((key for key, name in USUAL_NAMES.items() if name == top and not getattr(settings, key)), "")


def unused_files(settings: Settings) -> Iterator[Problem]:
    for path in TELLING_FILES:
        if (key := unset_key_for(settings, path)) and os.path.isfile(os.path.join(settings.origin.root, path)):
            hint = f'write {key} = "{USUAL_NAMES[key]}" in {FILE}'
            yield warning("unused-file", path, f"the file has no effect, since {key} is not set", hint)
