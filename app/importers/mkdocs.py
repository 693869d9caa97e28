"""Reads mkdocs.yml."""

from ..sources import parse_yaml_settings, read_text
from . import Imported
from .foreign import beside, web_address, words


def read(root: str, file: str, is_named: bool) -> Imported:
    config = parse_yaml_settings(read_text(root, file), file)
    values = {
        "base_url": web_address(config.get("site_url")),
        "title": words(config.get("site_name")),
        "content": beside(file, words(config.get("docs_dir")) or "docs"),
        "outline": file,
        "markdown": "python-markdown",
        "index_names": ["index.md", "README.md"],
        "url_keys": False,
        "language_from": [],
    }
    return Imported(file, values)
