"""Finds the source file that a link means, as an editor would read the link."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from unicodedata import normalize
from urllib.parse import unquote

from ..model.names import Names, is_page
from ..model.settings import Settings
from ..model.site import Page


def is_wiki_link(written: str) -> bool:
    return written.startswith("[[") and written.endswith("]]")


@lru_cache(maxsize=4096)  # each link asks several times
def link_path(written: str) -> str:
    """The decoded path of a link, without its query and fragment."""
    if is_wiki_link(written):  # a name, in which "?" and "%" mean themselves
        return normalize("NFC", written[2:-2].partition("#")[0].strip())
    return normalize("NFC", unquote(written.partition("#")[0].partition("?")[0].strip())).replace("\\", "/")


def urls_meant(settings: Settings, page: Page, target: str) -> Iterator[str]:
    """The addresses that a link may mean: as a browser reads it, and as one who forgot the site's sub-folder does."""
    path, base = link_path(target), link_path(settings.base_path)
    if base and f"{path}/".startswith(f"{base}/"):
        yield path[len(base) :] or "/"
    if not path.startswith("/"):
        path = page.url[: page.url.rfind("/") + 1] + path
    yield posixpath.normpath(path).rstrip("/") + ("/" if path.endswith(("/", "/.", "/..")) else "")


def wiki_key(name: str) -> str:
    return " ".join(name.casefold().replace("-", " ").replace("_", " ").split())


class Finder:
    """Looks among `paths`: where the link points on disk, then at the same place in another language."""

    def __init__(self, settings: Settings, paths: Iterable[str]) -> None:
        self.settings, self.names, self.base_path = settings, Names(settings), unquote(settings.base_path)
        self.on_disk = {normalize("NFC", path): path for path in paths}

    def place(self, path: str) -> tuple[str, str]:
        """The language and the name within it. An index file is named as its folder."""
        if is_page(path):
            language, name = self.names.page(path)
            return language, name.rstrip("/")
        folder, slash, name = path.rpartition("/")
        language, place = self.names.folder(folder + slash)
        return language or self.names.first, place + name

    @cached_property
    def in_language(self) -> dict[tuple[str, str], str]:
        places = ((self.place(name), path) for name, path in reversed(self.on_disk.items()))
        return {(language, name.casefold()): path for (language, name), path in places}

    @cached_property
    def by_ending(self) -> dict[tuple[str, str], str]:
        """The path that each name and each ending of a name means in a wiki link: the shallowest that has it."""
        found: dict[tuple[str, str], str] = {}
        for language, name in sorted(self.in_language, key=lambda place: (place[1].count("/"), place)):
            parts = wiki_key(name).split("/")
            for start in range(len(parts)):
                found.setdefault((language, "/".join(parts[start:])), self.in_language[language, name])
        return found

    def find(self, source: Page, written: str) -> str | None:
        path = link_path(written)
        languages = source.language, self.names.first
        for candidate in self.candidates(source, path):
            if not any(candidate.startswith(root) for root, _ in self.names.roots):
                continue
            language, name = self.place(candidate)
            # From a translation, a link to "b.md" means "b.ru.md" if that is there.
            if source.language != language and not self.names_language(source, path, candidate):
                found = self.in_language.get((source.language, name.casefold()))
                if found and found != source.record.path and (is_page(found) or candidate not in self.on_disk):
                    return found
            if found := self.on_disk.get(candidate):
                return found
            for code in (language, *languages):
                if found := self.in_language.get((code, name.casefold())):
                    return found
        if is_wiki_link(written):
            wanted = wiki_key(path[: path.rfind(".")] if is_page(path) else path)
            return next(filter(None, (self.by_ending.get((code, wanted)) for code in languages)), None)
        return None

    def names_language(self, source: Page, path: str, candidate: str) -> bool:
        """Whether a link asks for one language: by a suffix, by a folder, or by leaving its own language's folder."""
        if is_page(path) and self.names.file(posixpath.basename(path))[0]:
            return True
        return self.in_language_folder(candidate) or (path[0] != "/" and self.in_language_folder(source.record.path))

    def in_language_folder(self, path: str) -> bool:
        return bool(self.names.folder(path[: path.rfind("/") + 1])[0])

    def candidates(self, source: Page, path: str) -> Iterator[str]:
        folder = normalize("NFC", posixpath.dirname(source.record.path))
        root = next((root for root, _ in self.names.roots if source.record.path.startswith(root)), "")
        if path.startswith("/"):
            for inner in dict.fromkeys((path, path.removeprefix(self.base_path))):
                if inner.startswith("/"):
                    yield posixpath.normpath(root + inner[1:])
            yield posixpath.normpath(path[1:])
        else:
            yield posixpath.normpath(posixpath.join(folder, path))
            # As a browser would read it, from the page's address.
            place = self.names.folder(f"{folder}/")[1] if folder else ""
            top = f"{folder}/".removesuffix(place) if folder else ""
            yield posixpath.normpath(posixpath.join(top + source.key[1 : source.key.rfind("/") + 1], path))
            if "/" in path.rstrip("/") and path[0] != ".":  # Hugo and Docusaurus also try it from the top
                yield posixpath.normpath(top + path)
