"""Follows links among a site's pages, as a browser and a static host would.

A link is a full address in normal form. A folder's own address is not known while it is read, so it stands at FOLDER.
A page is named by its file's path from the folder. A server's page is named as its file would be, with any query.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from unicodedata import normalize
from urllib.parse import parse_qsl, unquote

from ...model.addresses import PAGE_ENDINGS, SCRIPT_ENDINGS, folder, origin, resolved, without_scheme

INDEXES = tuple(f"index{ending}" for ending in PAGE_ENDINGS)
NO_HOST = "https://_"
FOLDER = f"{NO_HOST}/-~/"


class Links(dict[str, str]):
    """Remembers where hrefs lead from one base, as a theme repeats most of them on every page.

    The pages of a folder share its table, and all folders the root's. That saves 4 to 9% of reading a page.
    """

    def __init__(self, base: str) -> None:
        self.base, self.root = base, f"{origin(base)}/"

    def __missing__(self, href: str) -> str:
        if href.lstrip().startswith("?"):  # which depends on the page, and so is never kept
            return ""
        if len(self) > 20_000:
            self.clear()
        is_shared = self.base != self.root and href.startswith(("/", "http://", "https://"))
        is_own_page = href.strip()[:1] in ("", "#")
        link = self[href] = (
            links_from(self.root)[href] if is_shared else "" if is_own_page else resolved(self.base, href)
        )
        return link


links_from = lru_cache(maxsize=16)(Links)


class PageLinks:
    """Where the hrefs of one page lead. "" for one that leads to no other web page."""

    def __init__(self, base: str) -> None:
        self.base, self.shared = base, links_from(folder(base))

    def __call__(self, href: str | None) -> str:
        return (self.shared[href] or (resolved(self.base, href) if "?" in href[:2] else "")) if href else ""


def spellings(file: str) -> list[str]:
    """The paths at which static hosts serve a file, the usual one first."""
    folder, slash, name = file.rpartition("/")
    if name in INDEXES:
        return [folder + slash, file, *([folder] if folder else [])]
    stem = file.rpartition(".")[0]
    return [file, stem, f"{stem}/"] if file.lower().endswith(PAGE_ENDINGS) else [file]


def files_for(path: str) -> list[str]:
    """The reverse: the files that static hosts try for a path, in order."""
    stem = path.removesuffix("/")
    indexes = [f"{stem}/{name}" for name in INDEXES] if stem else list(INDEXES)
    return [*indexes, f"{stem}.html"] if stem != path or not path else [path, f"{path}.html", *indexes]


@lru_cache(maxsize=1 << 17)
def stem_of(file: str) -> str:
    """A page's place: "a/b" for a/b.html, a/b/index.html, a:b and index.php?id=a:b, and "" for the home page."""
    if "?" not in file and file.lower().endswith(PAGE_ENDINGS):
        return spellings(file)[-1].rstrip("/") if file not in INDEXES else ""
    path, _, query = file.partition("?")
    names = [
        name.rpartition(".")[0] if name.endswith(SCRIPT_ENDINGS + PAGE_ENDINGS) else name for name in path.split("/")
    ]
    names = [name for name in names if name != "index"] + [value for _, value in parse_qsl(query)]
    return "/".join(filter(None, "/".join(names).replace(":", "/").split("/")))


class Files:
    """Finds the page that a link leads to. `bases` are the addresses of the site, with no closing slash.

    A link to a page that is the `same` as another leads to that other.
    """

    index_name = ""  # by which a site calls the page of a section, if that is not "index"

    def __init__(self, files: Collection[str], bases: Iterable[str] = (), same: Mapping[str, str] = {}) -> None:
        self.files = {normalize("NFC", file): same.get(file, file) for file in files}
        own = [without_scheme(unquote(base)) + "/" for base in bases if base]
        from_root = [NO_HOST + base[base.index("/", 2) :] for base in own]
        self.bases = [*own, *map(without_scheme, (FOLDER, *from_root, f"{NO_HOST}/"))]
        self.found: dict[str, str | None] = {"": None}

    def path(self, link: str) -> str | None:
        """The decoded path from the site's top, with no query, or None for a link that leaves the site."""
        link = without_scheme(normalize("NFC", unquote(link.partition("?")[0]))) if link else ""
        return next((link[len(base) :] for base in self.bases if f"{link}/".startswith(base)), None)

    def at(self, path: str) -> str | None:
        return self.files.get(path) or next(filter(None, map(self.files.get, files_for(path))), None)

    def find(self, link: str) -> str | None:
        path = self.path(link)
        return None if path is None else self.at(path)

    def name_of(self, link: str) -> str:
        """The name that a page there would have."""
        return self.path(link) or ""

    def __getitem__(self, link: str) -> str | None:
        if link not in self.found:
            self.found[link] = self.find(link)
        return self.found[link]


def is_on_the_web(link: str) -> bool:
    return bool(link) and not link.startswith(f"{NO_HOST}/")


def base_of_canonicals(canonicals: Iterable[tuple[str, str]]) -> str:
    """The site's address that most pages agree on, given each file with its canonical link."""
    return majority(base_for(file, link) for file, link in canonicals if is_on_the_web(link))


def base_for(file: str, link: str) -> str:
    url = normalize("NFC", unquote(link if "?" in file else link.partition("?")[0]))
    for path in spellings(normalize("NFC", unquote(file) if "?" in file else file)):
        if url.endswith(f"/{path}"):
            return url[: -len(path) - 1]
    return ""


def base_of_sitemap(links: Iterable[str], files: Files) -> str:
    """The same from a sitemap's addresses: what is left of each without the longest ending that is a page."""
    return majority(next(bases_in(unquote(link), files), "") for link in links)


def bases_in(url: str, files: Files) -> Iterator[str]:
    parts = url.split("/")
    endings = ((end, "/".join(parts[end:])) for end in range(3, len(parts)))
    return ("/".join(parts[:end]) for end, ending in endings if ending and files.at(ending))


def majority(bases: Iterable[str]) -> str:
    votes = Counter(filter(None, bases))
    return next((base for base, count in votes.most_common(1) if 2 * count > votes.total()), "")
