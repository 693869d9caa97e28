"""Reads a running site, or takes what the last crawl of it found."""

import re
import time
from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from ..disk.state import load_cache, save_cache
from ..model.addresses import normal
from ..model.dates import day_before
from ..model.robots_part import SITEMAP_LINE, split_robots, text_of
from ..model.settings import Settings
from ..sources.crawl.answers import Answer, Scope
from ..sources.crawl.running_site import Crawled, crawl_site
from ..sources.fetch.source import MOST_REDIRECTS
from ..sources.html.links import Files, base_of_canonicals, is_on_the_web, stem_of
from ..sources.html.page import HtmlPage
from ..sources.html.scan import make_small, whole
from ..sources.html_site.choices import load_choices
from ..sources.html_site.host_pages import find_host_pages
from ..sources.html_site.selection import Reason, listed_spelling
from ..sources.sitemaps.places import MAIN
from ..workers import Advance, batches
from .old_addresses import free_on_server
from .reading import OwnSitemap, Reading, at_maps_address, matcher, with_base_url

YEAR = 365 * 86400  # seconds


class Part(Struct, frozen=True):
    """Of the cache, which is never in memory twice."""

    crawled: Crawled | None = None
    answers: list[Answer] = []


def last_crawl(settings: Settings) -> Crawled | None:
    parts = load_cache(settings.origin.state, "crawl", crawl_key(settings), Part)
    if crawled := next(parts, Part()).crawled:
        for part in parts:
            make_small([answer.page for answer in part.answers])
            crawled.answers.update((answer.url, answer) for answer in part.answers)
    return crawled


def save_crawl(settings: Settings, crawled: Crawled) -> None:
    groups = batches(list(crawled.answers.values()), 200)
    answers = (Part(answers=[replace(answer, page=whole(answer.page)) for answer in few]) for few in groups)
    first = Part(replace(crawled, answers={}))
    save_cache(settings.origin.state, "crawl", crawl_key(settings), chain([first], answers))


def crawl_key(settings: Settings) -> object:
    return settings.origin.url, settings.timezone, settings.reads_text


def crawl_again(settings: Settings, earlier: Crawled | None, advance: Advance | None) -> Crawled:
    choices, is_excluded = load_choices(settings.origin), matcher(settings, settings.exclude)

    def once_listed(file: str) -> bool:
        return listed_spelling(file, choices) is not None

    return crawl_site(settings, earlier, once_listed, is_excluded, advance or (lambda stage, done, total: None))


class ServedFiles(Files):
    """Finds pages by what the server answered, not by what a static host would."""

    def __init__(self, pages: Mapping[str, HtmlPage], crawled: Crawled, same: Mapping[str, str]) -> None:
        super().__init__(pages, (base.removesuffix("/") for base in (crawled.base, *crawled.other_bases)), same)
        self.scope, self.answers = Scope(crawled.base, *crawled.other_bases), crawled.answers
        # A wiki's home page is also at the likes of ?id=start, and so its section "a" is at a:start.
        homes = (
            each
            for each in self.answers.values()
            if self.scope[each.redirect or each.page.canonical] == self.scope.base
        )
        names = (stem_of(self.scope.file_of(answer.url)).rpartition("/")[2] for answer in homes)
        self.index_name = next(filter(str.isalpha, names), "")

    def find(self, link: str) -> str | None:
        url = self.scope[link]
        for _ in range(MOST_REDIRECTS):
            if (answer := self.answers.get(url)) and answer.redirect and not answer.is_html:
                url = self.scope[answer.redirect]
        return self.files.get(self.name_of(url))

    def name_of(self, link: str) -> str:
        return self.scope.file_of(url) if (url := self.scope[link]) else ""


