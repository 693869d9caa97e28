"""Reads Hugo's settings."""

from ..sources import parse_toml, parse_yaml_settings, read_text
from . import Imported
from .foreign import items, table, web_address, words


def read(root: str, file: str, is_named: bool) -> Imported | None:
    if not file.startswith("hugo."):
        return None
    parse = parse_toml if file.endswith(".toml") else parse_yaml_settings
    config = {key.lower(): value for key, value in parse(read_text(root, file), file).items()}
    first = words(config.get("defaultcontentlanguage")) or "en"
    mounts = [m["source"] for m in items(table(config.get("module")).get("mounts")) if m.get("target") == "content"]
    values = {
        "base_url": web_address(config.get("baseurl")),
        "title": words(config.get("title")),
        "content": mounts[0] if mounts else words(config.get("contentdir")) or "content",
        "languages": list(dict.fromkeys([first, *table(config.get("languages"))])),
        "timezone": words(config.get("timezone")) or "UTC",
        "index_names": ["_index.md", "index.md"],
        "slugs": "lower",
        "bundles": True,
        "language_from": ["suffix"],
    }
    return Imported(file, values)
