"""Makes a Site of the pages that another program built or serves: chooses and dates them for the tree."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..disk.record import FolderRecord, name_hash
from ..lastmod.built import BuiltPage, dates_in_sitemap, find_built_changes, own_dates
from ..model.addresses import SCRIPT_ENDINGS
from ..model.content import Content, DateSource, Listing
from ..model.problems import Failure, Problem, error, warning
from ..model.protocol import MAX_URLS
from ..model.settings import Settings
from ..model.site import HostPage, Options, Site
from ..sources.html.links import INDEXES, Files, spellings
from ..sources.html.page import HtmlPage
from ..sources.html.parser import is_html
from ..sources.html_site.choices import FORMAT, Choices
from ..sources.html_site.languages import page_languages
from ..sources.html_site.records import Known, address_of, make_records
from ..sources.html_site.selection import HIDES_ONWARD, Reason, front_pages, helpers, reached, refusals, unwanted
from ..sources.robots import read_rules
from ..sources.sitemaps.places import MAIN
from ..tree.assemble import assemble
from ..workers import Advance
from .inputs import load_lists
from .originals import Originals, find_originals
from .reading import OwnSitemap, Reading, copies_by_scheme, matcher, shown

SAME_BUILD = 600  # seconds between two files that one run of a generator wrote


class BuiltSite(Struct, frozen=True):
    site: Site
    files: Files
    addresses: Mapping[str, str]  # of each listed file
    left_out: Mapping[str, Reason]
    sources: Mapping[str, str]  # the source file of each page that has one
    dates: Mapping[str, tuple[str, DateSource]]
    old_sitemap: OwnSitemap
    choices: Choices

    def shown(self, file: str) -> str:
        return shown(self.site.settings, file)


def load_built(settings: Settings, advance: Advance | None = None) -> BuiltSite:
    """For the commands that write no map: a running site is taken as its last crawl found it. Raises Failure."""
    if settings.origin.url:
        from .from_server import crawl_again, last_crawl, read_server

        return site_from(read_server(settings, last_crawl(settings) or crawl_again(settings, None, advance)))
    from .from_folder import read_folder

    return site_from(read_folder(settings, FolderRecord(Path(settings.origin.output), settings), advance)[0])


def site_from(reading: Reading, now: float | None = None) -> BuiltSite:
    """Raises Failure."""
    settings, files, now = reading.settings, reading.files, time.time() if now is None else now
    titles = {file: page.heading or page.title for file, page in reading.pages.items()}
    originals = find_originals(settings, titles, files, now)
    left_out, choices = choose_pages(reading, originals)
    problems = [*reading.problems, *unreadable_pages(reading, left_out)]
    listed = {file: page for file, page in reading.pages.items() if file not in left_out}
    if not listed:
        raise Failure(*problems, nothing_listed(settings, left_out))

    digests = {file: BuiltPage(page.digest, originals.records.get(file)) for file, page in listed.items()}
    changes = find_built_changes(settings.origin, digests)
    known = know_pages(listed, reading, originals, choices, now)
    fronts = front_pages(reading.pages, files)
    records, settings = make_records(listed, known, fronts, files, settings, now, reading.public_address)
    if choices.is_list and settings.sitemap.split == "kind":  # themes read it, and cannot follow an index
        settings = replace(settings, sitemap=replace(settings.sitemap, split="none", urls_per_file=MAX_URLS))
    # A page that was read is the truth about its address, whether it is listed or not.
    lists, seen = load_lists(settings), {file.removesuffix("index.html") for file in left_out}
    rows = ((name, row, row.placement.address[1:]) for name, row in lists.records.items())
    records |= {name: row for name, row, path in rows if not files.at(path) and path not in seen}
    content = Content(
        settings,
        records,
        Listing(),
        {known[file].path: date for file, date in changes.dates.items()},
        robots_rules=sites_own_rules(settings) or reading.earlier_rules,
        indexes_text=settings.indexes_text(len(records)),
        problems=(*problems, *changes.problems, *lists.problems),
    )
    site = assemble(content, options_for(reading, settings, choices), max(now, time.time()))
    addresses = {file: own.address for file, own in known.items()}
    sources = {file: source.path for file, source in originals.records.items()}
    return BuiltSite(site, files, addresses, left_out, sources, changes.dates, reading.sitemap, choices)


def choose_pages(reading: Reading, originals: Originals) -> tuple[dict[str, Reason], Choices]:
    """Why each page that is not listed is left out, and what the site's own sitemap decided."""
    settings, pages, files = reading.settings, reading.pages, reading.files
    is_included, is_excluded = matcher(settings, settings.include), matcher(settings, settings.exclude)
    hidden = copies_by_scheme(reading) | {files.at(file) or file: why for file, why in originals.hidden.items()}
    hidden |= dict.fromkeys(filter(is_excluded, pages), Reason.EXCLUDED)
    hidden |= {file: why for file, why in reading.hidden.items() if hidden.get(file) not in HIDES_ONWARD}
    refused = refusals(pages, files, hidden)
    hiding = {file for file, reason in refused.items() if reason in HIDES_ONWARD}
    starts = [*front_pages(pages, files), *(file for file in reading.starts if file not in hiding)]
    linked, links = reached(pages, files, starts, hiding)
    linked.update(originals.published, filter(None, map(files.__getitem__, reading.sitemap.lastmods)))
    candidates = [file for file in pages if file not in refused]
    aids = helpers(pages, files, is_served=bool(settings.origin.url))
    choices = choices_of(reading, [file for file in candidates if file in linked and file not in aids])
    left_out = refused | unwanted(candidates, linked, aids, choices, is_included)
    no_pages = {file: why for file, why in hidden.items() if file not in pages} | dict(passed_over(links, reading))
    return dict(sorted((no_pages | left_out).items())), choices


