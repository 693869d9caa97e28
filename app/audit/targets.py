"""Finds and reads the sitemaps of each kind of target: a site, a sitemap's URL, a built folder or a local file."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import accumulate
from pathlib import Path

from ..model.addresses import folder, normal, origin, site_at
from ..model.protocol import MAX_ROBOTS_BYTES
from ..model.urls import encode
from ..model.wording import counted, printable
from ..sources.crawl.answers import Asker, Scope
from ..sources.fetch.folder import Folder, likeliest_base
from ..sources.fetch.source import CHUNK, Unreadable, followed, opened
from ..sources.html.files import html_files
from ..sources.html.links import is_on_the_web
from ..sources.html.parser import is_html
from ..sources.sitemaps.existing import read_sitemap
from ..sources.sitemaps.places import USUAL_NAMES
from ..workers import Advance
from .findings import Findings, Log
from .sitemaps.robots import check_robots
from .sitemaps.visit import Visit

VOTERS = 200
# Stands in for the address of local files that name no absolute URL at all.
NOWHERE = "https://example.invalid/"


@contextmanager
def visited(target: str, base: str | None, findings: Findings, advance: Advance) -> Iterator[Visit]:
    """The target with its sitemaps read. `base` is the public address of a folder or of a staging copy."""
    if url := normal(target):
        from ..sources.fetch.server import Server  # a folder needs no urllib3, which takes 30 ms to load

        with closing(Server(origin(url), origin(base or url))) as server:
            visit = Visit(server, findings, advance)
            _read_url(server.public + url.removeprefix(server.asked), base, visit)
            yield visit
    elif os.path.isdir(target):
        yield _read_folder(Path(target), base, findings, advance)
    else:
        yield _read_file(Path(target), base, findings, advance)


def _read_url(url: str, base: str | None, visit: Visit) -> None:
    if not visit.read_robots(url):
        return
    visit.has_pages = True
    if site := _site_at(url, visit):
        _visit_site(base if base and site == origin(url) + "/" else site, visit)
    else:
        visit.base = folder(url)
        _visit_sitemap(url, visit)


def _read_folder(root: Path, base: str | None, findings: Findings, advance: Advance) -> Visit:
    base = base or likeliest_base(root, _urls_named_in(root)) or NOWHERE
    source = Folder(root, base)
    visit = Visit(source, findings, advance)
    if base != NOWHERE:
        visit.findings.notes.append(f"The folder was read as {base}.")
    else:
        visit.findings.notes.append("The folder's address is not known: --base-url has full links checked too.")
    if base == origin(base) + "/":
        visit.read_robots(base)
    else:
        visit.findings.notes.append(f"Only {origin(base)}/robots.txt counts, and it lies outside this folder.")
    _visit_site(base, visit)
    visit.has_pages = _has_pages(source, visit)
    return visit


def _read_file(path: Path, base: str | None, findings: Findings, advance: Advance) -> Visit:
    visit = Visit(Folder(path.parent, base or NOWHERE), findings, advance)
    log = Log(visit.findings, printable(str(path)))
    try:
        with opened(path) as file:
            document, entries = visit.read(file, base, log)
    except Unreadable as failure:
        log.error("unreachable", 0, str(failure))
        return visit
    if document.is_index and entries:
        base = base or likeliest_base(path.parent, (entry.url for entry in entries[:VOTERS])) or NOWHERE
        visit.source = source = Folder(path.parent, base)
        beside = [entry for entry in entries if source.find(entry.url)]
        if absent := len(entries) - len(beside):
            visit.complete = False
            message = f"this index lists {counted(absent, 'sitemap')} not found beside it, and so not checked"
            log.warning("not-fetched", 0, message, "audit the index's URL to have them fetched")
        visit.check_children(base + path.name, beside)
    visit.findings.notes.append("robots.txt and pages are checked for a site's address or a built folder.")
    return visit


def _is_named_like_sitemap(url: str) -> bool:
    return url.partition("?")[0].lower().endswith((".xml", ".gz", ".txt")) and not url.endswith("/robots.txt")


def _site_at(url: str, visit: Visit) -> str | None:
    """The site's address, with its last slash, or None if the URL is that of a sitemap."""
    if _is_named_like_sitemap(url) or url in visit.named:
        return None
    if url.endswith("/robots.txt"):
        return folder(url)
    if "?" not in url and site_at(url) == folder(url):
        return folder(url)
    with suppress(Unreadable), followed(visit.source, url, CHUNK) as (final, reply):
        if reply.status == 200 and not final.endswith("/") and not is_html(reply.body.read()):
            return None
    return site_at(url)


