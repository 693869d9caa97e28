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
    assembly = Assembly(content, options, now)
    assembly.place_pages(incumbents)
    assembly.judge_problems()
    assembly.attach_files()
    return assembly.site()


class Assembly:
    """Holds what each step of assembling leaves for the later ones."""

    def __init__(self, content: Content, options: Options, now: float) -> None:
        self.content, self.options, self.settings = content, options, content.settings
        self.problems = [*content.problems, *without_hreflang(self.settings)]
        self.problems += (problem for record in content.records.values() for problem in record.problems)
        self.robots_rules = joined([text_of(options.owners_robots), content.robots_rules])
        self.is_closed = make_disallow_check(self.robots_rules, self.settings.base_url)
        self.rules = VisibilityRules(self.settings, now, options.preview, self.is_closed, content.is_restricted)

    def place_pages(self, incumbents: Mapping[str, Page]) -> None:
        content, settings, names = self.content, self.settings, Names(self.settings)
        tops = sort_into_folders(content, names)
        denied = outside_outlines(content, names, self.problems)
        has_parents = any(record.placement.parent for record in content.records.values())
        while True:  # a second time only after a clash, to leave out the pages that lost
            builders = {
                code: TreeBuilder(settings, self.options, self.rules, content.dates, denied, code) for code in tops
            }
            homes = ((code, build_home(builders[code], tops, content, names, has_parents)) for code in tops)
            self.builders, self.homes = builders, {code: home for code, home in homes if home}
            self.off_map = [page for builder in builders.values() for page in builder.off_map]
            served = chain(descend(self.homes.values()), (page for page in self.off_map if page.visibility.served))
            self.addresses = AddressBook(settings, served, incumbents)
            if self.addresses.denied.keys() <= denied.keys():
                break
            self.problems += self.addresses.problems
            denied |= self.addresses.denied
        self.pages = self.addresses.pages

    def judge_problems(self) -> None:
        self.problems += (problem for builder in self.builders.values() for problem in builder.problems)
        if not self.options.preview and has_errors(self.problems):
            self.problems = excuse_drafts(self.problems, self.off_map)
        if not self.pages and not self.options.hosted and not has_errors(self.problems):
            self.problems.append(nothing_to_publish(self.settings, self.content.listing, self.off_map))
        self.problems += site_warnings(
            self.settings, self.homes, self.pages.values(), self.robots_rules, self.is_closed
        )

    def attach_files(self) -> None:
        self.attachments = attachments = Attachments(self.content, self.builders, self.is_closed)
        attachments.gather(self.pages.values())
        # With only the maps to make, another tool publishes the files and settles their clashes.
        admit = iter if self.options.maps_only else self.addresses.admit
        self.static = dict(admit(attachments.static.items()))
        self.files = dict(admit((url, path) for path, url in attachments.urls.items()))
        if attachments.documents:
            self.homes = with_documents(self.homes, attachments.documents, self.is_closed)
            self.pages |= {page.url: page for page in descend(self.homes.values()) if page.url}

    def site(self) -> Site:
        settings, options, homes, problems = self.settings, self.options, self.homes, self.problems
        # Every page links to the map, and a host application's templates do, so it must be there even if it is empty.
        if (self.pages or options.hosted) and settings.languages[0] not in homes:
            homes = {settings.languages[0]: empty_home(settings)} | homes
        maps, is_closed = {map_root(settings, language): home for language, home in homes.items()}, self.is_closed
        closed = (url for url, home in maps.items() if not home.size or (is_closed and is_closed(encode(url))))
        site = Site(
            settings=settings,
            options=options,
            homes=homes,
            pages=self.pages,
            unserved={page.record.path: page for page in self.off_map if not page.visibility.served},
            redirects={},
            translations=pair(settings, self.pages.values(), problems),
            files=self.files,
            static=self.static,
            images=self.attachments.images,
            videos=self.attachments.videos,
            robots_rules=self.content.robots_rules,
            closed=frozenset(closed if options.map_in_sitemap else maps),
            git_ignored=tuple(self.content.listing.git_ignored),
            indexes_text=self.content.indexes_text,
            unquotable=frozenset(self.attachments.with_refused_include),
            problems=(),
            next_change=self.rules.next_change,
            lineage=Lineage(Shape(homes.values(), self.off_map)),
        )
        has_redirects = options.with_redirects or not options.maps_only
        redirects = find_redirects(site, self.addresses, problems) if has_redirects else {}
        problems += (*self.addresses.problems, *self.attachments.problems)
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