def read_server(settings: Settings, crawled: Crawled) -> Reading:
    """Raises Failure."""
    scope, problems = Scope(crawled.base, *crawled.other_bases), list(crawled.problems)
    lastmods = {scope[url]: lastmod for sitemap in crawled.sitemaps for url, lastmod in sitemap.lastmods.items()}
    lastmods.pop("", None)
    hosts = find_host_pages(crawled.at_map, crawled.at_map.__getitem__)
    # Of two addresses with one name, the one that is a page counts, and then the one that the sitemap lists.
    ranked = sorted(crawled.answers.values(), key=lambda each: (each.is_page, each.url in lastmods, -len(each.url)))
    by_file = {scope.file_of(answer.url): answer for answer in ranked}
    by_file = {file: by_file[file] for file in sorted(by_file) if file not in hosts and not by_file[file].page.is_map}
    answers = {file: answer for file, answer in by_file.items() if answer.is_html}
    pages = {file: page_of(answer) for file, answer in answers.items()}
    if home := crawled.answers[scope.base].redirect:
        pages["index.html"] = HtmlPage("index.html", redirect=home)
    same = same_pages(answers, lastmods)
    files = ServedFiles(pages, crawled, same)
    if at_map := next(
        (file for file in pages if f"/{file.removesuffix('index.html').rstrip('/')}/" == settings.map.path), ""
    ):
        raise at_maps_address(settings, at_map)
    canonical = base_of_canonicals((file, page.canonical) for file, page in pages.items())
    settings = free_on_server(with_base_url(settings, canonical, "", problems), crawled.at_old_addresses, problems)

    hidden = dict(no_pages(by_file, crawled, scope)) | dict.fromkeys(same, Reason.SAME)
    is_excluded, now = matcher(settings, settings.exclude), time.time()

    def public_address(link: str) -> str:
        if not (url := scope[link]):
            return link if is_on_the_web(link) else ""
        return "" if is_excluded(scope.file_of(url)) else "/" + url.removeprefix(scope.base)

    owners_robots, earlier_rules = split_robots(crawled.robots)
    return Reading(
        settings=settings,
        pages=pages,
        files=files,
        hosts=hosts,
        sitemap=own_sitemap(crawled, lastmods, scope, now),
        remembered=load_choices(settings.origin),
        hidden=hidden,
        owners_robots=for_public_address(owners_robots, scope, settings.base_url),
        earlier_rules=earlier_rules,
        saved_at=lambda file: answers[file].saved_at or now,
        public_address=public_address,
        hrefs={file: "/" + answer.url.removeprefix(scope.base) for file, answer in answers.items()},
        problems=problems,
    )


def page_of(answer: Answer) -> HtmlPage:
    return replace(answer.page, fault="the page is over the limit of 10 MB") if answer.is_cut else answer.page


def same_pages(answers: Mapping[str, Answer], listed: Mapping[str, str]) -> dict[str, str]:
    """Each page that only repeats another, as /a does /a/ and /a/?from=menu, with the one that counts."""

    def rank(file: str) -> tuple[bool, bool, bool, int]:
        return file != "index.html", answers[file].url not in listed, "?" in file, len(answers[file].url)

    kept: dict[object, str] = {}
    same = {}
    for file in sorted(answers, key=rank):
        page = answers[file].page
        is_marked = page.noindex or page.redirect or (page.canonical and file != "index.html")
        if page.likeness and not is_marked and (first := kept.setdefault(page.likeness, file)) != file:
            same[file] = first
    return same


def no_pages(by_file: Mapping[str, Answer], crawled: Crawled, scope: Scope) -> Iterator[tuple[str, Reason]]:
    """The addresses that links or sitemaps name, and that gave no page."""
    for urls, reason in ((crawled.excluded, Reason.EXCLUDED), (crawled.disallowed, Reason.DISALLOWED)):
        yield from ((scope.file_of(url), reason) for url in urls if scope.file_of(url) not in by_file)
    for file, answer in by_file.items():
        if answer.has_failed:
            yield file, Reason.FAILED
        elif answer.status in (401, 403):
            yield file, Reason.CLOSED
        elif answer.status != 200 and answer.redirect != f"{answer.url}/":
            yield file, Reason.REDIRECT if answer.redirect else Reason.GONE


def own_sitemap(crawled: Crawled, lastmods: dict[str, str], scope: Scope, now: float) -> OwnSitemap:
    answers = filter(None, map(crawled.answers.get, lastmods))
    is_forgotten = "" < max(lastmods.values(), default="") < day_before(now - YEAR)
    saved_at = max((sitemap.saved_at or now for sitemap in crawled.sitemaps), default=0)
    return OwnSitemap(
        lastmods,
        [sitemap.url.removeprefix(scope.base) for sitemap in crawled.sitemaps],
        is_list=any(each.url == scope.base + MAIN and not each.is_index for each in crawled.sitemaps),
        has_dead_address=any(answer.status in (404, 410) for answer in answers),
        saved_at=0 if is_forgotten else saved_at,
        is_whole=all(sitemap.is_whole for sitemap in crawled.sitemaps),
    )


def for_public_address(robots: bytes, scope: Scope, base_url: str) -> bytes:
    """A staging server's robots.txt names its sitemaps at its own address."""

    def moved(line: re.Match[bytes]) -> bytes:
        url = normal(text_of(line[1]))
        is_staged = url.startswith(scope.base) and scope.base != f"{base_url}/"
        return line[0].replace(line[1], f"{base_url}/{url.removeprefix(scope.base)}".encode()) if is_staged else line[0]

    return SITEMAP_LINE.sub(moved, robots)
