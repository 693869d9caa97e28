"""Reads a folder of built HTML, and hands its pages to the tree."""

import os
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..disk.paths import relative
from ..disk.record import is_ours, load_record
from ..lastmod.built import BuiltPage, find_built_changes, own_dates
from ..model.content import Content, DateSource, Listing
from ..model.problems import Failure, Problem, error, warning
from ..model.protocol import MAX_URLS
from ..model.settings import Settings
from ..model.site import HostPage, Options, Site
from ..sources.exclusions import pattern_matcher
from ..sources.html.host_pages import find_host_pages, swaps_pages_by_script
from ..sources.html.languages import page_languages
from ..sources.html.links import INDEXES, Files, base_of_canonicals, base_of_sitemap, spellings
from ..sources.html.old_sitemap import FORMAT, MAIN, Choices, OldSitemap, load_choices, read_old_sitemap
from ..sources.html.page import HtmlPage
from ..sources.html.records import Known, make_records
from ..sources.html.scan import scan_html
from ..sources.html.selection import Reason, address_of, built_by_us, choices_of, front_pages, reached, select
from ..sources.robots import read_foreign_rules, read_rules
from ..tree.assemble import assemble
from ..workers import Advance
from .originals import find_originals
from .settings import missing_base_url
from .validation import Invalid, tidy_base_url

LOCAL_HOST = re.compile(r"//(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)").search


class BuiltSite(Struct, frozen=True):
    site: Site
    files: Files
    addresses: Mapping[str, str]  # of each listed file
    left_out: Mapping[str, Reason]
    sources: Mapping[str, str]  # the source file of each page that has one
    dates: Mapping[str, tuple[str, DateSource]]
    old_sitemap: OldSitemap
    choices: Choices

    def shown(self, file: str) -> str:
        return shown(self.site.settings, file)


def shown(settings: Settings, file: str) -> str:
    """A built file's path from the site's folder, for messages."""
    folder = relative(settings.origin.output, settings.origin.root)
    return file if folder == "." else f"{folder}/{file}"


def load_built(settings: Settings, advance: Advance | None = None, now: float | None = None) -> BuiltSite:
    """Reads `settings.origin.output`. Raises Failure."""
    folder, origin = settings.origin.output, settings.origin
    if not os.path.isdir(folder):
        raise Failure(error("output", folder, "there is no such folder", "run the site's generator first"))
    record = load_record(Path(folder))
    pages = scan_html(folder, origin.state, settings.timezone, advance)
    host_files = find_host_pages(folder, pages, settings.map.path, lambda file: is_ours(Path(folder), file, record))
    host_languages = {file: pages[file].language for file in host_files}
    map_pages = [page for page in pages.values() if page.is_map]
    pages = {file: page for file, page in pages.items() if not page.is_map and file not in host_files}
    now = time.time() if now is None else now

    ours = [name for name in os.listdir(folder) if name.startswith("sitemap") and is_ours(Path(folder), name, record)]
    files = Files(pages)
    old = read_old_sitemap(folder, files, ours, settings.sitemap.extra)
    problems: list[Problem] = []
    settings, files = with_base_url(settings, pages, files, old, problems)
    if (at_map := files.at(settings.map.path[1:])) and at_map.endswith(INDEXES):
        hint = 'put a paragraph of only [twinmap] in it, or move the map with path = "/site-map/" under [map]'
        raise Failure(error("clash", shown(settings, at_map), "this page is at the map's address", hint))

    originals = find_originals(settings, {file: page.heading or page.title for file, page in pages.items()}, files, now)
    is_included, is_excluded = matcher(settings, settings.include), matcher(settings, settings.exclude)
    hidden = originals.hidden | dict.fromkeys(filter(is_excluded, pages), Reason.EXCLUDED)
    fronts = front_pages(pages, files)
    starts = [*fronts, *built_by_us(map_pages, pages, files, record)]
    linked = reached(pages, files, starts) | originals.published.keys()
    if old.files:
        public = pages.keys() - select(pages, files, linked, Choices(FORMAT), is_included, hidden).keys()
        home_time = max((os.stat(f"{folder}/{file}").st_mtime for file in public), default=0)
        choices = choices_of(old, files, public, home_time)
    else:
        choices = load_choices(folder) if MAIN in ours else Choices(FORMAT)
    left_out = select(pages, files, linked, choices, is_included, hidden)
    problems += (
        warning("unreadable", shown(settings, file), f"{pages[file].fault}, so it is left out", reason.remedy)
        for file, reason in left_out.items()
        if reason is Reason.UNREADABLE
    )
    listed = {file: page for file, page in pages.items() if file not in left_out}
    if not listed:
        raise Failure(*problems, nothing_listed(settings, left_out))

    addresses = {file: address_of(page, files, choices) for file, page in listed.items()}
    changes = find_built_changes(
        origin, {file: BuiltPage(page.digest, originals.records.get(file)) for file, page in listed.items()}
    )
    modified = own_dates({file: (page.modified, page.published) for file, page in listed.items()})
    languages = page_languages(listed, files, settings)
    prefix = shown(settings, "")
    known = {
        file: Known(
            prefix + file,
            addresses[file],
            languages[file],
            modified.get(file, ""),
            originals.records.get(file),
            originals.published.get(file),
            originals.outlines.get(file, ()),
            originals.sections.get(file, ""),
        )
        for file in listed
    }
    records, settings = make_records(listed, known, fronts, files, settings, now)
    if choices.is_list and settings.sitemap.split == "kind":  # themes read it, and cannot follow an index
        settings = replace(settings, sitemap=replace(settings.sitemap, split="none", urls_per_file=MAX_URLS))
    hosts = tuple(
        HostPage(f"/{spellings(file)[0]}", language_among(host_languages[file], settings), html)
        for file, (html, _) in host_files.items()
    )
    options = Options(
        maps_only=True,
        foreign_rules=without_sitemaps(read_foreign_rules(folder), old, files),
        host_pages=hosts,
        map_in_sitemap=not any(noindex for _, noindex in host_files.values())
        and (bool(hosts) or not swaps_pages_by_script(folder)),
        gzip_twin=choices.has_gzip_twin,
    )
    dates = {known[file].path: date for file, date in changes.dates.items()}
    rules = "" if origin.state_elsewhere else read_rules(settings)
    if "{{" in rules or "{%" in rules:  # the generator's template for the file that is in the folder
        rules = ""
    content = Content(settings, records, Listing(), dates, robots_rules=rules, problems=(*problems, *changes.problems))
    sources = {file: source.path for file, source in originals.records.items()}
    site = assemble(content, options, max(now, time.time()))
    return BuiltSite(site, files, addresses, left_out, sources, changes.dates, old, choices)


