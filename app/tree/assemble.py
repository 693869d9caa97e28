"""Puts records together into a Site."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace as replace_fields
from itertools import chain
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from ..lastmod.changes import Changes
from ..load.unbuilt import not_built
from ..model.names import Names
from ..model.outline import Outline, all_items
from ..model.problems import Problem, error, warning
from ..model.records import NO_RECORD, PLAIN
from ..model.robots import joined, make_disallow_check
from ..model.settings import Settings
from ..model.site import Options, Page, Site, descend
from ..model.urls import encode, map_root
from ..model.visibility import Inherited, Visibility
from ..sources.markdown.scan import Scan
from .attachments import Attachments
from .clashes import AddressBook
from .folders import Entries, Folder, add_entries, attach_namesakes, sort_into_folders
from .numbering import number_textbooks
from .outline import follow_outline, missing_from, name_in_outline
from .pages import TreeBuilder
from .redirects import find_redirects
from .translations import pair, without_hreflang
from .visibility import Judge


class Inputs(Struct, frozen=True):
    """All that was read from disk."""

    settings: Settings
    scan: Scan
    changes: Changes
    outlines: Mapping[str, Outline]
    robots_rules: str
    entries: Entries = {}  # a host application's pages, which are not from disk


def assemble(inputs: Inputs, options: Options, incumbents: Mapping[str, Page] | None = None) -> Site:
    """Always gives a whole Site: a page with an error is left out of it, and the error is among its problems."""
    settings, names = inputs.settings, Names(inputs.settings)
    problems = [*inputs.scan.listing.problems, *inputs.changes.problems, *without_hreflang(settings)]
    if settings.origin.imported or settings.exclude_regex or settings.literal_urls or settings.bundles:
        from ..importers.rules import adopted

        inputs = replace(inputs, scan=adopted(settings, inputs.scan, options.maps_only, problems))
    records = inputs.scan.records
    is_closed = make_disallow_check(joined([options.foreign_rules, inputs.robots_rules]), settings.base_url)
    judge = Judge(settings, options.now, options.preview, is_closed)
    problems += (
        problem for record in records.values() if record.traits is not PLAIN for problem in record.traits.problems
    )

    tops = sort_into_folders(records.values(), names, settings)
    add_entries(tops, inputs.entries, settings)
    for top in tops.values():
        attach_namesakes(top)
    denied = outline_verdicts(inputs, names, problems)
    while True:  # a second time only after a clash, to leave out the pages that lost
        builders = {code: TreeBuilder(settings, options, judge, inputs.changes.dates, denied, code) for code in tops}
        homes = {code: home for code, builder in builders.items() if (home := build_home(builder, tops, inputs, names))}
        off_map = [page for builder in builders.values() for page in builder.off_map]
        served = chain(descend(homes.values()), (page for page in off_map if page.visibility.served))
        addresses = AddressBook(settings, served, incumbents or {})
        if options.maps_only and settings.origin.imported:
            addresses.denied |= not_built(settings, addresses.pages.values(), problems)
        if addresses.denied.keys() <= denied.keys():
            break
        problems += addresses.problems
        denied |= addresses.denied
    del tops, top
    problems += (problem for builder in builders.values() for problem in builder.problems)
    if not addresses.pages and not options.hosted and not any(problem.severity == "error" for problem in problems):
        problems.append(nothing_to_publish(settings, off_map))

    attachments = Attachments(settings, inputs.scan.listing, builders, is_closed)
    attachments.gather(addresses.pages.values())
    static, files = attachments.static, {url: path for path, url in attachments.urls.items()}
    if not options.maps_only:  # else another tool publishes the files, and settles their clashes
        static = dict(addresses.admit(static.items()))
        files = dict(addresses.admit((url, path) for path, url in attachments.urls.items()))
    problems += site_warnings(settings, homes, addresses.pages.values(), is_closed)
    if addresses.pages and names.first not in homes:  # every page links to the map, so it must be there even if empty
        homes = {names.first: empty_home(settings)} | homes
    maps = {map_root(settings, language): home for language, home in homes.items()}
    site = Site(
        settings=settings,
        options=options,
        homes=homes,
        pages=addresses.pages,
        unserved={page.record.path: page for page in off_map if not page.visibility.served},
        redirects={},
        translations=pair(settings, addresses.pages.values(), problems),
        files=files,
        static=static,
        images=attachments.images,
        videos=attachments.videos,
        robots_rules=inputs.robots_rules,
        closed=frozenset(url for url, home in maps.items() if not home.size or (is_closed and is_closed(encode(url)))),
        problems=(),
        next_change=judge.next_change,
    )
    redirects = {} if options.maps_only else find_redirects(site, addresses, problems)
    problems += (*addresses.problems, *attachments.problems)
    return replace_fields(site, redirects=redirects, problems=tuple(dict.fromkeys(problems)))


def build_home(builder: TreeBuilder, tops: Mapping[str, Folder], inputs: Inputs, names: Names) -> Page | None:
    settings, language = inputs.settings, builder.language
    above = Inherited()
    if settings.cascade:
        from ..frontmatter.keys import read_cascades

        above = Inherited(cascades=read_cascades(list(settings.cascade), settings.timezone))
    home = builder.branch(tops[language], None if language == names.first else tops[names.first], "/", above)
    if home is None:
        return None
    own = settings.of_language(language)
    title = home.title or own.title or settings.title or host_name(settings)
    home = replace(home, title=title, description=home.description or own.description or settings.description)
    if outline := inputs.outlines.get(language):
        home = follow_outline(home, outline, names, settings.outline_only)
    return number_textbooks(home)


def empty_home(settings: Settings) -> Page:
    title, language = settings.title or host_name(settings), settings.languages[0]
    return Page("", "", "/", title, "", "section", language, "", Visibility.NO_ADDRESS, NO_RECORD, Inherited(), size=0)


def host_name(settings: Settings) -> str:
    """A title of last resort. The site's folder will not do: its name differs from one checkout to the next."""
    host = (urlsplit(settings.base_url).hostname or "").removeprefix("www.")
    return host if "." in host and host[-1].isalpha() and "xn--" not in host else "Home"


