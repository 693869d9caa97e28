"""Reads mdBook's book.toml."""

from ..sources import parse_toml, read_text
from . import Imported
from .foreign import beside, table, web_address, words


def read(root: str, file: str, is_named: bool) -> Imported:
    config = parse_toml(read_text(root, file), file)
    book, html = table(config.get("book")), table(table(config.get("output")).get("html"))
    content = beside(file, words(book.get("src")) or "src")
    values = {
        "base_url": web_address(html.get("site-url")),
        "title": words(book.get("title")),
        "description": words(book.get("description")),
        "content": content,
        "languages": [words(book.get("language")) or "en"],
        "outline": f"{content}/SUMMARY.md",
        "outline_only": True,
        "kind": "textbook",
        "index_names": ["README.md", "index.md"],
        "index_urls": "file",
        "url_style": "html",
        "url_keys": False,
        "language_from": [],
        "redirects": {old: words(new) for old, new in table(html.get("redirect")).items()},
    }
    return Imported(file, values)