def with_base_url(
    settings: Settings, pages: Mapping[str, HtmlPage], files: Files, old: OldSitemap, problems: list[Problem]
) -> tuple[Settings, Files]:
    """The pages may have been built for another address than the one that is given, such as a preview's."""
    canonical = base_of_canonicals((file, page.canonical) for file, page in pages.items() if page.canonical)
    in_sitemap = base_of_sitemap(old.links, files)
    found = {base for base in (canonical, in_sitemap) if base and not LOCAL_HOST(base)}
    if len(found) == 1 and (not settings.base_url or settings.origin.has_guessed_base_url):
        try:
            settings = replace(settings, base_url=tidy_base_url(*found))
        except Invalid:
            raise Failure(missing_base_url(settings)) from None
    if not settings.base_url:
        raise Failure(missing_base_url(settings))
    if canonical and Files((), [settings.base_url]).path(f"{canonical}/") != "":
        message = f"the pages name {canonical} as their canonical site, so crawlers may ignore {settings.base_url}"
        problems.append(warning("canonical", shown(settings, ""), message, "build them for the address that you map"))
    return settings, Files(pages, (settings.base_url, canonical, in_sitemap))


def matcher(settings: Settings, patterns: tuple[str, ...]) -> Callable[[str], bool]:
    if not patterns:
        return lambda file: False
    matches = pattern_matcher(replace(settings, exclude=patterns))
    return lambda file: any(matches(path) for path in spellings(file) if path)


def language_among(declared: str, settings: Settings) -> str:
    wanted = declared.lower().partition("-")[0]
    return next(
        (code for code in settings.languages if code.lower().partition("-")[0] == wanted), settings.languages[0]
    )


def without_sitemaps(rules: str, old: OldSitemap, files: Files) -> str:
    """The generator's robots.txt, less the lines that name the sitemaps that ours replace."""

    def is_replaced(line: str) -> bool:
        key, _, value = line.partition(":")
        return key.strip().lower() == "sitemap" and files.path(value.strip()) in (MAIN, *old.files)

    return "\n".join(line for line in rules.split("\n") if not is_replaced(line)).strip()


def nothing_listed(settings: Settings, left_out: Mapping[str, Reason]) -> Problem:
    folder = shown(settings, "") or "."
    if not left_out:
        return error("no-pages", folder, "the folder holds no HTML pages", "give the folder that the generator wrote")
    home = next(filter(left_out.__contains__, INDEXES), None)
    if home is None:
        hint = 'give the folder that holds the home page, or write include = ["*"] in twinmap.toml to list every page'
        return error("no-pages", folder, "there is no index.html, so no page is linked to", hint)
    return error(
        "no-pages", folder, f"no page can be listed. As for {home}, {left_out[home].why}", left_out[home].remedy
    )
