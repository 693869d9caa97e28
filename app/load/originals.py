"""Finds the source file behind each built page, and what it says of that page."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ..disk.state import load_cache, save_cache
from ..lastmod.changes import Changes
from ..model.content import Listing
from ..model.names import is_page
from ..model.problems import Failure
from ..model.records import Record
from ..model.settings import Settings
from ..model.site import Options, Page, Site
from ..model.urls import encode
from ..model.visibility import Visibility
from ..sources.exclusions import pattern_matcher
from ..sources.html.links import Files
from ..sources.html.menu import Step
from ..sources.html.originals import match_sources, source_files
from ..sources.html.selection import Reason
from ..sources.markdown.scan import Scan, scan
from ..sources.outline import read_outlines
from ..sources.walk import walk
from ..workers import batches
from .inputs import Inputs
from .site import make_site

HIDING = (Visibility.DRAFT, Visibility.NOINDEX)


class Originals(Struct):
    """Each table is by the built page's file."""

    records: dict[str, Record] = {}
    published: dict[str, Page] = {}  # the pages that an imported generator's settings give an address
    hidden: dict[str, Reason] = {}
    outlines: dict[str, tuple[Step, ...]] = {}
    sections: dict[str, str] = {}  # a link to the page of the source's folder


def find_originals(settings: Settings, titles: Mapping[str, str], files: Files, now: float) -> Originals:
    """`titles` names every built page. A source that cannot be read only goes unmatched."""
    origin, found = settings.origin, Originals()
    paths = source_files(origin.root, origin.output, len(titles))
    listing = walk(settings) if paths and (origin.imported or settings.outline) else Listing()
    own = list(listing.pages)
    records = read_sources(settings, list(dict.fromkeys([*own, *filter(has_front_matter, paths)])))
    if own:
        with suppress(Failure):
            inputs = Inputs(settings, Scan({p: records[p] for p in own}, listing), Changes(), {}, "")
            with suppress(Failure):
                inputs = replace(inputs, outlines=read_outlines(settings))
            follow_site(make_site(inputs, Options(maps_only=True), now), files, found)
    taken = {record.path for record in found.records.values()}
    others = {path: with_title(origin.root, records.get(path) or Record(path)) for path in paths if path not in taken}
    found.records |= match_sources({file: titles[file] for file in titles if file not in found.records}, others)
    is_excluded = pattern_matcher(settings) if settings.exclude else None
    for file, record in found.records.items():
        switches = record.placement.traits.switches
        inner = next((record.path[len(at) :] for at in settings.content_folders() if record.path.startswith(at)), "")
        if switches.draft or switches.noindex:
            found.hidden[file] = Reason.DRAFT
        elif is_excluded and is_excluded(inner or record.path):
            found.hidden[file] = Reason.EXCLUDED
    return found


def with_title(root: str, record: Record) -> Record:
    """In the formats that we do not read, such as reStructuredText, the first line with words is the title."""
    if record.label.title or record.path.endswith((".html", ".htm")):
        return record
    with suppress(OSError), open(f"{root}/{record.path}", encoding="utf-8", errors="replace") as file:
        line = next((line for line in file.read(500).split("\n") if any(map(str.isalpha, line))), "")
        key, colon, value = line.partition(":")
        return replace(
            record, label=replace(record.label, title=value if colon and key.lower().endswith("title") else line)
        )
    return record


def has_front_matter(path: str) -> bool:
    return is_page(path) or path.endswith((".mdx", ".njk", ".liquid"))


def read_sources(settings: Settings, paths: list[str]) -> dict[str, Record]:
    state, zone = settings.origin.state, settings.timezone
    known = {record.path: record for part in load_cache(state, "sources", zone, list[Record]) for record in part}
    known = {path: known.get(path) or Record(path) for path in paths}  # one with no stamp is read afresh
    found = scan(settings, known, listing=Listing(paths)) if paths else Scan({}, Listing())
    if found.changed:
        save_cache(state, "sources", zone, batches(list(found.records.values()), 2000))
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
                found.hidden[file] = Reason.DRAFT
            elif page.visibility.on_map:
                found.published[file] = page
                if trail := site.trail(page):
                    found.sections[file] = encode(trail[-1].url or trail[-1].key)[1:]
    for home in site.homes.values() if site.settings.outline else ():
        found.outlines.update((file, steps) for url, steps in outlined(home, ()) if (file := files.at(url[1:])))


def outlined(section: Page, above: tuple[Step, ...]) -> Iterator[tuple[str, tuple[Step, ...]]]:
    """The address of each page that the outline lists, with its way down from the top."""
    for position, page in enumerate(section.children):
        steps = (*above, Step(page.title, encode(page.url[1:]), position))
        if page.url and (page.outline_item or any(child.outline_item for child in page.children)):
            yield page.url, steps
        yield from outlined(page, steps)
