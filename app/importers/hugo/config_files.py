"""Gathers Hugo's settings from its one file and its config folders, with every key in lower case."""

import json
import os
import posixpath
from typing import Any

from msgspec import Struct

from ...disk.read import read_text
from ...frontmatter.formats import line_of_key, parse_toml, parse_yaml_settings
from ...model.problems import Failure, Problem, error
from .. import ENDINGS
from ..values import cannot_honour, merged, table

MAX_VALUES = 1_000_000


class Config(Struct, frozen=True):
    values: dict[str, Any]
    texts: dict[str, str]  # by file

    def refusal(self, key: str, effect: str) -> Problem:
        last = key.rpartition(".")[2]
        file = next((file for file, text in reversed(self.texts.items()) if line_of_key(text, last)), "")
        file = file or next(iter(self.texts))
        return cannot_honour(file, self.texts[file], key, effect)


def read_config(root: str, file: str) -> Config:
    """`file` is the main file, or config/_default. Later files win, as in a production build."""
    values: dict[str, Any] = {}
    texts: dict[str, str] = {}
    home = project_folder(file)
    folders = (posixpath.join(home, "config", name) for name in ("_default", "production"))
    files = [file] if file.endswith(ENDINGS) and "config/_default" not in file else []
    for path in (*files, *(path for folder in folders for path in files_in(root, folder))):
        texts[path] = read_text(root, path)
        found = lowered(parse(texts[path], path), path, [MAX_VALUES])
        values = merged(values, found if path in files else under_its_key(found, path))
    if not texts:
        raise Failure(error("settings", file, "holds no Hugo settings", "name hugo.toml in import_from"))
    return Config(values, texts)


def project_folder(file: str) -> str:
    return file.partition("config/_default")[0].rstrip("/") if "config/_default" in file else posixpath.dirname(file)


def files_in(root: str, folder: str) -> list[str]:
    found = (os.path.join(at, name) for at, _, names in os.walk(os.path.join(root, folder)) for name in names)
    return sorted(os.path.relpath(path, root).replace(os.sep, "/") for path in found if path.endswith(ENDINGS))


def parse(text: str, path: str) -> dict[str, Any]:
    if path.endswith(".toml"):
        return parse_toml(text, path)
    if not path.endswith(".json"):
        return parse_yaml_settings(text, path)
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError) as fault:
        line = getattr(fault, "lineno", 0)
        raise Failure(error("syntax", path, "this is not valid JSON", "check its quotes and commas", line)) from None


def lowered(value: Any, path: str, budget: list[int], depth: int = 0) -> Any:
    budget[0] -= 1
    if budget[0] < 0 or depth > 64:
        raise Failure(error("too-large", path, "the settings nest or repeat too much", "use fewer YAML aliases"))
    if isinstance(value, list):
        return [lowered(item, path, budget, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    found = {key.lower(): lowered(item, path, budget, depth + 1) for key, item in value.items() if key != "_merge"}
    return table(found.pop("<<", None)) | found


def under_its_key(values: dict[str, Any], path: str) -> dict[str, Any]:
    """In a config folder, languages.toml holds the key `languages`, and params.fr.toml that key of one language."""
    key, _, language = posixpath.splitext(posixpath.basename(path))[0].lower().partition(".")
    if key not in ("hugo", "config"):
        values = values if list(values) == [key] else {key: values}
    if key == "languages" and language:
        values = values[key]
    return {"languages": {language: values}} if language else values
