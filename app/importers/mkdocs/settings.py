"""Reads mkdocs.yml."""

import re
from collections.abc import Iterator
from fnmatch import translate
from pathlib import Path
from typing import Any

from ...disk.read import read_text
from ...frontmatter.formats import parse_yaml_settings
from ...model.problems import Failure, error
from ...model.urls import EXTERNAL
from .. import Imported
from ..values import beside, cannot_honour, holds_markdown, is_off, is_on, items, merged, table, web_address, words
from .blog import DRAFT_KEY, MOVING_KEY, meta_files, post_rule, posts_folder

MAX_INHERITED = 16
# Plugins that give pages other addresses, or bring in pages from elsewhere.
MOVERS = ("monorepo", "multirepo", "projects", "simple", "file-filter", "pub-meta", "pub-blog", "pub-obsidian")


def read(root: str, file: str, is_named: bool) -> Imported:
    config, nav_file = with_inherited(root, file)
    content = beside(file, without_env(config.get("docs_dir")) or "docs")
    enabled = [(name, own) for name, own in named(config.get("plugins")) if not is_off(without_env(own.get("enabled")))]
    plugins = dict(enabled)
    style = without_env(config.get("use_directory_urls"))
    is_flat = is_off(style) or "offline" in plugins
    theme = table(config.get("theme"))
    moved = table(plugins.get("redirects", {}).get("redirect_maps"))
    left_out = plugins.get("exclude", {})
    start = "^/" if content == "." else f"^/{re.escape(content)}/"
    handed_down = meta_files(Path(root, content), plugins["meta"]) if "meta" in plugins else {}
    snippets = dict(named(config.get("markdown_extensions"))).get("pymdownx.snippets", {})
    values = {
        "base_url": web_address(without_env(config.get("site_url"))),
        "title": without_env(config.get("site_name")),
        "description": without_env(config.get("site_description")),
        "content": content,
        "languages": [without_env(theme.get("language") or theme.get("locale")) or "en"],
        "language_from": [],
        "outline": nav_file,
        "markdown": "python-markdown",
        "markdown_extensions": [
            name.removeprefix("markdown.extensions.") for name, _ in named(config.get("markdown_extensions"))
        ],
        "snippet_folders": [beside(file, words(folder)) for folder in items(snippets.get("base_path")) or ["."]],
        "snippets_appended": [words(name) for name in items(snippets.get("auto_append"))],
        "index_names": ["index.md", "README.md"],
        "exact_index_names": True,
        "url_keys": False,
        "url_style": "html" if is_flat else "directory",
        "index_urls": "file" if is_flat else "folder",
        "exclude": ["/templates/", *lines(config.get("exclude_docs")), *lines(config.get("draft_docs"))],
        "exclude_regex": [
            r"\.(?!md$|markdown$)(?i:md|markdown)$",  # MkDocs copies a.MD as it is
            *(f"{start}{re.escape(old)}$" for old in moved),
            *(start + re.escape(folder) for folder, keys in handed_down.items() if DRAFT_KEY.search(keys)),
            *(start + translate(words(glob)) for glob in items(left_out.get("glob"))),
            *(f"{start}(?:{words(pattern).removeprefix('^')})" for pattern in items(left_out.get("regex"))),
        ],
        "redirects": {address(old, is_flat): address(words(new), is_flat) for old, new in moved.items()},
    }
    reasons = {name: "moves pages or brings them in" for name in plugins if name in MOVERS}
    if style and not is_on(style) and not is_off(style):
        reasons["use_directory_urls"] = "comes from the environment"
    blogs = [own for name, own in enabled if name == "blog"]  # a site may have several
    for blog in blogs:
        is_moved = "i18n" in plugins or any(map(MOVING_KEY.search, handed_down.values()))
        if not is_moved and (rule := post_rule(blog)):
            values |= {"literal_urls": True, "url_rules": [*items(values.get("url_rules")), rule]}
        elif holds_markdown(root, f"{content}/{posts_folder(blog)}"):
            reasons["blog"] = "gives posts addresses by rules of the site's own"
    if "i18n" in plugins:
        if translated := languages(plugins["i18n"], start):
            values |= translated | {"exclude_regex": [*items(values["exclude_regex"]), *translated["exclude_regex"]]}
        else:
            reasons["i18n"] = "names its languages in the form of a release before 1.0"
    text = read_text(root, file)
    keys = {key: key if key == "use_directory_urls" else f"the plugin {key} under plugins" for key in reasons}
    return Imported(file, values, tuple(cannot_honour(file, text, keys[key], why) for key, why in reasons.items()))


def with_inherited(root: str, file: str) -> tuple[dict[str, Any], str]:
    """The settings on top of those that INHERIT names, and the file that holds the nav."""
    config: dict[str, Any] = {}
    nav_file = ""
    for _ in range(MAX_INHERITED):
        own = parse_yaml_settings(read_text(root, file), file)
        config, nav_file = merged(own, config), nav_file or (file if "nav" in own else "")
        if not words(own.get("INHERIT")):
            return config, nav_file
        file = beside(file, words(own["INHERIT"]))
    raise Failure(error("settings", file, "INHERIT leads in a circle", "remove one of the INHERIT lines"))


def without_env(value: Any) -> str:
    """`!ENV [NAME, default]` counts as its default: the environment is not read."""
    return words(value[-1] if isinstance(value, list) and value else value)


def lines(value: Any) -> list[str]:
    return [line for line in words(value).split("\n") if line.strip() and not line.startswith("#")]


def named(value: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Plugins and extensions come as a table, or as a list of names and tables."""
    for entry in items(value):
        for name, own in entry.items() if isinstance(entry, dict) else [(words(entry), None)]:
            yield name.removeprefix("material/"), table(own)


def address(path: str, is_flat: bool) -> str:
    if EXTERNAL(path):
        return path
    path, mark, fragment = path.partition("#")
    stem = re.sub(r"(^|/)README$", r"\1index", re.sub(r"\.(md|markdown)$", "", path))
    return (f"/{stem}.html" if is_flat else f"/{stem}/".replace("/index/", "/")) + mark + fragment


def languages(plugin: dict[str, Any], start: str) -> dict[str, Any]:
    """From mkdocs-static-i18n."""
    given = [own for own in map(table, items(plugin.get("languages"))) if words(own.get("locale"))]
    built = [own for own in given if not is_off(without_env(own.get("build")))]
    built.sort(key=lambda own: not is_on(own.get("default")))
    if not built or words(plugin.get("build_only_locale")):
        return {}
    by_folder = words(plugin.get("docs_structure")) == "folder"
    skipped = (re.escape(words(own["locale"])) for own in given if own not in built)
    codes = "|".join(re.escape(words(own["locale"])) for own in built)
    other_suffix = rf"\.(?!(?:{codes})\.md$)[a-z]{{2}}(-[A-Za-z]{{4}})?([-_][A-Z]{{2}})?\.md$"
    return {
        "languages": [words(own["locale"]) for own in built],
        "language": {words(own["locale"]): {"title": words(own.get("site_name"))} for own in built},
        "language_from": ["folder" if by_folder else "suffix"],
        "exclude_regex": [f"{start}{code}/" for code in skipped] if by_folder else [other_suffix],
    }