def _visit_sitemap(url: str, visit: Visit) -> None:
    visit.check_sitemap(url)
    if url in visit.named:
        visit.findings.checked.add("robots")
    elif visit.named:
        visit.findings.notes.append("robots.txt names other sitemaps, which may list this one: audit the site to see.")
    elif visit.sitemaps and visit.knows_robots:
        _ask_for_sitemap_line(url, folder(url), visit)


def _visit_site(base: str, visit: Visit) -> None:
    """Reads the sitemaps that robots.txt names for the site at `base`, or else one at a usual address."""
    visit.base, visit.is_site = base, True
    root = origin(base) + "/"
    log = visit.log(root + "robots.txt")
    named = []
    for url, line in visit.named.items():
        if visit.source.holds(url):
            named.append(url)
        else:
            visit.names_other_hosts = True
            hint = "audit it at that address; if this is a copy of that site, pass its address as --base-url"
            log.warning(
                "not-fetched", line, f"the sitemap {url} is on another host or scheme, and was not fetched", hint
            )
    urls = [url for url in named if url.startswith(base)]
    if not urls:
        usual = next((base + name for name in USUAL_NAMES if _may_be_sitemap(base + name, visit)), None)
        # Failing that, a sitemap higher up may cover the sub-folder.
        urls = [usual] if usual else _named_in_folder(base, visit) or _named_by_home(base, visit)
        urls = urls or [url for url in named if base.startswith(folder(url))]
    for url in urls:
        visit.check_sitemap(url)
    if not urls:
        message = f"no sitemap was found through robots.txt, nor at {', '.join(USUAL_NAMES)}"
        visit.log(base).error("no-sitemap", 0, message, "if there is one elsewhere, audit it by its own address")
    elif urls[0] in named:
        visit.findings.checked.add("robots")
    elif visit.knows_robots and not (base == root and visit.named):
        _ask_for_sitemap_line(urls[0], base, visit)


def _may_be_sitemap(url: str, visit: Visit) -> bool:
    """Some sites answer every address with a page."""
    with suppress(Unreadable), followed(visit.source, url, CHUNK) as (_, reply):
        return reply.status == 200 and not is_html(reply.body.read(1024))
    return False


def _named_in_folder(base: str, visit: Visit) -> list[str]:
    """The sitemaps in a site's own robots.txt, which in a sub-folder is a pointer and no more."""
    with suppress(Unreadable), followed(visit.source, base + "robots.txt", MAX_ROBOTS_BYTES) as (_, reply):
        if reply.status == 200:
            return [url for url in check_robots(reply.body, Log(Findings(), ""))[1] if url.startswith(base)]
    return []


def _named_by_home(base: str, visit: Visit) -> list[str]:
    home = Asker(visit.source, Scope(base), is_brief=True).ask(base) if visit.robots.allows(base) else None
    return [url for url in home.page.sitemaps if url.startswith(base)] if home else []


def _ask_for_sitemap_line(sitemap: str, base: str, visit: Visit) -> None:
    root = origin(base) + "/"
    log = visit.log(root + "robots.txt")
    if base == root:
        log.error("sitemap-line", 0, "there is no Sitemap: line for crawlers to follow", f"add Sitemap: {sitemap}")
    else:
        # The owner of a sub-folder may have no say over the host's root.
        message = "robots.txt counts only at the host's root, and there it does not name this site's sitemap"
        log.warning("sitemap-line", 0, message, f"add Sitemap: {sitemap} there, or submit it in the search consoles")


def _urls_named_in(root: Path) -> list[str]:
    """Some URLs from a folder's sitemap, robots.txt or home page, by which to work out its address."""
    unheard, source = Log(Findings(), ""), Folder(root, NOWHERE)
    urls: list[str] = []
    with suppress(Unreadable), source.open(NOWHERE + "robots.txt", MAX_ROBOTS_BYTES) as reply:
        urls += list(check_robots(reply.body, unheard)[1])[:VOTERS]
    if sitemap := next(filter(None, (read_sitemap(source, NOWHERE + name) for name in USUAL_NAMES)), None):
        urls += [url for url in (*sitemap.children, *sitemap.lastmods)[:VOTERS] if is_on_the_web(url)]
    if not urls and (home := Asker(source, Scope(NOWHERE), is_brief=True).ask(NOWHERE)) and home.canonical:
        urls.append(home.canonical)
    return urls


def _has_pages(source: Folder, visit: Visit) -> bool:
    """Whether the listed pages are worth looking for. If none is there, says so once."""
    urls = [url for url in visit.pages if source.holds(url)]
    maps = 0
    for url in urls:
        if source.find(url):
            if not _is_map_page(url, source):
                return True
            maps += 1
    if maps == len(urls):
        return True
    log = visit.log(source.base)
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
