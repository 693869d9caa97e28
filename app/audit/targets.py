"""Finds and reads the sitemaps of each kind of target: a site, a sitemap's URL, a built folder or a local file."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import accumulate
from pathlib import Path

from ..model.protocol import MAX_ROBOTS_BYTES
from ..model.urls import encode
from ..model.wording import counted, printable
from ..sources.html.files import html_files
from ..workers import Advance
from .crawl import Crawl
from .document import is_html, read_document
from .findings import Findings, Log
from .robots import read_robots
from .server import Server
from .sources import CHUNK, Folder, Unreadable, likeliest_base, opened
from .urls import folder, normal, origin

USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt")
VOTERS = 200
# Stands in for the address of local files that name no absolute URL at all.
NOWHERE = "https://example.invalid/"


@contextmanager
def crawled(target: str, base: str | None, findings: Findings, advance: Advance) -> Iterator[Crawl]:
    """The target with its sitemaps read. `base` is the public address of a folder or of a staging copy."""
    if url := normal(target):
        with closing(Server(origin(url), origin(base or url))) as server:
            crawl = Crawl(server, findings, advance)
            _read_url(server.public + url.removeprefix(server.asked), base, crawl)
            yield crawl
    elif os.path.isdir(target):
        yield _read_folder(Path(target), base, findings, advance)
    else:
        yield _read_file(Path(target), base, findings, advance)


def _read_url(url: str, base: str | None, crawl: Crawl) -> None:
    if not crawl.read_robots(url):
        return
    crawl.has_pages = True
    if site := _site_at(url, crawl):
        _visit_site(base if base and site == origin(url) + "/" else site, crawl)
    else:
        crawl.base = folder(url)
        _visit_sitemap(url, crawl)


def _read_folder(root: Path, base: str | None, findings: Findings, advance: Advance) -> Crawl:
    base = base or likeliest_base(root, _urls_named_in(root)) or NOWHERE
    source = Folder(root, base)
    crawl = Crawl(source, findings, advance)
    if base != NOWHERE:
        crawl.findings.notes.append(f"The folder was read as {base}.")
    if base == origin(base) + "/":
        crawl.read_robots(base)
    else:
        crawl.findings.notes.append(f"Only {origin(base)}/robots.txt counts, and it lies outside this folder.")
    _visit_site(base, crawl)
    crawl.has_pages = _has_pages(source, crawl)
    return crawl


def _read_file(path: Path, base: str | None, findings: Findings, advance: Advance) -> Crawl:
    crawl = Crawl(Folder(path.parent, base or NOWHERE), findings, advance)
    log = Log(crawl.findings, printable(str(path)))
    try:
        with opened(path) as file:
            document = crawl.read(file, base, log)
    except Unreadable as failure:
        log.error("unreachable", 0, str(failure))
        return crawl
    if document.is_index and document.entries:
        base = base or likeliest_base(path.parent, (entry.url for entry in document.entries[:VOTERS])) or NOWHERE
        crawl.source = source = Folder(path.parent, base)
        beside = [entry for entry in document.entries if source.find(entry.url)]
        if absent := len(document.entries) - len(beside):
            crawl.complete = False
            message = f"this index lists {counted(absent, 'sitemap')} not found beside it, and so not checked"
            log.warning("not-fetched", 0, message, "audit the index's URL to have them fetched")
        crawl.visit_children(base + path.name, beside)
    crawl.findings.notes.append("robots.txt and pages are checked for a site's address or a built folder.")
    return crawl


def _is_named_like_sitemap(url: str) -> bool:
    return url.partition("?")[0].lower().endswith((".xml", ".gz", ".txt")) and not url.endswith("/robots.txt")


def _site_at(url: str, crawl: Crawl) -> str | None:
    """The site's address, with its last slash, or None if the URL is that of a sitemap."""
    if _is_named_like_sitemap(url) or url in crawl.robots.sitemaps:
        return None
    if url.endswith(("/", "/robots.txt", ".html")):
        return folder(url)
    with suppress(Unreadable), crawl.follow(url, CHUNK) as (final, reply):
        if reply.status == 200 and not final.endswith("/") and not is_html(reply.body.read()):
            return None
    return folder(url) if "?" in url else url + "/"


def _visit_sitemap(url: str, crawl: Crawl) -> None:
    crawl.visit(url)
    if url in crawl.robots.sitemaps:
        crawl.findings.checked.add("robots")
    elif crawl.robots.sitemaps:
        crawl.findings.notes.append("robots.txt names other sitemaps, which may list this one: audit the site to see.")
    elif crawl.sitemaps and crawl.knows_robots:
        _ask_for_sitemap_line(url, folder(url), crawl)


