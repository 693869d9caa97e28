"""Decides which of a folder's pages are listed, and at which address."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum
from unicodedata import normalize

from ...disk.record import name_hash, name_hash_in
from .links import INDEXES, Files, spellings, stem_of
from .old_sitemap import FORMAT, MAIN, Choices, OldSitemap
from .page import HtmlPage

LATER_PAGE = re.compile(r"(?:^|/)(?:page/?\d+|index\d+)$")
NOT_FOUND = re.compile(r"(?:[a-z]{2}(?:[-_]\w+)?/)?404").fullmatch  # at the top, or in a language's folder
AT_ONCE = 200  # pages whose links are followed together, as most of them are the same
SAME_BUILD = 600  # seconds between two files that one run of a generator wrote

Pages = Mapping[str, HtmlPage]


class Reason(Enum):
    """Why a page is left out: the words for a summary, and the remedy."""

    UNLINKED = (
        "no links lead to it from the home page",
        "link to it from a listed page, or name it under include in twinmap.toml",
    )
    OMITTED = "the generator's own sitemap omits it", "list it there, or name it under include in twinmap.toml"
    DRAFT = "its source says that it is a draft or noindex", "remove that key from its front matter"
    EXCLUDED = "it matches exclude in the settings", "change the pattern"
    NOINDEX = "it is marked noindex", "remove its robots <meta>"
    REDIRECT = "it redirects to another address", ""
    COPY = "it names another address as canonical", "make it its own canonical"
    NOT_FOUND_PAGE = "it is the page for addresses that do not exist", ""
    FINDING_AID = "it is a search form, a word index or a later page of a list", "name it under include in twinmap.toml"
    UNREADABLE = "it cannot be read", "mend it, or remove it"

    def __init__(self, why: str, remedy: str) -> None:
        self.why, self.remedy = why, remedy


def own_reason(page: HtmlPage, files: Files) -> Reason | None:
    """What the page itself says against being listed."""
    if page.fault:
        return Reason.UNREADABLE
    if NOT_FOUND(stem_of(page.file)):
        return Reason.NOT_FOUND_PAGE
    if page.redirect and files[page.redirect] != page.file:
        return Reason.REDIRECT
    if page.noindex:
        return Reason.NOINDEX
    return Reason.COPY if page.canonical and files[page.canonical] != page.file else None


def is_finding_aid(page: HtmlPage, pages: Pages, files: Files) -> bool:
    stem = stem_of(page.file)
    name = stem.rpartition("/")[2]
    if name.startswith("genindex") or (name == "search" and page.minutes == 1):
        return True
    first = files.at(stem[: found.start()]) if (found := LATER_PAGE.search(stem)) else None
    return first is not None and pages[first].title.partition(" ")[0] in page.title


def is_named_like_finding_aid(stem: str) -> bool:
    """Whether a page may have been left out of a sitemap for being one, or for being the 404 page."""
    name = stem.rpartition("/")[2]
    return bool(name.startswith("genindex") or name == "search" or LATER_PAGE.search(stem) or NOT_FOUND(stem))


def is_named_index(file: str) -> bool:
    return file.rpartition("/")[2].partition(".")[0].lower() in ("index", "default")


def front_pages(pages: Pages, files: Files) -> list[str]:
    """Where a visitor to the site's address arrives: index.html or the likes of index.en.html, and where they lead."""
    tops = [*filter(pages.__contains__, INDEXES)] or [f for f in pages if "/" not in f and is_named_index(f)]
    return tops + [target for file in tops if (target := files[pages[file].redirect])]


def reached(pages: Pages, files: Files, starts: Iterable[str]) -> set[str]:
    """The pages that links lead to from these."""
    found = set(starts)
    queue, followed = list(found), set[str]()
    while queue and len(found) < len(pages):
        few, queue[-AT_ONCE:] = queue[-AT_ONCE:], []
        links = set("\n".join([pages[file].links for file in few]).split("\n")) - followed
        followed |= links
        targets = set(filter(None, map(files.__getitem__, links))) - found
        found |= targets
        queue += targets
    return found


def built_by_us(map_pages: Iterable[HtmlPage], pages: Pages, files: Files, record: Iterable[str]) -> set[str]:
    """The pages that `build` wrote and put on its map, which is the only way to those of a long section."""
    written = set(map(name_hash_in, record))
    ours = {file for file in pages if name_hash(file) in written} if written else set()
    links = (link for page in map_pages for link in page.links.split("\n")) if ours else ()
    return ours.intersection(map(files.__getitem__, links))


def choices_of(old: OldSitemap, files: Files, public: Collection[str], newest_page: float) -> Choices:
    """`public` are the pages that would be listed if there were no sitemap."""
    paths = [path for path in map(files.path, old.links) if path is not None]
    listed = {files.at(path) for path in paths}
    is_dead = any(not files.at(path) and "." not in path.removesuffix(".html").rpartition("/")[2] for path in paths)
    omitted = [file for file in public if file not in listed and file not in INDEXES]
    is_current = not is_dead and 2 * len(omitted) < len(public) and old.mtime > newest_page - SAME_BUILD
    return Choices(
        FORMAT,
        frozenset(map(name_hash, paths)),
        frozenset(map(name_hash, omitted if is_current else ())),
        old.is_list,
        f"{MAIN}.gz" in old.files,
    )


def listed_spelling(file: str, choices: Choices) -> str | None:
    return next(filter(choices.lists, spellings(normalize("NFC", file))), None)


def address_of(page: HtmlPage, files: Files, choices: Choices) -> str:
    """From the site's root, and not encoded."""
    spelled = files.path(page.canonical) if page.canonical else listed_spelling(page.file, choices)
    return "/" + (spellings(normalize("NFC", page.file))[0] if spelled is None else spelled)


def select(
    pages: Pages,
    files: Files,
    linked: Collection[str],
    choices: Choices,
    is_included: Callable[[str], bool],
    hidden: Mapping[str, Reason],
) -> dict[str, Reason]:
    """The pages that are left out. `hidden` are those that their sources or the settings keep out."""
    left_out = {}
    for file, page in pages.items():
        reason = own_reason(page, files) or hidden.get(file)
        if not reason and not is_included(file):
            if file not in linked and listed_spelling(file, choices) is None:
                reason = Reason.UNLINKED
            elif is_finding_aid(page, pages, files):
                reason = Reason.FINDING_AID
            elif choices.omits(file):
                reason = Reason.OMITTED
        if reason:
            left_out[file] = reason
    return left_out
