"""Reads loosely typed values from another generator's settings, and words what cannot be honoured."""

import os
import posixpath
import re
from collections.abc import Mapping
from typing import Any

from ..frontmatter.formats import line_of_key
from ..model.names import is_page
from ..model.problems import Problem, error


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """One value counts as a list of one."""
    return value if isinstance(value, list) else [] if value in (None, "", "null", "~") else [value]


def words(value: Any) -> str:
    return "" if isinstance(value, dict | list) or value in (None, "null", "~") else str(value).strip()


def is_on(value: Any) -> bool:
    return words(value).lower() in ("true", "yes", "on", "1")


def is_off(value: Any) -> bool:
    return words(value).lower() in ("false", "no", "off", "0")


def web_address(value: Any) -> str:
    """Generators accept "/" or a bare folder as the site's address, which is of no use in a sitemap."""
    return words(value) if words(value).lower().startswith(("http://", "https://")) else ""


def beside(file: str, path: str) -> str:
    """A path that `file` gives from its own folder, from the site's folder."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), path.replace("\\", "/")))


def cannot_honour(file: str, text: str, key: str, effect: str) -> Problem:
    message = f"{key} {effect}, which Twinmap cannot follow, so the maps could list wrong addresses"
    hint = "run the generator first, and then twinmap map on the folder that it writes"
    return error("unsupported", file, message, hint, line_of_key(text, re.split("[. ]", key)[-1]))


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged at every depth; any other value replaces the one under it."""
    both = {key for key in over if isinstance(over[key], dict) and isinstance(under.get(key), dict)}
    return {**under, **over, **{key: merged(under[key], over[key]) for key in both}}


def holds_markdown(root: str, path: str) -> bool:
    start = os.path.join(root, path)
    return is_page(path) or any(is_page(name) for _, _, names in os.walk(start) for name in names)
