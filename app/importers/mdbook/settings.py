"""Reads mdBook's book.toml."""

from ...disk.read import read_text
from ...frontmatter.formats import parse_toml
from .. import Imported
from ..values import beside, cannot_honour, is_off, table, web_address, words


def read(root: str, file: str, is_named: bool) -> Imported:
    text = read_text(root, file)
    config = parse_toml(text, file)
    has_defaults = not is_off(table(config.get("build")).get("use-default-preprocessors"))
    renames_readme = has_defaults or "index" in table(config.get("preprocessor"))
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
        "index_names": ["README.md", "index.md"] if renames_readme else ["index.md"],
        "index_urls": "file",
        "syntax": ["mdbook"] if has_defaults or "links" in table(config.get("preprocessor")) else [],
        "hidden_lines": table(table(html.get("code")).get("hidelines")),
        "url_style": "html",
        "url_keys": False,
        "language_from": [],
        "redirects": {old: words(new) for old, new in table(html.get("redirect")).items() if "#" not in old},
    }
    outputs = table(config.get("output"))
    if outputs and "html" not in outputs:
        return Imported(file, values, (cannot_honour(file, text, "output", "names only renderers other than html"),))
    return Imported(file, values)
