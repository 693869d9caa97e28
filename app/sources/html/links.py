"""Follows links among the files of a built folder, as a browser and a static host would.

A link is kept in a form that does not depend on the site's address: "a/b.html" from the folder, "/a/b.html" from the
host's root, or a full "https://…". It has no query and no fragment.
"""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from unicodedata import normalize
from urllib.parse import unquote

from ...model.urls import EXTERNAL, ORIGIN, with_plain_origin

PAGE_ENDINGS = (".html", ".htm", ".xhtml")
INDEXES = tuple(f"index{ending}" for ending in PAGE_ENDINGS)
HOME = "./"
ROOTED = ("/", "http://", "https://")


def link_of(href: str, folder: str) -> str:
    """`folder` is the link to the page's own folder. "" where the href leads to no other web page."""
    href = href.strip().partition("#")[0].partition("?")[0].replace("\\", "/").replace("\n", "")
    if not href:
        return ""
    if (":" in href or href[0] == "/") and EXTERNAL(href):
        return with_plain_origin(href, "https://") if ORIGIN(href) else ""
    origin = found[0] if "//" in folder and (found := ORIGIN(folder)) else ""
    path = posixpath.normpath(href if href[0] == "/" else folder[len(origin) :] + href)
    is_folder = href.endswith(("/", "/.", "/..")) or href in (".", "..")
    return origin + (f"{path.rstrip('/')}/" if is_folder else path)


@lru_cache(maxsize=8192)
def rooted_link(href: str) -> str:
    return link_of(href, "")


class FolderLinks(dict[str, str]):
    """Remembers `link_of` for the pages of one folder, which share most of their hrefs.

    All folders share the hrefs from the root. Against one cache for all, this saves 4 to 9% of reading a page.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def __missing__(self, href: str) -> str:
        is_shared = href.startswith(ROOTED) and "//" not in self.folder
        link = self[href] = rooted_link(href) if is_shared else link_of(href, self.folder)
        return link


folder_links = lru_cache(maxsize=8)(FolderLinks)


def spellings(file: str) -> list[str]:
    """The paths at which static hosts serve a file, the usual one first."""
    folder, slash, name = file.rpartition("/")
    if name in INDEXES:
        return [folder + slash, file, *([folder] if folder else [])]
    stem = file.rpartition(".")[0]
    return [file, stem, f"{stem}/"]


@lru_cache(maxsize=1 << 17)
def stem_of(file: str) -> str:
    """ "a/b" for both a/b.html and a/b/index.html, and "" for the home page."""
    return spellings(file)[-1].rstrip("/") if file not in INDEXES else ""


class Files:
    """Finds the file that a link leads to. `bases` are the addresses of the folder, with no closing slash."""

    def __init__(self, files: Collection[str], bases: Iterable[str] = ()) -> None:
        self.files = {normalize("NFC", file): file for file in files}
        self.bases = [without_scheme(unquote(base)) + "/" for base in bases if base]
        self.folders = [base[base.index("/", 2) :] for base in self.bases]
        # Most links are a file's path as it stands.
        self.found: dict[str, str | None] = {path: file for path, file in self.files.items() if "%" not in path}
        self.found[""] = None

    def path(self, link: str) -> str | None:
        """The decoded path from the folder, or None for a link that leaves it."""
        link = normalize("NFC", unquote(link))
        if ORIGIN(link):
            link, starts = without_scheme(link), self.bases
        elif link.startswith("/"):
            starts = [*self.folders, "/"]
        else:
            return None if link.startswith("../") else link.removeprefix(HOME)
        for start in starts:
            if f"{link}/".startswith(start):
                return link[len(start) :]
        return None

    def at(self, path: str) -> str | None:
        if path in self.files:
            return self.files[path]
        stem = path.rstrip("/")
        folder = f"{stem}/" if stem else ""
        for name in (f"{path}.html", *map(folder.__add__, INDEXES), f"{stem}.html"):
            if name in self.files:
                return self.files[name]
        return None

    def __getitem__(self, link: str) -> str | None:
        if link not in self.found:
            path = self.path(link)
            self.found[link] = None if path is None else self.at(path)
        return self.found[link]


def without_scheme(url: str) -> str:
    """http:// and https:// addresses of one host mean the same folder."""
    return url[url.index("//") :]


def base_of_canonicals(canonicals: Iterable[tuple[str, str]]) -> str:
    """The folder's address that most pages agree on, given each file with its canonical link."""
    return majority(base_for(file, link) for file, link in canonicals if ORIGIN(link))


def base_for(file: str, link: str) -> str:
    url = normalize("NFC", unquote(link if link.count("/") > 2 else f"{link}/"))
    for path in spellings(normalize("NFC", file)):
        if url.endswith(f"/{path}"):
            return url[: -len(path) - 1]
    return ""


def base_of_sitemap(links: Iterable[str], files: Files) -> str:
    """The same from a sitemap's addresses: what is left of each without the longest ending that is a page."""
    return majority(next(bases_in(unquote(link), files), "") for link in links if ORIGIN(link))


def bases_in(url: str, files: Files) -> Iterator[str]:
    parts = url.split("/")
    endings = ((end, "/".join(parts[end:])) for end in range(3, len(parts)))
    return ("/".join(parts[:end]) for end, ending in endings if ending and files.at(ending))


def majority(bases: Iterable[str]) -> str:
    votes = Counter(filter(None, bases))
    return next((base for base, count in votes.most_common(1) if 2 * count > votes.total()), "")
