"""Finds the links, anchors and files that lead nowhere, each with all the pages that hold it."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter

from msgspec import Struct

from ..model.addresses import folder, is_hosts_own, names_a_file, origin
from ..model.problems import closest
from ..model.wording import counted
from ..sources.crawl.answers import Answer
from ..sources.fetch.folder import Folder
from ..sources.html.needs import has_anchor
from .findings import BrokenTarget
from .inspector import Inspector, hops
from .targets import NOWHERE

FEWEST_ALIKE = 3  # addresses, before they are taken for one fault of the theme
MOST_SUGGESTIONS = 1000
# Where an answer holds its addresses of each kind.
LINKS, FRAGMENTS, FILES, ON_A_DISK = "links", "page.needs.fragments", "page.needs.files", "page.needs.on_a_disk"


class Fault(Struct, frozen=True):
    kind: str
    what: str  # to follow "which"
    hint: str


def check_targets(reader: Inspector, pages: list[Answer]) -> None:
    """The pages come in the order in which they are to be named. Their links' targets have been read."""

    def report(part: str, faults: Iterable[tuple[str, Fault]]) -> None:
        found = dict(faults)
        holders = _holders(set(found), pages, part)
        for urls in _alike(found, holders):
            reader.visit.findings.keep(_problem(found[urls[0]], urls, [page for url in urls for page in holders[url]]))

    def all_of(part: str) -> set[str]:
        return set[str]().union(*map(attrgetter(part), pages))

    report(LINKS, _link_faults(reader, all_of(LINKS)))
    report(FRAGMENTS, _anchor_faults(reader, all_of(FRAGMENTS)))
    files = sorted(all_of(FILES))
    reader.read_through_redirects(map(reader.as_asked, files), "Checking files")
    report(FILES, _file_faults(reader, files))
    if reader.is_served and (unchecked := sum(_was_not_checked(url, reader) for url in all_of(LINKS).union(files))):
        why = "robots.txt closes them, they have a query, or the server turned the audit away"
        reader.visit.findings.notes.append(f"{counted(unchecked, 'URL')} of links and files went unchecked: {why}.")
    unshared = Fault("missing-file", "is on its author's disk", "publish the file, and give its address on the site")
    report(ON_A_DISK, ((path, unshared) for path in all_of(ON_A_DISK)))


def _was_not_checked(url: str, reader: Inspector) -> bool:
    if not (route := reader.route(url)):
        return url.startswith(reader.visit.base) and not is_hosts_own(url)
    return route[-1].status >= 400 and not reader.dead_end(route)


def _link_faults(reader: Inspector, links: Iterable[str]) -> Iterator[tuple[str, Fault]]:
    for url in links:
        route = reader.route(url)
        if not route or route[0].is_page:
            if doubt := _doubt_about(url, route, reader):
                yield url, Fault("dead-link", *doubt)
        elif fault := reader.dead_end(route):
            yield url, Fault("dead-link", fault, "correct the link, or redirect that address")
        elif hops(route) > 1:
            hint = f"link to {route[-1].redirect or route[-1].url}, and redirect each old address straight there"
            yield url, Fault("redirect-chain", f"redirects {hops(route)} times", hint)


def _doubt_about(url: str, route: list[Answer], reader: Inspector) -> tuple[str, str] | None:
    """What is wrong with an address that only some hosts answer, and the remedy."""
    source = reader.source
    if not isinstance(source, Folder):
        return None
    if route and reader.needs_lenient_host(route[0]):
        return f"is {route[0].name} only on some hosts", "leave out the last slash"
    path = url.removeprefix(origin(url))[1:]
    if not route and path and not source.holds(url) and source.find(source.base + path):
        return f"lies outside {source.base}, though the folder has such a file", "start it with the site's own path"
    return None


def _anchor_faults(reader: Inspector, links: Iterable[str]) -> Iterator[tuple[str, Fault]]:
    """A browser carries a fragment through redirects, unless one names its own."""

    @cache
    def anchors_at(url: str) -> set[str] | None:
        """None where they are not known. A link to no page is a dead link, and no more."""
        route = reader.route(url)
        if not route or reader.dead_end(route) or route[0].url != reader.as_asked(url):
            return None
        if any(answer.names_anchor for answer in route):
            return None
        last = route[-1]
        return set(last.page.needs.anchors.split("\0")) if last.is_page and last.is_html and not last.is_cut else None

    found = 0
    for link in links:
        url, _, fragment = link.partition("#")
        if (anchors := anchors_at(url)) is not None and not has_anchor(anchors, fragment):
            found += 1
            is_worded = found <= MOST_SUGGESTIONS and not fragment[-1].isdigit()  # #note-1 is no slip for #note-19
            meant = closest(fragment[:200], anchors, 0.8) if is_worded else None
            hint = f"did you mean #{meant}?" if meant else "correct the link, or give that id to an element there"
            yield link, Fault("dead-anchor", "names no anchor of that page", hint)


def _file_faults(reader: Inspector, files: Iterable[str]) -> Iterator[tuple[str, Fault]]:
    for url in files:
        if not (route := reader.route(url)):
            yield from [(url, Fault("missing-file", *doubt))] if (doubt := _doubt_about(url, [], reader)) else []
        else:
            fault = reader.dead_end(route)
            if not fault and route[-1].is_html and names_a_file(url):
                fault = "answers with a page in place of the file"
            if fault:
                yield url, Fault("missing-file", fault, "publish the file, or correct its address")


def _holders(urls: set[str], pages: list[Answer], part: str) -> dict[str, list[Answer]]:
    found: dict[str, list[Answer]] = {url: [] for url in sorted(urls)}
    held_by = attrgetter(part)
    for page in pages if urls else ():
        for url in urls.intersection(held_by(page)):
            found[url].append(page)
    return found


def _alike(faults: dict[str, Fault], holders: dict[str, list[Answer]]) -> Iterator[list[str]]:
    """A theme's "#main", "img/logo.png" or "app.js?time=1" is another address on each page, and yet one fault."""
    groups: dict[tuple[str, str], list[str]] = {}
    for url, pages in holders.items():
        kind = faults[url].kind
        address = url.partition("?")[0] if kind == "missing-file" else url
        groups.setdefault((kind, _as_written(address, pages)), []).append(url)
    for urls in groups.values():
        yield from [urls] if len(urls) >= FEWEST_ALIKE else ([url] for url in urls)


def _as_written(url: str, pages: list[Answer]) -> str:
    """The fragment, or else the relative link, if it is the same from all these pages."""
    if "#" in url:
        return url[url.index("#") :]
    links = (posixpath.relpath(f"/{url}", f"/{start}") for start in {folder(page.url) for page in pages})
    first = next(links)
    return first if all(link == first for link in links) else url


def _problem(fault: Fault, urls: list[str], holders: list[Answer]) -> BrokenTarget:
    pages = tuple(dict.fromkeys(page.name for page in holders))
    urls = [url.replace(NOWHERE, "/") for url in urls]
    one, many = ("needs", "need") if fault.kind == "missing-file" else ("links to", "link to")
    subject = f"this page and {len(pages) - 1:,} more {many}" if pages[1:] else f"this page {one}"
    message = f"{subject} {urls[0]}, which {fault.what.replace(NOWHERE, '/')}"
    if urls[1:]:
        message += f"; the same goes for {counted(len(urls) - 1, 'other URL')} written alike"
    return BrokenTarget("warning", fault.kind, pages[0], 0, message, fault.hint, tuple(urls), pages)
