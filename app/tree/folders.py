"""Sorts records into one tree of folders for each language."""

from collections.abc import Iterable

from msgspec import Struct

from ..settings import Settings
from .names import Names
from .records import Record


class Folder(Struct):
    name: str
    place: str  # "" or "a/b/", within the language
    path: str  # of a real folder, for messages
    indexes: list[tuple[str, Record]] = []  # bare name and record; the one that counts comes first
    pages: list[tuple[str, Record]] = []
    folders: dict[str, "Folder"] = {}


def sort_into_folders(records: Iterable[Record], names: Names, settings: Settings) -> dict[str, Folder]:
    tops = {language: Folder("", "", "") for language in settings.languages}
    found: dict[tuple[str, str], Folder] = {}
    ranks = names.index_ranks
    spellings = {name.removesuffix(".md") for name in settings.index_names} if settings.exact_index_names else None

    def folder_for(path: str, suffix: str) -> Folder:
        language, place = names.folder(path and f"{path}/")
        folder, parts = tops[suffix or language or names.first], place.split("/")[:-1]
        for depth, name in enumerate(parts, 1):
            if name not in folder.folders:
                real = path.rsplit("/", len(parts) - depth)[0]
                folder.folders[name] = Folder(name, f"{folder.place}{name}/", f"{real}/")
            folder = folder.folders[name]
        found[path, suffix] = folder
        return folder

    for record in records:
        path, _, name = record.path.rpartition("/")
        suffix, stem = names.file(name)
        folder = found.get((path, suffix)) or folder_for(path, suffix)
        if stem.lower() in ranks and not record.hosted_at and (spellings is None or stem in spellings):
            folder.indexes.append((stem.lower(), record))
            folder.indexes.sort(key=lambda index: ranks[index[0]])
        else:
            folder.pages.append((stem, record))
    return tops
