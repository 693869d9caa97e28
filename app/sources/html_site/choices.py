"""Remembers what a site's own sitemap listed and omitted, for when ours has replaced it."""

from pathlib import Path

from msgspec import json

from ...disk.record import name_hash
from ...disk.state import BUILD_FOLDER, Versioned, load_cache, load_versioned, replace_file, save_cache
from ...model.settings import Origin

FORMAT = 1
NAME = f"{BUILD_FOLDER}/sitemap.json"


class Choices(Versioned, frozen=True):
    """The folder is public, so names are kept only as hashes."""

    listed: frozenset[str] = frozenset()  # paths, as it spelled them
    omitted: frozenset[str] = frozenset()  # files that the owner left out of it
    is_list: bool = False
    has_gzip_twin: bool = False
    evidence: frozenset[str] = frozenset()  # the name and the addresses of each of its files

    def lists(self, path: str) -> bool:
        return bool(self.listed) and name_hash(path) in self.listed

    def omits(self, file: str) -> bool:
        return bool(self.omitted) and name_hash(file) in self.omitted


NO_CHOICES = Choices(FORMAT)


def load_choices(origin: Origin) -> Choices:
    """Some ways to copy a folder skip its dot files, so the state folder has them too."""
    path = Path(origin.output, NAME)
    stored = load_versioned(path, str(path), Choices, FORMAT, "run the site's generator again")
    return stored or next(load_cache(origin.state, "choices", bytes(path), Choices), NO_CHOICES)


def save_choices(origin: Origin, choices: Choices) -> None:
    path = Path(origin.output, NAME)
    save_cache(origin.state, "choices", bytes(path), [choices])
    if choices != NO_CHOICES:
        replace_file(path, [json.encode(choices, order="deterministic"), b"\n"], durable=True)
    else:
        path.unlink(missing_ok=True)
