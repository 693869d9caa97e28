"""Reads other generators' settings as our own."""

from typing import Any

from msgspec import Struct

from ..problems import Problem


class Imported(Struct, frozen=True):
    file: str
    values: dict[str, Any]  # as twinmap.toml would give them
    unsupported: tuple[Problem, ...] = ()


def import_settings(root: str, file: str = "") -> Imported | None:
    """The settings in `file`, or in the first generator's file that is found."""
    return None
