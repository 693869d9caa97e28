"""The record of which job wrote each file of a folder. The folder is public, so the record holds only hashes."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from xxhash import xxh3_64, xxh3_64_hexdigest

from ..model.settings import Settings
from ..model.urls import sitemap_names
from .state import BUILD_FOLDER, Versioned, load_versioned, save_versioned

FORMAT = 2
NAME = f"{BUILD_FOLDER}/record.json"


class StoredRecord(Versioned, frozen=True):
    files: list[str]  # "NAME:BYTES", both hashed. During a build, a name is there with its old and its new bytes
    maps: tuple[str, ...] = ()  # the hashed names of the maps' files; the rest are the pages'. Not in format 1


class FolderRecord:
    def __init__(self, out: Path, settings: Settings) -> None:
        self.out = out
        remedy = "build into an empty folder; or delete it, build with --force, and remove any stale page by hand"
        stored = load_versioned(out / NAME, str(out / NAME), StoredRecord, FORMAT, remedy) or StoredRecord(FORMAT, [])
        self.in_order, self.marks, self.is_outdated = stored.files, set(stored.files), stored.format < FORMAT
        self.maps = set(maps_among(out, self.names, settings) if self.is_outdated else stored.maps)

    @cached_property
    def names(self) -> set[str]:
        return set(map(name_hash_in, self.marks))

    def is_as_written(self, name: str) -> bool:
        """Whether the file there is still the one that we wrote."""
        return bool(self.marks) and mark(name, digest_of_file(f"{self.out}/{name}")) in self.marks

    def is_of_maps(self, name: str) -> bool:
        return name_hash(name) in self.maps

    def is_of_pages(self, name: str) -> bool:
        return name_hash(name) in self.names and not self.is_of_maps(name)


def maps_among(out: Path, names: Container[str], settings: Settings) -> Iterator[str]:
    """Format 1 names no job. But no page could take one of the maps' addresses, so those tell."""
    is_sitemap = re.compile(sitemap_names(settings)).fullmatch
    for name in files_named(out, names):
        if f"/{name}".startswith(settings.map.path) or is_sitemap(f"/{name}") or name == "robots.txt":
            yield name_hash(name)


def files_named(out: Path, hashes: Container[str]) -> Iterator[str]:
    """The folder's files that have one of these hashed names. It follows no symbolic link to a folder."""
    top = os.path.join(out, "")
    for folder, folders, found in os.walk(top):
        folders[:] = [name for name in folders if name not in (BUILD_FOLDER, ".git")]
        prefix = os.path.join(folder, "")[len(top) :].replace(os.sep, "/")
        yield from (prefix + name for name in found if name_hash(prefix + name) in hashes)


def save_record(out: Path, marks: Iterable[str], maps: Iterable[str]) -> None:
    save_versioned(out / NAME, StoredRecord(FORMAT, sorted(marks), tuple(sorted(maps))))


def name_hash(name: str) -> str:
    return xxh3_64_hexdigest(name.encode(errors="replace"))


def mark(name: str, digest: str) -> str:
    return f"{name_hash(name)}:{digest}"


def name_hash_in(mark: str) -> str:
    return mark[:16]


def digest_in(mark: str) -> str:
    return mark[17:]


def digest_of_file(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            digest = xxh3_64()
            while block := file.read(1 << 16):
                digest.update(block)
            return digest.hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        if os.path.isdir(path):  # which Windows reports as a denied permission
            return ""
        raise
