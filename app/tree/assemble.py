"""Puts records together into a Site."""

from collections.abc import Mapping
from dataclasses import replace as replace_fields
from itertools import chain
from urllib.parse import urlsplit

from msgspec.structs import replace

from ..model.content import Content
from ..model.names import Names
from ..model.problems import has_errors
from ..model.robots import joined, make_disallow_check
from ..model.robots_part import text_of
from ..model.settings import Settings
from ..model.site import Lineage, Options, Page, Shape, Site, descend, heading
from ..model.urls import encode, map_root
from ..model.visibility import Inherited
from .attachments import Attachments
from .clashes import AddressBook
from .documents import with_documents
from .folders import Folder, sort_into_folders
from .numbering import number_textbooks
from .outline import follow_outline, outside_outlines
from .pages import TreeBuilder
from .parents import follow_parents
from .redirects import find_redirects
from .translations import pair, without_hreflang
from .visibility import VisibilityRules, excuse_drafts
from .warnings import nothing_to_publish, site_warnings


def assemble(content: Content, options: Options, now: float, incumbents: Mapping[str, Page] = {}) -> Site:
    """Always gives a whole Site: a page with an error is left out of it, and the error is among its problems."""
    settings, names = content.settings, Names(content.settings)
    problems = [*content.problems, *without_hreflang(settings)]
    problems += (problem for record in content.records.values() for problem in record.problems)
    robots_rules = joined([text_of(options.owners_robots), content.robots_rules])
    is_closed = make_disallow_check(robots_rules, settings.base_url)
    rules = VisibilityRules(settings, now, options.preview, is_closed)

    tops = sort_into_folders(content.records.values(), names, settings)
    denied = outside_outlines(content, names, problems)
    has_parents = any(record.placement.parent for record in content.records.values())
    while True:  # a second time only after a clash, to leave out the pages that lost
        builders = {code: TreeBuilder(settings, options, rules, content.dates, denied, code) for code in tops}
        homes = {code: home for code in tops if (home := build_home(builders[code], tops, content, names, has_parents))}
        off_map = [page for builder in builders.values() for page in builder.off_map]
        served = chain(descend(homes.values()), (page for page in off_map if page.visibility.served))
        addresses = AddressBook(settings, served, incumbents)
        if addresses.denied.keys() <= denied.keys():
            break
        problems += addresses.problems
        denied |= addresses.denied
    del tops  # the rest of the work can use its memory
    pages = addresses.pages
    problems += (problem for builder in builders.values() for problem in builder.problems)
    if not options.preview and has_errors(problems):
        problems = excuse_drafts(problems, off_map)
    if not pages and not options.hosted and not has_errors(problems):
        problems.append(nothing_to_publish(settings, content.listing, off_map))

    attachments = Attachments(content, builders, is_closed)
    attachments.gather(pages.values())
    static, files = attachments.static, {url: path for path, url in attachments.urls.items()}
    if not options.maps_only:  # else another tool publishes the files, and settles their clashes
        static = dict(addresses.admit(static.items()))
        files = dict(addresses.admit((url, path) for path, url in attachments.urls.items()))
    problems += site_warnings(settings, homes, pages.values(), robots_rules, is_closed)
    if attachments.documents:
        homes = with_documents(homes, attachments.documents, is_closed)
        pages |= {page.url: page for page in descend(homes.values()) if page.url}
    # Every page links to the map, and a host application's templates do, so it must be there even if it is empty.
    if (pages or options.hosted) and names.first not in homes:
        homes = {names.first: empty_home(settings)} | homes
    maps = {map_root(settings, language): home for language, home in homes.items()}
    closed = (url for url, home in maps.items() if not home.size or (is_closed and is_closed(encode(url))))
    site = Site(
        settings=settings,
        options=options,
        homes=homes,
        pages=pages,
        unserved={page.record.path: page for page in off_map if not page.visibility.served},
        redirects={},
        translations=pair(settings, pages.values(), problems),
        files=files,
        static=static,
        images=attachments.images,
        videos=attachments.videos,
        robots_rules=content.robots_rules,
        closed=frozenset(closed if options.map_in_sitemap else maps),
        git_ignored=tuple(content.listing.git_ignored),
        knows_headings=content.knows_headings and settings.search != "titles",
        problems=(),
        next_change=rules.next_change,
        lineage=Lineage(Shape(homes.values(), off_map)),
    )
    redirects = find_redirects(site, addresses, problems) if options.with_redirects or not options.maps_only else {}
    problems += (*addresses.problems, *attachments.problems)
    return replace_fields(site, redirects=redirects, problems=tuple(dict.fromkeys(problems)))


def build_home(
    builder: TreeBuilder, tops: Mapping[str, Folder], content: Content, names: Names, has_parents: bool
) -> Page | None:
    settings, language = content.settings, builder.language
    original = None if language == names.first else tops[names.first]
    home = builder.branch(tops[language], original, "/", Inherited(cascades=content.cascades))
    if home is None:
        return None
    own = settings.of_language(language)
    title = home.title or own.title or settings.title or host_name(settings)
    home = replace(home, title=title, description=home.description or own.description or settings.description)
    if has_parents:
        home = follow_parents(home, builder.rules.instants)
    if outline := content.outlines.get(language):
        home = follow_outline(home, outline, names, settings.outline_only)
    return number_textbooks(home)


def empty_home(settings: Settings) -> Page:
    return replace(heading(settings.title or host_name(settings), "/", settings.languages[0], Inherited()), size=0)


def host_name(settings: Settings) -> str:
    """A title of last resort. The site's folder will not do: its name differs from one checkout to the next."""
    host = (urlsplit(settings.base_url).hostname or "").removeprefix("www.")
    return host if "." in host and host[-1].isalpha() and "xn--" not in host else "Home"
