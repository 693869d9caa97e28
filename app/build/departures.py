"""Finds the addresses that have left the sitemap since the last build into the same folder.

What each sitemap file listed is kept in the site's state folder, since a generator may empty the output. A file's
list is read and written only when its addresses change, so most builds look at one small index.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from ..disk.read import read_bytes
from ..disk.stamps import stamp_of
from ..disk.state import FOLDER, fingerprint, load_cache, save_cache
from ..model.moves import Marks, find_moves
from ..model.problems import Failure
from ..model.site import Page, Site
from ..model.urls import file_of
from ..outputs import Outputs

INDEX, ALL_MARKS, LATER_MARKS = "listed", "marks", "marks-later"
MOST_MARKED_OFTEN = 3000  # pages

Index = dict[str, tuple[int, int]]  # a sitemap's address -> the published file's stamp, and a hash of its hrefs


class MarkColumns(Struct, frozen=True, array_like=True):
    """Pages in columns, which are the quickest to write."""

    urls: list[str]
    digests: list[int]
    titles: list[str]


class Departure(Struct, frozen=True):
    url: str
    redirect: str = ""  # where it now leads
    is_published: bool = False  # the page is still there
    is_unrecorded: bool = False  # so is its file, which no record says that we wrote
    moved_to: str = ""  # the new address of the same text or title
    file: str = ""  # the source of the page at that address


def departures(outputs: Outputs, out: Path) -> list[Departure]:
    """For a build that has just been published. Remembers its addresses for the next."""
    site, key = outputs.site, os.fsencode(out)
    root = site.settings.origin.state
    before: Index = next(load_cache(root, INDEX, key, Index), {})
    after, new = updated(before, outputs, out)
    if after == before:
        return []
    # An address that passes from one file to another changes both, so the unchanged ones need no look.
    old: set[str] = set()
    for name, (_, digest) in before.items():
        if name in new or name not in after:
            old.update(*load_cache(root, cache_name(name), (key, digest), list[str]))
            with suppress(OSError):
                Path(root, FOLDER, f"{cache_name(name)}.cache").unlink()
    for name, hrefs in new.items():
        save_cache(root, cache_name(name), (key, after[name][1]), [hrefs])
    save_cache(root, INDEX, key, [after])
    gone = sorted(map(unquote, old.difference(*new.values())))
    added = [unquote(href) for hrefs in new.values() for href in hrefs if href not in old] if before else []
    moves = find_moves(load_marks(root, key), marks_in([columns(site.pages)]), gone, added) if gone and added else {}
    save_marks(site, key, added, is_afresh=bool(gone) or not before)
    return [departure(url, moves.get(url, ""), site, out) for url in gone]


def updated(before: Index, outputs: Outputs, out: Path) -> tuple[Index, dict[str, list[str]]]:
    """The index as it now stands, and the hrefs of each file whose addresses have changed."""
    after, changed = Index(), {}
    for name, entries in outputs.sitemaps.files.items():
        stamp, (old_stamp, old_digest) = stamp_of(os.stat(out / file_of(name))), before.get(name, (None, 0))
        after[name] = stamp, old_digest
        if stamp != old_stamp:
            hrefs = [entry.href for entry in entries]
            after[name] = stamp, fingerprint(hrefs)
            if after[name][1] != old_digest:
                changed[name] = hrefs
    return after, changed


def cache_name(sitemap: str) -> str:
    return f"{INDEX}-{sitemap[1:]}"


def save_marks(site: Site, key: bytes, added: list[str], *, is_afresh: bool) -> None:
    """Remember what each page could be known by, should it move.

    Marking every page would be most of the cost of adding one to a large site, so there only the new ones are marked
    until an address leaves. A page that was edited meanwhile is still known by its title.
    """
    root = site.settings.origin.state
    is_afresh |= len(site.pages) <= MOST_MARKED_OFTEN
    later = list(load_cache(root, LATER_MARKS, key, MarkColumns)) if added and not is_afresh else []
    if is_afresh or len(added) + sum(len(part.urls) for part in later) > MOST_MARKED_OFTEN:
        save_cache(root, ALL_MARKS, key, [columns(site.pages)])
        save_cache(root, LATER_MARKS, key, [])
    elif added:
        pages = {url: site.pages[url] for url in added if url in site.pages}
        save_cache(root, LATER_MARKS, key, [*later, columns(pages)])


def load_marks(root: str, key: bytes) -> dict[str, Marks]:
    return marks_in(part for name in (ALL_MARKS, LATER_MARKS) for part in load_cache(root, name, key, MarkColumns))


def columns(pages: Mapping[str, Page]) -> MarkColumns:
    digests = [page.record.digest for page in pages.values()]
    return MarkColumns(list(pages), digests, [page.title for page in pages.values()])


def marks_in(parts: Iterable[MarkColumns]) -> dict[str, Marks]:
    rows = (row for part in parts for row in zip(part.urls, part.digests, part.titles, strict=True))
    return {url: (digest, title) for url, digest, title in rows}


def departure(url: str, moved_to: str, site: Site, out: Path) -> Departure:
    if redirect := site.redirects.get(url):
        return Departure(url, redirect)
    if any(map(site.pages.__contains__, (url, f"/{file_of(url)}", url.removesuffix("index.html")))):  # all one file
        return Departure(url, is_published=True)
    if not site.options.maps_only and (out / file_of(url)).is_file():
        return Departure(url, is_unrecorded=True)
    # Another generator's redirects, and its pages that are left out, are known only by their files.
    for name in (file_of(url), f"{url[1:].rstrip('/')}.html", file_of(f"{url}/")) if site.options.maps_only else ():
        with suppress(Failure):
            data = read_bytes(str(out), name)
            from ..sources.html.metadata import Head
            from ..sources.html.parser import parse

            return Departure(url, Head(parse(data)).redirect, is_published=True)
    page = site.pages.get(moved_to)
    return Departure(url, moved_to=moved_to, file=page.record.path if page else "")
