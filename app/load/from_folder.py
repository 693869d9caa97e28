"""Reads a folder of built HTML: its pages, its sitemaps, and its rules for crawlers and for its host."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import replace

from ..disk.read import read_bytes
from ..disk.record import FolderRecord
from ..model.indexing import rules_in
from ..model.problems import Failure, Problem, error
from ..model.robots import Robots
from ..model.robots_part import text_of
from ..model.settings import Settings
from ..model.urls import encode
from ..sources.fetch.host_rules import HostRules, text_in
from ..sources.html.files import html_files
from ..sources.html.links import INDEXES, Files, base_of_canonicals, base_of_sitemap, is_on_the_web, spellings, stem_of
from ..sources.html.page import HtmlPage
from ..sources.html.scan import scan_html
from ..sources.html_site.choices import NO_CHOICES, load_choices
from ..sources.html_site.host_pages import find_host_pages, is_at_map
from ..sources.html_site.selection import Reason, front_pages, reached
from ..sources.robots import read_published_robots
from ..workers import Advance
from .folder_sitemaps import FolderSitemaps
from .old_addresses import free_in_folder, is_our_redirect, redirect_pages
from .reading import Reading, at_maps_address, matcher, with_base_url


class Occupants(Struct, frozen=True):
    """What stands where the maps go. Names are from the folder."""

    replaced: tuple[str, ...] = ()  # the generator's sitemaps, and maps of ours that the record does not hold
    protected: frozenset[str] = frozenset()  # the owner's pages, and other programs' sitemaps
    has_our_map: bool = False
    abandoned: tuple[str, ...] = ()  # the owner's pages that held the map before it moved


def read_folder(settings: Settings, record: FolderRecord, advance: Advance | None) -> tuple[Reading, Occupants]:
    """Raises Failure."""
    folder, links, problems = settings.origin.output, dict[str, str](), list[Problem]()
    if not os.path.isdir(folder):
        raise Failure(error("output", folder, "there is no such folder", "run the site's generator first"))
    found = scan_html(
        folder, html_files(folder, links=links), settings.origin.state, settings.timezone, settings.reads_text, advance
    )
    at_map = (file for file in found if is_at_map(file, settings.map.path))
    candidates = (file for file in at_map if not (record.is_of_maps(file) and record.is_as_written(file)))
    hosts = find_host_pages(candidates, lambda file: read_bytes(folder, file))
    map_pages = {file: page for file, page in found.items() if page.is_map and file not in hosts}
    ours = {file for file, page in found.items() if page.redirect and is_our_redirect(file, record)}
    pages = {file: page for file, page in found.items() if not (page.is_map or file in hosts or file in ours)}

    owners_robots, earlier_rules = read_published_robots(record)
    named_by_home = [link for file in INDEXES if file in pages for link in pages[file].sitemaps]
    sitemaps = FolderSitemaps(settings, record, Robots(text_of(owners_robots)), named_by_home)
    canonical = base_of_canonicals((file, page.canonical) for file, page in pages.items())
    in_sitemap = base_of_sitemap(filter(is_on_the_web, sitemaps.links()), Files(pages))
    if not (settings.base_url or canonical or in_sitemap):
        in_sitemap = base_of_sitemap(sitemaps.our_links(), Files(pages))
    settings = free_in_folder(with_base_url(settings, canonical, in_sitemap, problems), record, problems)
    owners_pages, pages = frozenset(pages), pages | redirect_pages(settings)
    bases = settings.base_url, canonical, in_sitemap
    same = same_pages(pages, links, bases)
    files = Files(pages, bases, same)
    if (in_the_way := files.at(settings.map.path[1:])) and in_the_way.endswith(INDEXES):
        raise at_maps_address(settings, in_the_way)
    sorted_sitemaps = sitemaps.sort(files)

    rules = HostRules(partial(text_in, folder), f"{settings.base_url}/")
    is_excluded = matcher(settings, settings.exclude)
    pages = {file: with_headers(page, rules.robots_tag(file)) for file, page in pages.items()}
    hidden = dict.fromkeys(same, Reason.SAME) | hidden_by_host(pages, links, rules)
    hidden |= {file: Reason.EXCLUDED for file, real in links.items() if is_excluded(real)}

    def public_address(link: str) -> str:
        if (path := files.path(link)) is None:
            return link if is_on_the_web(link) else ""
        is_public = os.path.isfile(f"{folder}/{path}") and not rules.is_closed(path) and not is_excluded(path)
        return encode(f"/{path}") if is_public else ""

    has_our_map = bool(map_pages) or any(found[file].is_map for file in hosts)
    reading = Reading(
        settings=settings,
        pages=pages,
        files=files,
        hosts=hosts,
        sitemap=sorted_sitemaps.own,
        remembered=load_choices(settings.origin) if has_our_map or sitemaps.ours else NO_CHOICES,
        hidden=hidden,
        starts=built_by_us(map_pages.values(), files, record),
        owners_robots=sorted_sitemaps.named_in(owners_robots, files, settings),
        earlier_rules=earlier_rules,
        saved_at=lambda file: os.stat(f"{folder}/{file}").st_mtime,
        public_address=public_address,
        problems=problems,
    )
    in_map = [file for file in map_pages if f"/{file}".startswith(settings.map.path) and file not in links]
    unrecorded = [name for name in (*sitemaps.ours, *in_map) if not record.is_of_maps(name)]
    protected = owners_pages.union(sorted_sitemaps.others)
    old_hosts = (file for file in map_pages if record.is_of_maps(f"{stem_of(file)}/in-theme.css"))
    abandoned = tuple(file for file in old_hosts if not (record.is_of_maps(file) or file in links or file in in_map))
    return reading, Occupants((*sorted_sitemaps.own.files, *unrecorded), protected, has_our_map, abandoned)


def with_headers(page: HtmlPage, robots_tag: str) -> HtmlPage:
    rules = rules_in(robots_tag) if robots_tag else ()
    if not rules:
        return page
    return replace(page, noindex=page.noindex or "noindex" in rules, nofollow=page.nofollow or "nofollow" in rules)


def hidden_by_host(pages: Iterable[str], links: Mapping[str, str], rules: HostRules) -> dict[str, Reason]:
    hidden = {}
    for file in pages:
        if rules.is_closed(file) or (file in links and rules.is_closed(links[file])):
            hidden[file] = Reason.CLOSED
        elif ruling := rules.redirects.first(quote(rules.base_path + spellings(file)[0]), has_file=True):
            rule, target = ruling
            if rule.status != 200 or unquote(target).removeprefix(rules.base_path) not in spellings(file):
                hidden[file] = Reason.REDIRECT if rule.status < 400 else Reason.CLOSED
    return hidden


def same_pages(pages: Mapping[str, HtmlPage], links: Mapping[str, str], bases: Iterable[str]) -> dict[str, str]:
    """Each other name of a file that has symbolic links, with the one that is listed.

    That is one that visitors reach, and of those a folder's index, or else the file's own.
    """
    names: dict[str, list[str]] = {}
    for file, real in links.items():
        if real in pages and not pages[real].canonical:  # which would say which of them counts
            names.setdefault(real, [real]).append(file)
    if not names:
        return {}
    files = Files(pages, bases)
    linked, _ = reached(pages, files, front_pages(pages, files), ())
    ranked = (
        sorted(own, key=lambda file: (file not in linked, file.rpartition("/")[2] not in INDEXES))
        for own in names.values()
    )
    return {file: first for first, *others in ranked for file in others}


def built_by_us(map_pages: Iterable[HtmlPage], files: Files, record: FolderRecord) -> set[str]:
    """The pages that `build` wrote and put on its map, which is the only way to those of a long section."""
    linked = {files[link] for page in map_pages for link in page.links} if record.marks else ()
    return {file for file in linked if file and record.is_of_pages(file)}
