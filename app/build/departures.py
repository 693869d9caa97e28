"""Finds the addresses that have left the sitemap since the last build into the same folder.

What each sitemap file listed is kept in the site's state folder, since a generator may empty the output. A file's
list is read and written only when its addresses change, so most builds look at one small index.
"""

import os
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from ..disk.read import read_bytes
from ..disk.stamps import stamp_of
from ..disk.state import FOLDER, fingerprint, load_cache, save_cache
from ..model.moves import Marks, find_moves
from ..model.problems import Failure
from ..model.site import Site
from ..model.urls import file_of
from ..outputs import Outputs

INDEX = "listed"
HREF = attrgetter("href")

Index = dict[str, tuple[int, int]]  # a sitemap's address -> the published file's stamp, and a hash of its hrefs


class Listing(Struct, frozen=True, array_like=True):
    """The pages of one sitemap file, in columns, which are the quickest to write."""

    hrefs: list[str]
    digests: list[int]
    titles: list[str]


class Departure(Struct, frozen=True):
    url: str
    redirect: str = ""  # where it now leads
    is_published: bool = False  # the page is still there
    moved_to: str = ""  # the new address of the same text or title
    file: str = ""  # the source of the page at that address


def departures(outputs: Outputs, out: Path) -> list[Departure]:
    """For a build that has just been published. Remembers its addresses for the next."""
    site, files = outputs.site, outputs.sitemaps.files
    root, key = site.settings.origin.state, os.fsencode(out)
    before: Index = next(load_cache(root, INDEX, key, Index), {})
    after: Index = {}
    old, changed = list[Listing](), dict[str, Listing]()
    for name, entries in files.items():
        stamp = stamp_of(os.stat(out / file_of(name)))
        if name in before and before[name][0] == stamp:
            after[name] = before[name]
            continue
        hrefs = list(map(HREF, entries))
        after[name] = stamp, fingerprint(hrefs)
        if name not in before or before[name][1] != after[name][1]:
            changed[name] = listing_of(site, hrefs)
    for name, (_, digest) in before.items():
        if name in changed or name not in after:
            old += load_cache(root, cache_name(name), (key, digest), Listing)
    for name, listing in changed.items():
        save_cache(root, cache_name(name), (key, after[name][1]), [listing])
    if after != before:
        save_cache(root, INDEX, key, [after])
    for name in before.keys() - after.keys():
        with suppress(OSError):
            Path(root, FOLDER, f"{cache_name(name)}.cache").unlink()
    return compare(old, list(changed.values()), site, out) if old else []


def cache_name(sitemap: str) -> str:
    return f"{INDEX}-{sitemap[1:]}"


def listing_of(site: Site, hrefs: list[str]) -> Listing:
    """A map's own address has no page."""
    find = site.pages.get
    pages = [find(href) or find(unquote(href)) for href in hrefs]
    return Listing(
        hrefs, [page.record.digest if page else 0 for page in pages], [page.title if page else "" for page in pages]
    )


def compare(old: list[Listing], new: list[Listing], site: Site, out: Path) -> list[Departure]:
    """An address that passes from one sitemap file to another changes both, so the unchanged ones need no look."""
    gone = set[str]().union(*(listing.hrefs for listing in old)).difference(*(listing.hrefs for listing in new))
    if not gone:
        return []
    before, after = marks_in(old), marks_in(new)
    moves = find_moves(before, after, sorted(gone), after.keys() - before.keys())
    return [departure(unquote(href), unquote(moves.get(href, "")), site, out) for href in sorted(gone)]


def marks_in(listings: list[Listing]) -> dict[str, Marks]:
    rows = (row for each in listings for row in zip(each.hrefs, each.digests, each.titles, strict=True))
    return {href: (digest, title) for href, digest, title in rows}


def departure(url: str, moved_to: str, site: Site, out: Path) -> Departure:
    if redirect := site.redirects.get(url):
        return Departure(url, redirect)
    if url in site.pages:
        return Departure(url, is_published=True)
    # Another generator's redirects, and its pages that are left out, are known only by their files.
    for name in (file_of(url), f"{url[1:].rstrip('/')}.html", file_of(f"{url}/")) if site.options.maps_only else ():
        with suppress(Failure):
            data = read_bytes(str(out), name)
            from ..sources.html.metadata import Head
            from ..sources.html.page import parse

            return Departure(url, Head(parse(data)).redirect, is_published=True)
    page = site.pages.get(moved_to)
    return Departure(url, moved_to=moved_to, file=page.record.path if page else "")
