"""Turns a Site into plain data, and back in a third of the time that assembling it takes."""

from collections.abc import Mapping
from itertools import chain

from msgspec import Struct, msgpack

from ..model.problems import Problem
from ..model.records import Record, Video
from ..model.settings import Settings
from ..model.site import Kind, Lineage, Options, Page, Shape, Site, descend
from ..model.visibility import Inherited, Visibility

Number = int
"""A page's place among the stored ones."""


class StoredPage(Struct, frozen=True, array_like=True, gc=False):
    """None stands for the url, or for what the record's label says, so that the two share one string again."""

    url: str
    href: str | None
    key: str | None
    title: str | None
    description: str | None
    kind: Kind
    language: str
    lastmod: str | None
    visibility: str
    record: str | Record  # only its path, where a source gave it as it is
    inherited: int
    children: tuple[Number, ...]
    size: int
    number: str
    order: float | None
    outline_item: str


class StoredSite(Struct, frozen=True):
    all_pages: list[bytes]  # each after its children, and encoded a few at a time, which saves 15 MB
    inherited: list[Inherited]
    homes: dict[str, Number]
    off_map: list[Number]
    pages: list[Number]
    translations: dict[str, tuple[Number, ...]]
    # The rest is as in the Site.
    redirects: Mapping[str, str]
    files: Mapping[str, str]
    static: Mapping[str, str]
    images: Mapping[str, tuple[str, ...]]
    videos: Mapping[str, Video]
    robots_rules: str
    closed: frozenset[str]
    git_ignored: tuple[str, ...]
    knows_headings: bool
    problems: tuple[Problem, ...]
    next_change: float


AS_THEY_ARE = StoredSite.__struct_fields__[StoredSite.__struct_fields__.index("redirects") :]


def store(site: Site, records: Mapping[str, Record]) -> StoredSite:
    """The Site must be as it was assembled from these records, and not relabelled since."""
    off_map = site.lineage.shape.off_map
    pages = list(descend([*site.homes.values(), *off_map]))[::-1]
    numbers = {page: number for number, page in enumerate(pages)}
    inherited = {id(page.inherited): page.inherited for page in pages}
    places = {identity: place for place, identity in enumerate(inherited)}

    def stored(page: Page) -> StoredPage:
        url, record, label = page.url, page.record, page.record.label
        return StoredPage(
            url,
            None if page.href == url else page.href,
            None if page.key == url else page.key,
            None if page.title == label.title else page.title,
            None if page.description == label.description else page.description,
            page.kind,
            page.language,
            None if page.lastmod == label.lastmod else page.lastmod,
            page.visibility._name_,
            record.path if records.get(record.path) is record else record,
            places[id(page.inherited)],
            tuple(map(numbers.__getitem__, page.children)) if page.children else (),
            page.size,
            page.number,
            page.order,
            page.outline_item,
        )

    return StoredSite(
        [msgpack.encode(list(map(stored, pages[at : at + 2000]))) for at in range(0, len(pages), 2000)],
        list(inherited.values()),
        {language: numbers[home] for language, home in site.homes.items()},
        [numbers[page] for page in off_map],
        [numbers[page] for page in site.pages.values()],
        {url: tuple(map(numbers.__getitem__, versions)) for url, versions in site.translations.items()},
        *(getattr(site, name) for name in AS_THEY_ARE),
    )


def restore(stored: StoredSite, records: Mapping[str, Record], settings: Settings, options: Options) -> Site:
    pages: list[Page] = []
    visibilities, numbered = dict(Visibility.__members__), pages.__getitem__
    for each in chain.from_iterable(map(msgpack.Decoder(list[StoredPage]).decode, stored.all_pages)):
        url, record = each.url, records[each.record] if isinstance(each.record, str) else each.record
        pages.append(
            Page(
                url,
                url if each.href is None else each.href,
                url if each.key is None else each.key,
                record.label.title if each.title is None else each.title,
                record.label.description if each.description is None else each.description,
                each.kind,
                each.language,
                record.label.lastmod if each.lastmod is None else each.lastmod,
                visibilities[each.visibility],
                record,
                stored.inherited[each.inherited],
                tuple(map(numbered, each.children)) if each.children else (),
                each.size,
                each.number,
                each.order,
                each.outline_item,
            )
        )
    homes = {language: pages[number] for language, number in stored.homes.items()}
    off_map = list(map(numbered, stored.off_map))
    return Site(
        settings=settings,
        options=options,
        homes=homes,
        pages={page.url: page for page in map(numbered, stored.pages)},
        unserved={page.record.path: page for page in off_map if not page.visibility.served},
        translations={url: tuple(map(numbered, versions)) for url, versions in stored.translations.items()},
        lineage=Lineage(Shape(homes.values(), off_map)),
        **{name: getattr(stored, name) for name in AS_THEY_ARE},
    )