def outline_verdicts(inputs: Inputs, names: Names, problems: list[Problem]) -> dict[str, Visibility]:
    """Report the outlines' dead links, and give the pages that `outline_only` leaves out."""
    if not inputs.outlines:
        return {}
    places = {path: names.page(path) for path in inputs.scan.records}
    known = {name.lower() for _, name in places.values()}
    listed = {}
    for language, outline in inputs.outlines.items():
        problems += missing_from(outline, names, known)
        listed[language] = {name_in_outline(entry, names) for entry in all_items(outline.entries) if entry.path}
    if not inputs.settings.outline_only:
        return {}
    left_out = (path for path, (language, name) in places.items() if name.lower() not in listed[language])
    return dict.fromkeys(left_out, Visibility.NOT_IN_OUTLINE)


def site_warnings(
    settings: Settings, homes: Mapping[str, Page], pages: Iterable[Page], is_closed: Callable[[str], bool] | None
) -> Iterator[Problem]:
    if homes and settings.languages[0] not in homes:
        message = f'the first language, "{settings.languages[0]}", has no page on its map'
        yield warning("translation", settings.origin.file, message, "list another language first")
    if is_closed and is_closed("/sitemap.xml") and any(page.visibility.in_sitemap for page in pages):
        message = "the rules close /sitemap.xml, so crawlers cannot read it"
        yield warning("robots", "robots.txt", message, f"add Allow: {settings.base_path}/sitemap*.xml")


def nothing_to_publish(settings: Settings, hidden: Iterable[Page]) -> Problem:
    folder = next(iter(settings.content_folders()))
    if page := next(iter(hidden), None):
        hint = f"{page.record.path} is left out because {page.visibility.value}"
        return error("no-pages", folder or ".", "no page in the content folder is published", hint)
    if not os.path.isdir(os.path.join(settings.origin.root, folder)):
        return error("no-pages", folder, "the content folder is not there", "check `content` in the settings")
    hint = "add a .md file, or run twinmap init for a starter site"
    return error("no-pages", folder or ".", "the content folder has no pages", hint)
