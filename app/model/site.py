"""The Site: one immutable picture of the content, from which every output is made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal

from msgspec import Struct

from .problems import Problem
from .records import NO_RECORD, Record, Video
from .settings import Settings
from .visibility import Inherited, Visibility

Kind = Literal["section", "textbook", "chapter", "article"]


class Page(Struct, frozen=True, gc=False, eq=False, array_like=True):
    """A page, with all that lies below it on the map. Pages hold no link upwards, so an old Site is freed at once."""

    url: str  # "" for a heading that has no page of its own
    href: str
    key: str  # the address within its language that its path alone would give it
    title: str
    description: str
    kind: Kind
    language: str
    lastmod: str
    visibility: Visibility
    record: Record  # for a generated listing, only the path of its folder
    inherited: Inherited
    children: tuple["Page", ...] = ()
    size: int = 1  # how many pages the branch holds
    number: str = ""
    order: float | None = None  # its own, or else that of the same page in the first language
    outline_item: str = ""  # the file and line of the outline that placed it

    @property
    def is_ours(self) -> bool:
        """Whether Twinmap makes the page, and not another program."""
        return not self.record.placement.address

    @property
    def is_generated(self) -> bool:
        """A listing or a heading, that no source gave."""
        return not (self.record.has_body or self.record.placement.address)


class HostPage(Struct, frozen=True):
    """A page in the owner's own theme, with a place for the map."""

    url: str
    language: str
    html: bytes


class Options(Struct, frozen=True):
    """What a command decides, apart from the settings."""

    maps_only: bool = False  # another tool makes the pages
    with_redirects: bool = False  # even so, write the pages for [redirects]
    preview: bool = False
    owners_robots: bytes = b""  # the robots.txt that is already published, without our part
    hosted: bool = False  # within another application, which may have no Markdown and keeps its own home page
    host_pages: tuple[HostPage, ...] = ()
    map_in_sitemap: bool = True
    gzip_twin: bool = False  # also publish sitemap.xml.gz, as the site's generator did


@dataclass(frozen=True, eq=False, repr=False)
class Site:
    settings: Settings
    options: Options
    homes: Mapping[str, Page]  # language -> the tree on its map
    pages: Mapping[str, Page]  # url -> each served page, in reading order
    unserved: Mapping[str, Page]  # source path -> each page that is not
    redirects: Mapping[str, str]  # url -> the full address that it leads to
    translations: Mapping[str, tuple[Page, ...]]  # url -> all versions of a page that has several
    files: Mapping[str, str]  # url -> path of each linked file
    static: Mapping[str, str]  # url -> path of each file in the static folder
    images: Mapping[str, tuple[str, ...]]  # a page's url -> full addresses
    videos: Mapping[str, Video]  # a page's url -> its video, with full addresses
    robots_rules: str  # the owner's
    closed: frozenset[str]  # the first map pages that stay out of the sitemap
    git_ignored: tuple[str, ...]
    indexes_text: bool  # or else search has only the titles and descriptions
    unquotable: frozenset[str]  # the urls of the pages whose scanned text holds a file that proved to be hidden
    problems: tuple[Problem, ...]
    next_change: float  # when a date in some front matter next comes true
    lineage: "Lineage"

    def title(self, language: str) -> str:
        home = self.homes.get(language)
        own = self.settings.of_language(language).title
        return own or self.settings.title or (home.title if home else "")

    def trail(self, page: Page) -> list[Page]:
        """The branches above a page, from its language's home down."""
        trail = []
        above = self.lineage.parent(page)
        if above is None and not page.visibility.on_map:
            home = self.homes.get(page.language)
            return [home] if home and home.url != page.url else []
        while above:
            trail.append(above)
            above = self.lineage.parent(above)
        return trail[::-1]

    def neighbours(self, page: Page) -> tuple[Page | None, Page | None]:
        """The pages before and after a chapter, across its whole textbook."""
        return self.lineage.neighbours(page)


class Shape:
    """Tables of a tree as it was assembled, each made on first need."""

    def __init__(self, homes: Iterable[Page], off_map: Iterable[Page]) -> None:
        self.homes, self.off_map = tuple(homes), tuple(off_map)

    @cached_property
    def parents(self) -> dict[Page, Page]:
        return {child: page for page in descend(self.homes) for child in page.children}

    @cached_property
    def by_path(self) -> dict[str, Page]:
        return {page.record.path: page for page in chain(self.parents, self.homes, self.off_map)}

    @cached_property
    def neighbours(self) -> dict[Page, tuple[Page | None, Page | None]]:
        found: dict[Page, tuple[Page | None, Page | None]] = {}
        for book in descend(self.homes):
            if book.kind == "textbook":
                pages = [page for page in descend([book]) if page.url and page.kind != "article"]  # not a PDF
                found.update(zip(pages, zip([None, *pages], [*pages[1:], None], strict=False), strict=False))
        return found


class Lineage(Struct, frozen=True):
    """Finds pages by their place. A Site with new labels keeps the earlier one's tables, and names its new pages."""

    shape: Shape
    newest: Mapping[Page, Page] = {}  # a page as it was assembled -> its newest version
    assembled: Mapping[Page, Page] = {}  # the reverse

    def current(self, page: Page | None) -> Page | None:
        return page and self.newest.get(page, page)

    def parent(self, page: Page) -> Page | None:
        return self.current(self.shape.parents.get(self.assembled.get(page, page)))

    def neighbours(self, page: Page) -> tuple[Page | None, Page | None]:
        before, after = self.shape.neighbours.get(self.assembled.get(page, page), (None, None))
        return self.current(before), self.current(after)

    def page_of(self, path: str) -> Page | None:
        return self.current(self.shape.by_path.get(path))


def heading(title: str, key: str, language: str, inherited: Inherited) -> Page:
    """A name on the map for the pages below it, with no page of its own."""
    return Page("", "", key, title, "", "section", language, "", Visibility.NO_ADDRESS, NO_RECORD, inherited)


def descend(branches: Iterable[Page]) -> Iterator[Page]:
    """Every page and heading of these branches, in reading order."""
    stack = [iter(branches)]
    while stack:
        for page in stack[-1]:
            yield page
            if page.children:
                stack.append(iter(page.children))
                break
        else:
            stack.pop()