def _visit_site(base: str, crawl: Crawl) -> None:
    """Reads the sitemaps that robots.txt names for the site at `base`, or else one at a usual address."""
    crawl.base, crawl.is_site = base, True
    root = origin(base) + "/"
    log = crawl.log(root + "robots.txt")
    named = []
    for url, line in crawl.robots.sitemaps.items():
        if crawl.source.holds(url):
            named.append(url)
        else:
            crawl.names_other_hosts = True
            hint = "audit it at that address; if this is a copy of that site, pass its address as --base-url"
            log.warning(
                "not-fetched", line, f"the sitemap {url} is on another host or scheme, and was not fetched", hint
            )
    urls = [url for url in named if url.startswith(base)]
    if not urls:
        usual = next((base + name for name in USUAL_NAMES if crawl.exists(base + name)), None)
        # Failing that, a sitemap higher up may cover the sub-folder.
        urls = [usual] if usual else _named_in_folder(base, crawl) or [u for u in named if base.startswith(folder(u))]
    for url in urls:
        crawl.visit(url)
    if not urls:
        message = f"no sitemap was found through robots.txt, nor at {', '.join(USUAL_NAMES)}"
        crawl.log(base).error("no-sitemap", 0, message, "if there is one elsewhere, audit it by its own address")
    elif urls[0] in named:
        crawl.findings.checked.add("robots")
    elif crawl.knows_robots and not (base == root and crawl.robots.sitemaps):
        _ask_for_sitemap_line(urls[0], base, crawl)


def _named_in_folder(base: str, crawl: Crawl) -> list[str]:
    """The sitemaps in a site's own robots.txt, which in a sub-folder is a pointer and no more."""
    with suppress(Unreadable), crawl.follow(base + "robots.txt", MAX_ROBOTS_BYTES) as (_, reply):
        if reply.status == 200:
            return [url for url in read_robots(reply.body, Log(Findings(), "")).sitemaps if url.startswith(base)]
    return []


def _ask_for_sitemap_line(sitemap: str, base: str, crawl: Crawl) -> None:
    root = origin(base) + "/"
    log = crawl.log(root + "robots.txt")
    if base == root:
        log.error("sitemap-line", 0, "there is no Sitemap: line for crawlers to follow", f"add Sitemap: {sitemap}")
    else:
        # The owner of a sub-folder may have no say over the host's root.
        message = "robots.txt counts only at the host's root, and there it does not name this site's sitemap"
        log.warning("sitemap-line", 0, message, f"add Sitemap: {sitemap} there, or submit it in the search consoles")


def _urls_named_in(root: Path) -> list[str]:
    """Some URLs from a folder's sitemap and robots.txt, by which to work out its address."""
    unheard, source = Log(Findings(), ""), Folder(root, NOWHERE)
    urls: list[str] = []
    with suppress(Unreadable), source.open(NOWHERE + "robots.txt", MAX_ROBOTS_BYTES) as reply:
        urls += list(read_robots(reply.body, unheard).sitemaps)[:VOTERS]
    if name := next(filter(None, (source.find(NOWHERE + usual) for usual in USUAL_NAMES)), None):
        with suppress(Unreadable), opened(root / name) as file:
            urls += [entry.url for entry in read_document(file, unheard).entries[:VOTERS]]
    return urls


def _has_pages(source: Folder, crawl: Crawl) -> bool:
    """Whether the listed pages are worth looking for. If none is there, says so once."""
    urls = [url for url in crawl.pages if source.holds(url)]
    maps = 0
    for url in urls:
        if source.find(url):
            if not _is_map_page(url, source):
                return True
            maps += 1
    if maps == len(urls):
        return True
    log = crawl.log(source.base)
    missing = counted(len(urls) - maps, "listed page")
    if maps and all(_is_map_page(source.base + encode(file), source) for file in html_files(str(source.root))):
        message = f"the folder holds the maps but none of the {missing}, so pages were not checked"
        log.warning("no-pages", 0, message, "after --maps-only, audit the folder into which the pages are built too")
    else:
        message = f"the folder holds none of the {missing}"
        log.error("no-pages", 0, message, f"build the pages into it; if it is not {source.base}, pass --base-url")
    return False


def _is_map_page(url: str, source: Folder) -> bool:
    """The map's path is a setting, so its folder is known by the stylesheet that lies in it."""
    steps = folder(url).removeprefix(source.base).split("/")[:-1]
    return any(source.find(f"{source.base}{above}twinmap.css") for above in accumulate(f"{step}/" for step in steps))