def choices_of(reading: Reading, public: list[str]) -> Choices:
    """`public` are the pages that would be listed if there were no sitemap.

    It omits a page on purpose only if it is current: as new as the pages, with no dead address, and listing most.
    """
    sitemap, files = reading.sitemap, reading.files
    # Part of what was there before is what a run left that was killed while it removed the files.
    if not sitemap.files or not sitemap.is_whole or frozenset() < sitemap.evidence < reading.remembered.evidence:
        return reading.remembered
    listed = {files[link] for link in sitemap.lastmods}
    omitted = [file for file in public if file not in listed and file not in INDEXES]
    is_current = not sitemap.has_dead_address and 2 * len(omitted) < len(public)
    if omitted and is_current:
        is_current = sitemap.saved_at > max(map(reading.saved_at, public)) - SAME_BUILD
    paths = (files[link] if "?" in link else files.path(link) for link in sitemap.lastmods)
    return Choices(
        FORMAT,
        frozenset(name_hash(path) for path in paths if path is not None),
        frozenset(map(name_hash, omitted if is_current else ())),
        sitemap.is_list,
        f"{MAIN}.gz" in sitemap.files,
        sitemap.evidence,
    )


def passed_over(links: Iterable[str], reading: Reading) -> Iterator[tuple[str, Reason]]:
    """The linked files of a folder that may be pages on a server, and are not read here."""
    origin, files = reading.settings.origin, reading.files
    for path in () if origin.url else filter(None, (files.path(link) for link in links if files[link] is None)):
        for name in [f"{path}index{ending}" for ending in SCRIPT_ENDINGS] if path[-1] == "/" else [path]:
            if not os.path.isfile(file := f"{origin.output}/{name}"):
                continue
            if name.lower().endswith(SCRIPT_ENDINGS):
                yield name, Reason.SCRIPT
            else:
                with suppress(OSError), open(file, "rb") as opened:
                    yield from [(name, Reason.OTHER_ENDING)] if is_html(opened.read(1024)) else []


def unreadable_pages(reading: Reading, left_out: Mapping[str, Reason]) -> Iterable[Problem]:
    return (
        warning(
            "unreadable", shown(reading.settings, file), f"{reading.pages[file].fault}, so it is left out", why.remedy
        )
        for file, why in left_out.items()
        if why is Reason.UNREADABLE
    )


def know_pages(
    listed: Mapping[str, HtmlPage], reading: Reading, originals: Originals, choices: Choices, now: float
) -> dict[str, Known]:
    """Gathers what is known of each listed page apart from its HTML."""
    settings, files = reading.settings, reading.files
    modified = own_dates({file: (page.modified, page.published) for file, page in listed.items()})
    if settings.origin.url:  # in a folder, a generator's lastmod is mostly the time of the build
        lastmods = {file: date for link, date in reading.sitemap.lastmods.items() if (file := files[link])}
        modified = dates_in_sitemap(lastmods, settings.timezone, now) | modified
    languages, prefix = page_languages(listed, files, settings), shown(settings, "")
    return {
        file: Known(
            prefix + file,
            *address_of(page, reading.hrefs.get(file, ""), files, choices),
            languages[file],
            modified.get(file, ""),
            originals.records.get(file),
            originals.published.get(file),
            originals.outlines.get(file, ()),
            originals.sections.get(file, ""),
        )
        for file, page in listed.items()
    }


def sites_own_rules(settings: Settings) -> str:
    """Those beside the sources. One with template tags is the generator's model for the file that it published."""
    rules = "" if settings.origin.state_elsewhere else read_rules(settings)
    return "" if "{{" in rules or "{%" in rules else rules


def options_for(reading: Reading, settings: Settings, choices: Choices) -> Options:
    hosts = reading.hosts
    return Options(
        maps_only=True,
        with_redirects=True,
        owners_robots=reading.owners_robots,
        host_pages=tuple(
            HostPage(f"/{spellings(file)[0]}", language_among(host.language, settings), host.html)
            for file, host in hosts.items()
        ),
        map_in_sitemap=not any(host.noindex for host in hosts.values())
        and (bool(hosts) or not any(page.swaps_pages for page in reading.pages.values())),
        gzip_twin=choices.has_gzip_twin,
    )


def language_among(declared: str, settings: Settings) -> str:
    wanted = declared.lower().partition("-")[0]
    return next(
        (code for code in settings.languages if code.lower().partition("-")[0] == wanted), settings.languages[0]
    )


def nothing_listed(settings: Settings, left_out: Mapping[str, Reason]) -> Problem:
    folder = shown(settings, "") or "."
    if not left_out:
        return error("no-pages", folder, "the folder holds no HTML pages", "give the folder that the generator wrote")
    home = next(filter(left_out.__contains__, INDEXES), None)
    if home is None:
        hint = 'give the folder that holds the home page, or write include = ["*"] in twinmap.toml to list every page'
        return error("no-pages", folder, "there is no index.html, so no page is linked to", hint)
    name = "the home page" if settings.origin.url else home
    return error(
        "no-pages", folder, f"no page can be listed. As for {name}, {left_out[home].why}", left_out[home].remedy
    )
