"""Explains a page of a built folder, named by its file, its address or its source."""

import os

from ..check.spelling import Paths
from ..disk.paths import is_within, relative
from ..lastmod.changes import Changes
from ..load.built import BuiltSite
from ..model.addresses import origin, resolved
from ..model.problems import Failure, error
from ..model.site import Page
from ..model.visibility import Visibility
from ..outputs import Outputs
from ..sources.html.links import FOLDER
from ..sources.html_site.selection import Reason
from .account import Account, Fact, verdict
from .files import account_of_generated, verdict_on_file
from .origins import DATE_SOURCES, given_values
from .page import CAUSES, account_of_page, map_page_of, sitemap_of

NO_PAGE = (Reason.GONE, Reason.FAILED)
NO_DATE = "give the page a date, keep its source in git with the whole history, or keep .twinmap/ between runs"


def account_of_built(folder: BuiltSite, name: str) -> Account:
    """Raises Failure for a name that means nothing here."""
    site, outputs = folder.site, Outputs(folder.site)
    link = link_named(folder, name)
    own_name = folder.files.name_of(link)
    file = file_named(folder, name) or (own_name if own_name in folder.left_out else folder.files[link])
    if file is None:
        return account_of_absent(folder, outputs, name, f"/{folder.files.path(link) or ''}")
    if reason := folder.left_out.get(file):
        served = (
            "" if reason in NO_PAGE else "by the site" if site.settings.origin.url else "as a file of the built folder"
        )
        facts = verdict(served, why=reason.why, remedy=reason.remedy)
        return Account(folder.shown(file), [*facts, *source_of(folder, file)])
    page = site.pages.get(folder.addresses[file]) or site.unserved[folder.shown("") + file]
    visibility = page.visibility
    facts = verdict(
        f"at {site.settings.base_path}{page.href}",
        map_page_of(outputs, page) if visibility.on_map else "",
        sitemap_of(outputs, page.href) if visibility.in_sitemap else "",
        why=visibility.value,
        remedy=CAUSES[visibility][1] if visibility is Visibility.CLOSED else "",
    )
    problems = [problem for problem in site.problems if problem.file == page.record.path]
    return Account(folder.shown(file), [*facts, *values_of(folder, file, page), *source_of(folder, file)], problems)


def link_named(folder: BuiltSite, name: str) -> str:
    """A path is from the host's root. An address on a host that is not known to be the site's counts by its path."""
    base = folder.site.settings.origin.url or FOLDER
    link = resolved(f"{origin(base)}/", name)
    return link if not link or folder.files.path(link) is not None else origin(base) + link.removeprefix(origin(link))


def file_named(folder: BuiltSite, name: str) -> str | None:
    place, sources = folder.site.settings.origin, {source: file for file, source in folder.sources.items()}
    path = path_named(folder, name)
    return path and (sources.get(relative(path, place.root)) or folder.files.at(relative(path, place.output)))


def path_named(folder: BuiltSite, name: str) -> str | None:
    """The file on disk that has this name, from the current folder or the site's."""
    paths = os.path.realpath(name), os.path.join(folder.site.settings.origin.root, name)
    return next(filter(os.path.isfile, paths), None)


def values_of(folder: BuiltSite, file: str, page: Page) -> list[Fact]:
    site, (changed, source) = folder.site, folder.dates[file]
    origin = NO_DATE if not page.lastmod else DATE_SOURCES[source] if page.lastmod == changed else "the page's own date"
    return list(given_values(site, page, origin))


def source_of(folder: BuiltSite, file: str) -> list[Fact]:
    return [Fact("source", folder.sources[file])] if file in folder.sources else []


def account_of_absent(folder: BuiltSite, outputs: Outputs, name: str, url: str) -> Account:
    settings = folder.site.settings
    if row := folder.site.pages.get(url):  # of a list
        return account_of_page(outputs, Changes(), row)
    path = path_named(folder, name)
    if path and is_within(path, settings.origin.output):
        url = f"/{relative(path, settings.origin.output)}"
    if own := next(filter(outputs.get, (url, f"{url}/", url.removesuffix("index.html"))), None):
        return account_of_generated(outputs, own)
    file = os.path.abspath(settings.origin.output + url)
    if is_within(file, settings.origin.output) and os.path.isfile(file):
        return Account(folder.shown(url[1:]), verdict_on_file(outputs, url, "it is a file of the built folder"))
    if path:
        why = f"no page in {folder.shown('') or '.'} is known to be built from it"
        return Account(name, verdict(why=why, remedy="run the site's generator, and name the page by its address"))
    meant = Paths(folder.addresses.values()).closest(url)
    if settings.origin.url:
        hint = f"did you mean {meant}?" if meant else "link to it from a listed page, and run twinmap map again"
        raise Failure(error("unknown", name, "the last crawl fetched no page there, so it is on neither map", hint))
    hint = f"did you mean {meant}?" if meant else "run the site's generator first, or check the address"
    raise Failure(error("unknown", name, "the built folder has no such page, so it is on neither map", hint))
