"""Works out where `redirect_to` pages and old addresses lead."""

import posixpath
from collections.abc import Iterator

from ..model.names import is_page
from ..model.problems import Problem, error, warning
from ..model.records import NO_RECORD, PLAIN
from ..model.site import Page, Site
from ..model.urls import (
    EXTERNAL,
    ORIGIN,
    BadAddress,
    encode,
    encode_external,
    full_address,
    language_root,
    map_root,
    old_url,
    own_url,
)
from ..model.visibility import Inherited, Visibility
from .clashes import MAX_NAME_BYTES, AddressBook, has_long_name
from .links import Links


def find_redirects(site: Site, addresses: AddressBook, problems: list[Problem]) -> dict[str, str]:
    settings, links = site.settings, Links(site)
    redirects: dict[str, str] = {}
    special = [page for page in site.pages.values() if page.record.placement.traits is not PLAIN]
    for page in special:
        if typed := page.record.placement.traits.redirect_to:
            try:
                redirects[page.url] = destination(links, page, typed)
                if not (EXTERNAL(typed) or site.options.hosted or links.target(page, typed)):
                    message = f'the redirect leads to "{typed}", where the site has no page'
                    problems.append(warning("dead-link", page.record.path, message, "check its spelling"))
            except BadAddress as fault:
                problems.append(error("redirect", page.record.path, *fault.args))
    for file, old, new in old_addresses(site, links, special, problems):
        if new == settings.base_url + encode(old) or redirects.get(old) == new:
            continue
        if holder := addresses.holder_of(old):
            message = f"the alias {old} is dropped, as {holder} is already there"
            problems.append(warning("alias", file, message, "remove the alias"))
        elif has_long_name(old):
            message = f"an alias is dropped, as a part of it is over the limit of {MAX_NAME_BYTES} bytes"
            problems.append(warning("alias", file, message, "remove the alias"))
        else:
            redirects[old] = new
            addresses.add_other(old, f"an alias in {file}")
    for language in () if site.options.maps_only or site.options.hosted else site.homes:
        guess = language_root(settings, language) + settings.map.path[1:]  # /ru/map/, for /map/ru/
        if not addresses.holder_of(guess):
            redirects[guess] = settings.base_url + encode(map_root(settings, language))
    return without_chains(site, redirects, problems)


def destination(links: Links, page: Page, typed: str) -> str:
    settings = links.site.settings
    if EXTERNAL(typed):
        if not ORIGIN(typed):
            raise BadAddress(f'"{typed}" is not a web address to redirect to', "start it with https:// or /")
        return full_address(settings, page.url, typed)
    target = links.target(page, typed)
    if target and target.is_live:
        href = links.href(target, typed) + "".join(typed.partition("#")[1:])
        return settings.base_url.removesuffix(settings.base_path) + encode_external(href)
    if target or not typed.startswith("/") or is_page(typed):
        raise BadAddress(f'the redirect leads to "{typed}", which is not published', "give a page's file or address")
    return full_address(settings, page.url, typed)  # may be a page that another tool makes


def old_addresses(
    site: Site, links: Links, pages: list[Page], problems: list[Problem]
) -> Iterator[tuple[str, str, str]]:
    """The file that asks for each, its url, and the full address that it leads to."""
    settings = site.settings
    for page in pages:
        for alias in page.record.placement.traits.aliases:
            # As in Hugo, one without a leading slash lies beside the page.
            typed = alias if EXTERNAL(alias) else posixpath.join(page.url.rstrip("/").rpartition("/")[0] + "/", alias)
            try:
                url = own_url(settings, language_root(settings, page.language), typed)
                yield page.record.path, url, settings.base_url + page.href
            except BadAddress as fault:
                report = warning if EXTERNAL(alias) or ".." not in alias else error
                problems.append(report("alias", page.record.path, *fault.args))
    for old, new in settings.redirects.items():
        try:
            url = old_url(settings, old)
            language = settings.languages[0]
            source = Page(url, url, url, "", "", "article", language, "", Visibility.REDIRECT, NO_RECORD, Inherited())
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(url), new)) + (
                "/" if new.endswith("/") else ""
            )
            yield settings.origin.file, url, destination(links, source, new if EXTERNAL(new) else beside)
        except BadAddress as fault:
            problems.append(warning("alias", settings.origin.file, *fault.args))


def without_chains(site: Site, redirects: dict[str, str], problems: list[Problem]) -> dict[str, str]:
    """Each redirect leads straight to the end of its chain."""
    onward = {site.settings.base_url + encode(url): to for url, to in redirects.items()}
    straight = {}
    for url, to in redirects.items():
        for _ in range(20):
            address, mark, fragment = to.partition("#")
            if address not in onward:
                straight[url] = to
                break
            to = onward[address]
            if "#" not in to:  # a browser carries the fragment along
                to += mark + fragment
        else:
            file = site.pages[url].record.path if url in site.pages else site.settings.origin.file
            problems.append(error("redirect", file, f"the redirect from {url} leads in a circle", "point it at a page"))
    return straight
