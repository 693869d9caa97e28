"""Sorts records into one tree of folders for each language."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from ..model.content import Content
from ..model.names import Names, index_stem
from ..model.records import NO_RECORD, Record
from ..model.settings import Settings
from ..model.urls import language_root


class Folder(Struct):
    name: str
    place: str  # "" or "a/b/", within the language
    path: str  # of a real folder, for messages
    indexes: list[tuple[str, Record]] = []  # bare name and record; the one that counts comes first
    pages: list[tuple[str, Record]] = []
    folders: dict[str, "Folder"] = {}
    namesake: Record = NO_RECORD  # a file beside the folder with its name, which stands in for an index file
    other_indexes: list[Record] = []  # in formats that make no page here. They count where there is none of ours

    @property
    def index(self) -> Record:
        return self.indexes[0][1] if self.indexes else self.namesake


def sort_into_folders(content: Content, names: Names) -> dict[str, Folder]:
    """A record goes where its own address leads, or without one, where its path does."""
    settings = content.settings
    tops = {language: Folder("", "", "") for language in settings.languages}
    found: dict[tuple[str, str], Folder] = {}
    ranks = names.index_ranks
    spellings = {index_stem(name) for name in settings.index_names} if settings.exact_index_names else None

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

    addressed = []
    for record in content.records.values():
        if record.placement.address:
            addressed.append(record)
            continue
        path, _, name = record.path.rpartition("/")
        suffix, stem = names.file(name)
        folder = found.get((path, suffix)) or folder_for(path, suffix)
        if stem.lower() in ranks and (spellings is None or stem in spellings):
            folder.indexes.append((stem.lower(), record))
            folder.indexes.sort(key=lambda index: ranks[index[0]])
        else:
            folder.pages.append((stem, record))
    for record in content.other_indexes:
        path, _, name = record.path.rpartition("/")
        suffix, stem = names.file(name)
        if stem.lower() in ranks and record.placement != NO_RECORD.placement:
            folder = folder_for(path, suffix)
            if not folder.indexes:
                folder.other_indexes.append(record)
    place_by_address(tops, addressed, settings)
    for top in tops.values():
        attach_namesakes(top)
    return tops


def place_by_address(tops: Mapping[str, Folder], records: Iterable[Record], settings: Settings) -> None:
    """A page that is named like a folder describes it, as a file would."""
    roots = {language: language_root(settings, language) for language in tops}
    found = {(language, ""): top for language, top in tops.items()}
    for record in records:
        language = record.placement.language
        if language not in tops:  # the settings have changed, and its source has yet to run again
            continue
        address, query = record.placement.address, record.placement.href.partition("?")[2]
        path = address.removesuffix(f"?{query}") if query else address
        within = f"{path.removesuffix('/')}/".removeprefix(roots[language]).strip("/")
        place, _, name = ("" if record.placement.traits.home else within).rpartition("/")
        if query:
            name += f"?{query}"
        elif not name and record.placement.parent and not record.placement.traits.home:  # another page is the home page
            name = "index"
        if (language, place) not in found:
            folder = tops[language]
            for part in [part for part in place.split("/") if part.strip(". ")]:  # a server may have /a//b
                inner = f"{folder.place}{part}/"
                folder = folder.folders.setdefault(part, Folder(part, inner, roots[language] + inner))
            found[language, place] = folder
        if name:
            found[language, place].pages.append((name, record))
        elif not tops[language].indexes:  # the home page's own file may hide the site, so it is never displaced
            tops[language].indexes.append(("_index", record))


def attach_namesakes(folder: Folder) -> None:
    """Hand each folder without an index file the page beside it that has its name."""
    wanting = {name: inner for name, inner in folder.folders.items() if not inner.indexes}
    if not folder.place:
        wanting.pop("404", None)
    if wanting:
        pages, folder.pages = folder.pages, []
        for page in pages:
            if page[0] in wanting:
                wanting.pop(page[0]).namesake = page[1]
            else:
                folder.pages.append(page)
    for inner in folder.folders.values():
        attach_namesakes(inner)
