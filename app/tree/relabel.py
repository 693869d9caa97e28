"""Gives a Site new labels and text without assembling it again. The work follows the number of edited pages."""

import dataclasses
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from ..model.content import DateSource
from ..model.records import Record
from ..model.site import Lineage, Page, Site
from .finder import is_wiki_link
from .visibility import VisibilityRules
from .warnings import script_warning


def relabel(
    site: Site, records: Iterable[Record], dates: Mapping[str, tuple[str, DateSource]], now: float
) -> Site | None:
    """The Site that assembling would give with these records. None if that takes more than new labels."""
    rules = VisibilityRules(site.settings, now, site.options.preview, None)
    edited: dict[Page, Page] = {}
    for record in records:
        page = site.lineage.page_of(record.path)
        if not page or not is_only_relabelled(site, page, record):
            return None
        title, description = record.label.title or page.title, record.label.description
        if not description and not page.record.label.description:
            description = page.description
        lastmod = rules.lastmod(record, dates)
        edited[page] = replace(page, record=record, title=title, description=description, lastmod=lastmod)
    if any(old.title != new.title for old, new in edited.items()) and redirects_by_title(site):
        return None
    renewed = with_ancestors(edited, site.lineage)
    pages, unserved, translations = dict(site.pages), dict(site.unserved), dict(site.translations)
    newest, assembled = dict(site.lineage.newest), dict(site.lineage.assembled)
    for old, new in renewed.items():
        first = assembled.pop(old, old)
        newest[first], assembled[new] = new, first
        if pages.get(old.url) is old:
            pages[old.url] = new
            versions = tuple(renewed.get(version, version) for version in site.translations.get(old.url, ()))
            translations.update((version.url, versions) for version in versions)
        elif old.record.path in unserved:
            unserved[old.record.path] = new
    problems = (problem for problem in site.problems if problem.kind != "language")
    return dataclasses.replace(
        site,
        homes={language: renewed.get(home, home) for language, home in site.homes.items()},
        pages=pages,
        unserved=unserved,
        translations=translations,
        problems=(*problems, *script_warning(site.settings, pages.values())),
        next_change=min(site.next_change, rules.next_change),
        lineage=Lineage(site.lineage.shape, newest, assembled),
    )


def redirects_by_title(site: Site) -> bool:
    return any(is_wiki_link(page.record.placement.traits.redirect_to) for page in site.lineage.shape.off_map)


def is_only_relabelled(site: Site, page: Page, new: Record) -> bool:
    old = page.record
    # Where a record has no title, or a home page no description, the tree finds one elsewhere.
    loses_own = bool(old.label.title and not new.label.title) or (
        page is site.homes.get(page.language) and bool(old.label.description and not new.label.description)
    )
    return (old.placement, old.problems) == (new.placement, new.problems) and not loses_own


def with_ancestors(edited: Mapping[Page, Page], lineage: Lineage) -> dict[Page, Page]:
    """A page holds its children, so each branch above an edited page is made anew."""
    depths: dict[Page, int] = {}
    for page in edited:
        way_up = [page]
        while above := lineage.parent(way_up[-1]):
            way_up.append(above)
        depths.update((each, depth) for depth, each in enumerate(reversed(way_up)))
    renewed: dict[Page, Page] = {}
    for page in sorted(depths, key=depths.__getitem__, reverse=True):
        children = tuple([renewed.get(child, child) for child in page.children])
        renewed[page] = replace(edited.get(page, page), children=children)
    return renewed
