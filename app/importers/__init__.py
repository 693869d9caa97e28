"""Follows other generators' trees. Each has a folder here, and the rest of Twinmap calls three functions.

`import_settings` reads a generator's settings file as our own settings, by the `read` of its `settings` module.
`apply_rules` rewrites the records as those settings ask, by the `apply` of each module that they call for.
`labels_may_move_pages` says whether those rules let an edit of a title change an address.
"""

import os
from importlib import import_module
from typing import Any

from msgspec import Struct

from ..model.content import Content
from ..model.problems import Failure, Problem, error
from ..model.settings import Settings

ENDINGS = (".toml", ".yaml", ".yml", ".json")
# In the order in which they are tried. A module answers None where a file of that name is not its generator's.
FILES = {
    **{f"hugo{ending}": "hugo" for ending in ENDINGS},
    "mkdocs.yml": "mkdocs",
    "mkdocs.yaml": "mkdocs",
    "book.toml": "mdbook",
    **{f"config{ending}": "hugo" for ending in ENDINGS},
    "config/_default": "hugo",
}


class Imported(Struct, frozen=True):
    file: str
    values: dict[str, Any]  # as twinmap.toml would give them
    unsupported: tuple[Problem, ...] = ()


def apply_rules(content: Content, maps_only: bool) -> Content:
    """Afterwards the records say all that the tree needs to know of the generator."""
    settings = content.settings
    is_wanted = {
        "ignored": settings.exclude_regex or settings.origin.imported,
        "hugo.bundles": settings.bundles,
        "hugo.addresses": settings.literal_urls and settings.url_keys,
        "mkdocs.addresses": not settings.url_keys,
    }
    for module in filter(is_wanted.get, is_wanted):
        content = import_module(f".{module}", __package__).apply(content, maps_only)
    return content


def labels_may_move_pages(settings: Settings) -> bool:
    """By Hugo's rules, and those for MkDocs' blog, an address may come from any key of the front matter."""
    return settings.literal_urls


def import_settings(root: str, file: str = "") -> Imported | None:
    """The settings in `file`, or in the first generator's file that is found."""
    if file:
        return read_with(generator_of(file), root, file, True)
    present = (name for name in FILES if os.path.exists(os.path.join(root, name)))
    return next(filter(None, (read_with(FILES[name], root, name, False) for name in present)), None)


def ignored_generator(root: str) -> tuple[Problem, ...]:
    """Why --maps-only must stop where twinmap.toml says nothing of the generator's settings beside it."""
    try:
        imported = import_settings(root)
        file = imported.file if imported else ""
    except Failure as failure:
        file = failure.problems[0].file
    message = f"{file} decides the pages' addresses, but twinmap.toml does not say whether to follow it"
    hint = f'add import_from = "{file}" at the top, or import_from = "none" if these pages are not built from it'
    return (error("unsupported", "twinmap.toml", message, hint),) if file else ()


def generator_of(file: str) -> str:
    name = file if file in FILES else file.rpartition("/")[2].lower()
    if module := FILES.get(name) or next((FILES[f"{m}.yml"] for m in ("mkdocs", "hugo", "config") if m in name), ""):
        return module
    hint = "name hugo.toml, config/_default, mkdocs.yml or book.toml"
    raise Failure(error("settings", file, "import_from names no Hugo, MkDocs or mdBook settings", hint))


def read_with(module: str, root: str, file: str, is_named: bool) -> Imported | None:
    imported: Imported | None = import_module(f".{module}.settings", __package__).read(root, file, is_named)
    return imported
