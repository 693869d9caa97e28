"""What was read of a site of HTML, from a folder or from a server, before anything is decided."""

import re
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import parse_qsl, unquote

from msgspec import Struct
from msgspec.structs import replace

from ..disk.paths import relative
from ..model.problems import Failure, Problem, error, warning
from ..model.settings import Settings
from ..sources.exclusions import pattern_matcher
from ..sources.html.links import Files, spellings
from ..sources.html.page import HtmlPage
from ..sources.html_site.choices import NO_CHOICES, Choices
from ..sources.html_site.host_pages import Host
from ..sources.html_site.selection import Reason
from .settings import missing_base_url
from .validation import Invalid, tidy_base_url

LOCAL_HOST = re.compile(r"//(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)").search


class OwnSitemap(Struct):
    """What the site's own sitemap files say, taken together."""

    lastmods: dict[str, str] = {}  # by the address of each page that they list
    files: list[str] = []  # their paths from the site's top, each after its index
    is_list: bool = False  # sitemap.xml is a list of pages, not an index
    has_dead_address: bool = False
    saved_at: float = 0
    evidence: frozenset[str] = frozenset()  # a hash for each file
    is_whole: bool = True  # if not, what is remembered of it counts instead


class Reading(Struct, frozen=True, kw_only=True):
    settings: Settings  # with the site's address
    pages: Mapping[str, HtmlPage]  # but for those of our map, and those with a place for it
    files: Files
    hosts: Mapping[str, Host]
    sitemap: OwnSitemap
    remembered: Choices = NO_CHOICES
    hidden: Mapping[str, Reason]  # by the host or the server. Some are no pages
    starts: Iterable[str] = ()  # known to be public, besides the home page
    owners_robots: bytes
    earlier_rules: str  # in our part of robots.txt
    saved_at: Callable[[str], float]
    public_address: Callable[[str], str]  # of the picture or the document at a link; "" if visitors cannot get it
    hrefs: Mapping[str, str] = {}  # from the site's top, where a server has settled the spelling
    problems: list[Problem] = []


def shown(settings: Settings, file: str) -> str:
    """A page's name in messages: its path from the site's folder, or its address on the server."""
    origin = settings.origin
    if origin.url:
        return origin.url + (spellings(file)[0] if file and "?" not in file else file)
    folder = relative(origin.output, origin.root)
    return file if folder == "." else f"{folder}/{file}"


def with_base_url(settings: Settings, canonical: str, in_sitemap: str, problems: list[Problem]) -> Settings:
    """The pages may have been built for another address than the one that is given, such as a preview's."""
    found = {base for base in (canonical, in_sitemap) if base and not LOCAL_HOST(base)}
    base_url = found.pop() if len(found) == 1 else settings.origin.url
    if base_url and (not settings.base_url or settings.origin.has_guessed_base_url):
        try:
            settings = replace(settings, base_url=tidy_base_url(base_url))
        except Invalid:
            raise Failure(missing_base_url(settings)) from None
    if not settings.base_url:
        raise Failure(missing_base_url(settings))
    is_staged = settings.origin.url.startswith(f"{canonical}/")
    if canonical and not is_staged and Files((), [settings.base_url]).path(f"{canonical}/") != "":
        problems.append(built_for_another(settings, canonical))
    return settings


def copies_by_scheme(reading: Reading) -> dict[str, Reason]:
    """To a crawler, http:// and https:// are two sites. If most pages name the other, it was only built for that."""
    scheme, _, rest = reading.settings.base_url.partition(":")
    other = f"{'http' if scheme == 'https' else 'https'}:{rest}/"
    copies = {file: Reason.COPY for file, page in reading.pages.items() if page.canonical.startswith(other)}
    if 2 * len(copies) <= len(reading.pages):
        return copies
    reading.problems.append(built_for_another(reading.settings, other.removesuffix("/")))
    return {}


def built_for_another(settings: Settings, canonical: str) -> Problem:
    message = f"the pages name {canonical} as their canonical site, so crawlers may ignore {settings.base_url}"
    return warning("canonical", shown(settings, ""), message, "build them for the address that you map")


def matcher(settings: Settings, patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Tells the pages that `include` or `exclude` names, by any of their spellings."""
    if not patterns:
        return lambda file: False
    # People copy them from the browser, or write them from the site's folder.
    starts = {start for start in (shown(settings, ""), f"{settings.base_url}/") if start.strip("/")}
    within = (
        f"/{unquote(each.removeprefix(start))}" for each in patterns for start in starts if each.startswith(start)
    )
    matches = pattern_matcher(replace(settings, exclude=(*(each for each in within if each != "/"), *patterns)))
    return lambda file: any(map(matches, filter(None, (*spellings(file), *names_in_query(file)))))


def names_in_query(file: str) -> tuple[str, ...]:
    """A page with a query is also known by its path, by its parameters' names, and by their values, as a wiki's is."""
    path, _, query = file.partition("?")
    values = dict(parse_qsl(query, keep_blank_values=True))
    return (path, f"{path}?{'&'.join(sorted(values))}", *values.values()) if query else ()


def at_maps_address(settings: Settings, file: str) -> Failure:
    hint = 'put a paragraph of only [twinmap] in it, or move the map with path = "/site-map/" under [map]'
    return Failure(error("clash", shown(settings, file), "this page is at the map's address", hint))
