"""Finds the source file behind each built page, and what it says of that page."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ..disk.state import load_cache, save_cache
from ..lastmod.changes import Changes
from ..model.addresses import PAGE_ENDINGS
from ..model.content import Listing
from ..model.names import is_page
from ..model.outline import Outline
from ..model.problems import Failure
from ..model.records import NO_RECORD, PLAIN, Record
from ..model.settings import Settings
from ..model.site import Options, Page, Site
from ..model.urls import encode
from ..model.visibility import Visibility
from ..sources.html.links import FOLDER, Files
from ..sources.html.menu import Step
from ..sources.html_site.originals import match_sources, source_files
from ..sources.html_site.selection import Reason
from ..sources.markdown.scan import Scan, scan
from ..sources.other_formats import read_other_source
from ..sources.outline import read_outlines
from ..sources.walk import walk
from ..workers import batches
from .hidden_sources import REASONS, HiddenSources
from .inputs import Inputs, read_other_indexes
from .site import make_site

HIDING = REASONS | {Visibility.NOINDEX: Reason.UNINDEXED}


class Originals(Struct):
    """Each table is by the built page's file."""

    records: dict[str, Record] = {}
    published: dict[str, Page] = {}  # the pages that an imported generator's settings give an address
    hidden: dict[str, Reason] = {}
    outlines: dict[str, tuple[Step, ...]] = {}
    sections: dict[str, str] = {}  # a link to the page of the source's folder


def find_originals(settings: Settings, titles: Mapping[str, str], files: Files, now: float) -> Originals:
    """`titles` names every built page. Raises Failure where settings that may hide pages cannot be read."""
    origin, found = settings.origin, Originals()
    listing = walk(settings) if origin.imported or settings.outline else Listing()
    own, paths = list(listing.pages), source_files(origin.root, origin.output, len(titles))
    records = read_sources(settings, list(dict.fromkeys([*own, *filter(has_front_matter, paths)])))
    if own:
        scanned, indexes = Scan({path: records[path] for path in own}, listing), read_other_indexes(settings, listing)
        inputs = Inputs(settings, scanned, Changes(), outlines(settings), "", other_indexes=indexes)
        follow_site(make_site(inputs, Options(maps_only=True), now), files, found)
    records |= {path: read_other_source(origin.root, path, settings.timezone) for path in paths if path not in records}
    for path in [path for path in paths if not records[path].label.title and records[path].has_body]:
        records[path] = with_bare_header(records[path], settings)
    taken = {record.path for record in found.records.values()}
    others = {path: record for path, record in records.items() if path not in taken}
    unmatched = {file: title for file, title in titles.items() if file not in found.records}
    found.records |= match_sources(unmatched, others, files.at)
    # Another built copy of the site would match best of all, and it knows of no draft.
    written = {path: record for path, record in others.items() if not is_bare_html(record)}
    if len(written) < len(others):
        found.records |= match_sources(unmatched, written, files.at)
    if found.records:
        sources = HiddenSources(settings, records, found.records.get("index.html", NO_RECORD).path, now)
        unsettled = (file for file in found.records if file not in found.hidden and file not in found.published)
        found.hidden |= {file: reason for file in unsettled if (reason := sources.reason(found.records[file]))}
    return found


def outlines(settings: Settings) -> Mapping[str, Outline]:
    """One that cannot be read costs only the order, unless it also says which pages there are."""
    try:
        return read_outlines(settings)
    except Failure:
        if settings.outline_only:
            raise
        return {}


def with_bare_header(record: Record, settings: Settings) -> Record:
    """Markdown in which we found no title may have a header that is broken, or of another kind."""
    other = read_other_source(settings.origin.root, record.path, settings.timezone)
    was_read = record.placement.date or record.placement.traits != PLAIN
    return replace(
        record,
        label=replace(record.label, title=other.label.title),
        placement=record.placement if was_read else other.placement,
    )


def is_bare_html(source: Record) -> bool:
    return source.path.lower().endswith(PAGE_ENDINGS) and source == Record(source.path)


def has_front_matter(path: str) -> bool:
    return is_page(path) or path.endswith((".mdx", ".qmd", ".njk", ".liquid"))


def read_sources(settings: Settings, paths: list[str]) -> dict[str, Record]:
    state, key = settings.origin.state, settings.reading_key
    known = {record.path: record for part in load_cache(state, "sources", key, list[Record]) for record in part}
    known = {path: known.get(path) or Record(path) for path in paths}  # one with no stamp is read afresh
    found = scan(replace(settings, search="titles"), known, listing=Listing(paths)) if paths else Scan({}, Listing())
    if found.changed:
        save_cache(state, "sources", key, batches(list(found.records.values()), 2000))
    return found.records


def follow_site(site: Site, files: Files, found: Originals) -> None:
    """Match by the addresses that the settings give the Markdown files."""
    if site.settings.origin.unsupported:  # those addresses may be other pages'
        return
    for page in (*site.unserved.values(), *site.pages.values()):  # a published page wins over a draft at its address
        if page.record.has_body and page.url and (file := files.at(page.url[1:])):
            found.records[file] = page.record
            found.hidden.pop(file, None)
            if page.visibility in HIDING:
                found.hidden[file] = HIDING[page.visibility]
            elif page.visibility.on_map:
                found.published[file] = page
                if trail := site.trail(page):
                    found.sections[file] = FOLDER + encode(trail[-1].url or trail[-1].key)[1:]
    for home in site.homes.values() if site.settings.outline else ():
        found.outlines.update((file, steps) for url, steps in outlined(home, ()) if (file := files.at(url[1:])))


def outlined(section: Page, above: tuple[Step, ...]) -> Iterator[tuple[str, tuple[Step, ...]]]:
    """The address of each page that the outline lists, with its way down from the top."""
    for position, page in enumerate(section.children):
        steps = (*above, Step(page.title, page.url and FOLDER + encode(page.url[1:]), position))
        if page.url and (page.outline_item or any(child.outline_item for child in page.children)):
            yield page.url, steps
        yield from outlined(page, steps)
