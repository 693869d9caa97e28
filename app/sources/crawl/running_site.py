"""Crawls a running site for its map: robots.txt, the home page, the sitemaps, and then the links."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from ...disk.read import MAX_FILE_BYTES
from ...model.addresses import is_hosts_own, origin
from ...model.problems import Failure, Problem, error, warning
from ...model.protocol import MAX_URL_LENGTH
from ...model.robots import Robots
from ...model.robots_part import text_of
from ...model.settings import Settings
from ...model.urls import encode
from ...model.wording import counted
from ...workers import Advance
from ..fetch.server import Server
from ..fetch.source import Unreadable
from ..html.links import base_for
from ..html_site.host_pages import is_at_map
from ..html_site.kinds import is_archive_by_date, is_attachment, is_view_of
from ..sitemaps.existing import Sitemap, read_sitemaps
from ..sitemaps.places import USUAL_NAMES, named_sitemaps
from .answers import Answer, Asker, Scope
from .entrance import KEPT, fetch_home, fetch_not_found, fetch_robots
from .frontier import PATIENCE, Frontier
from .old_addresses import old_answers
from .reader import Reader

# An address that ends in such a name is a file, or a page that only shows one.
NAMES_A_FILE = re.compile(
    r"\.(?:7z|apk|atom|avif|avi|bmp|bz2|csv|deb|dmg|docx?|eot|epub|exe|flac|gif|gz|ico|ics|iso|jar|jpe?g|m4[av]|mkv|mov"
    r"|mp[34]|msi|od[pst]|og[agv]|otf|pdf|png|pptx?|ps|rar|rpm|rss|rtf|svgz?|t[ag]r|tgz|tiff?|ttf|wav|web[mp]|whl"
    r"|woff2?|xlsx?|xz|zip)(?:$|[?&])",
    re.IGNORECASE,
).search
MOST_COPIES = 20  # of one page whose links are followed. A relative link can make copies without end
PATIENCE_WITH_SITEMAP = 5


class Crawled(Struct):
    """All that a crawl found, as it is kept for the next run and for other commands."""

    base: str
    other_bases: list[str]  # under which its pages may name each other
    robots: bytes
    sitemaps: list[Sitemap]  # the site's own
    answers: dict[str, Answer] = {}
    disallowed: list[str] = []
    excluded: list[str] = []
    at_map: dict[str, bytes] = {}  # the HTML of each page that may have a place for the map
    at_old_addresses: dict[str, str] = {}  # what stands at each key of [redirects], if anything
    given_up: dict[str, int] = {}  # each shape of address, with the number that were not fetched
    requests: int = 0
    problems: list[Problem] = []
    listed: int = 0  # how many pages went on the map


def crawl_site(
    settings: Settings,
    earlier: Crawled | None,
    once_listed: Callable[[str], bool],
    is_excluded: Callable[[str], bool],
    advance: Advance,
) -> Crawled:
    """Both callables take a page's name. `once_listed` tells what a sitemap listed before ours replaced it.

    Raises Failure.
    """
    base = settings.origin.url
    with closing(Server(origin(base), origin(base))) as server:
        problems: list[Problem] = []
        text = fetch_robots(server, base, bool(earlier and earlier.robots), problems)
        robots = Robots(text_of(text))
        server.slow_down(robots.delay)
        others = [f"{settings.base_url}/"] if settings.base_url else []
        asker = Asker(
            server,
            Scope(base, *others),
            zone=settings.timezone,
            earlier=earlier.answers if earlier else {},
            with_text=settings.reads_text,
        )
        reader = Reader(asker, robots, advance)
        home = fetch_home(reader, server)
        if (named := base_for(home.page.file, home.page.canonical)) and not asker.scope[f"{named}/"]:
            # A copy of a site still names the original in its links, so the home page is read again.
            others.append(f"{encode_base(named)}/")
            reader = Reader(replace(asker, scope=Scope(base, *others)), robots, advance)
            home = fetch_home(reader, server)
        reader.asker = replace(reader.asker, not_found=fetch_not_found(reader, home))
        crawled = Crawled(base, others, text, own_sitemaps(reader, home, settings.map.path), reader.answers)
        crawled.problems = problems
        crawl = Crawl(reader, home, crawled, settings, is_excluded)
        has_evidence = crawled.sitemaps and not any(sitemap.failure for sitemap in crawled.sitemaps)
        crawl.run([] if has_evidence else [url for url in asker.earlier if once_listed(asker.scope.file_of(url))])
        if server.has_halted:
            raise Failure(error("unreachable", base, server.reason, KEPT))
        crawl.settle_failures()
        crawl.fetch_places_for_map()
        crawled.at_old_addresses = old_answers(reader, settings, earlier.at_old_addresses if earlier else {})
        crawled.requests = server.pace.requests
        return crawled


def encode_base(base: str) -> str:
    start = origin(f"{base}/")
    return start + encode(base.removeprefix(start))


def own_sitemaps(reader: Reader, home: Answer, map_path: str) -> list[Sitemap]:
    """Ours, once uploaded, are no evidence."""

    def locate(url: str) -> str:
        return own if (own := reader.asker.scope[url]) and reader.may_ask(own) else ""

    def read(urls: Iterable[str]) -> list[Sitemap]:
        found = read_sitemaps(
            reader.source, filter(None, map(locate, urls)), locate, lambda s: s.is_styled_by(map_path)
        )
        return [each for each in found.values() if each.failure or each.lastmods or each.children]

    base, named = reader.asker.scope.base, named_sitemaps(reader.robots, home.page.sitemaps)
    found = read(named) or next(filter(None, (read([base + name]) for name in USUAL_NAMES)), [])
    return [sitemap for sitemap in found if not sitemap.is_styled_by(map_path)]


class Crawl:
    def __init__(
        self, reader: Reader, home: Answer, crawled: Crawled, settings: Settings, is_excluded: Callable[[str], bool]
    ) -> None:
        self.reader, self.crawled, self.settings, self.is_excluded = reader, crawled, settings, is_excluded
        self.home, self.scope, self.earlier = home, reader.asker.scope, reader.asker.earlier
        self.frontier = Frontier(reader, self.links_of, self.is_content)
        self.copies = Counter[object]()
        self.asked_as: dict[str, str] = {}  # each link that was met -> the address to ask for, or ""
        self.with_index: dict[str, str] = {}  # a folder's address -> the link to its index.html that it stands for
        self.pages = 0

    def run(self, remembered: list[str]) -> None:
        """Raises Failure past the limit of pages."""
        frontier, most = self.frontier, self.settings.origin.max_pages
        listed = self.scope.among(tuple(url for sitemap in self.crawled.sitemaps for url in sitemap.lastmods))
        listed = tuple(filter(self.is_wanted, listed))
        frontier.add([self.scope.base, self.home.url, *listed, *filter(self.is_wanted, remembered)])
        while frontier.step(max(most + 1 - self.pages, 1)):
            if len(frontier.failed) > max(100, len(self.reader.answers) // 2):  # the site is plainly down
                raise self.outage(frontier.failed)
            if self.pages > most or len(self.reader.answers) > 2 * most + 100:
                shape, count = frontier.largest_shape()
                message = (
                    f"the site has over {counted(most, 'page')}, and {count:,} addresses look like {unquote(shape)}"
                )
                hint = "if those never end, name them under exclude in twinmap.toml; else raise --max-pages"
                raise Failure(error("too-many", self.scope.base, message, hint))
            # Where a sitemap names most pages, the lists that lead to them are seldom needed.
            frontier.patience = PATIENCE_WITH_SITEMAP if 2 * len(listed) > len(frontier.content) else PATIENCE
        self.crawled.given_up = frontier.given_up()

    def is_content(self, answer: Answer) -> bool:
        page = answer.page
        self.pages += answer.is_html
        self.copies[page.likeness] += bool(page.likeness)
        if not (answer.is_page and answer.is_html) or page.noindex or page.asks_password or page.is_map:
            return False
        is_copy = page.canonical and self.scope[page.canonical] != answer.url
        is_list = page.teasers and not page.paragraphs
        before = self.reader.answers.get(self.frontier.found_on[answer.url], self.home)
        is_repeat = self.copies[page.likeness] > 1 or is_view_of(page, before.page, self.home.page)
        return not (is_copy or is_list or is_repeat or is_archive_by_date(page) or is_attachment(page))

    def links_of(self, answer: Answer) -> Iterator[str]:
        page = answer.page
        if answer.has_failed and answer.url in self.earlier:
            page = self.earlier[answer.url].page
        if not answer.is_page and answer.url in self.with_index:
            self.frontier.add([self.with_index.pop(answer.url)])
        if page.is_map or self.copies[page.likeness] > MOST_COPIES:
            return
        if page.category and not page.nofollow and (category := self.address_for(page.category.link)):
            self.frontier.add([category])
        links = (answer.redirect, *page.onward)
        if self.repeats_home(answer):
            return  # the answer for an unknown address, whose relative links would start the site again
        original = self.scope[page.canonical]
        if original and not answer.url.startswith(original.rstrip("/")) and page.paragraphs and not page.teasers:
            # Its original has the same links, but for those that are about this address, as "redirected from" is.
            links = (original, *(link for link in links if "?" not in link))
        yield from filter(None, map(self.address_for, links))

    def repeats_home(self, answer: Answer) -> bool:
        return answer is not self.home and bool(answer.page.digest) and answer.page.likeness == self.home.page.likeness

    def address_for(self, link: str) -> str:
        """Nearly every server gives a/index.html at a/, and one request does for both."""
        if link not in self.asked_as:
            url = self.scope[link]
            if url.endswith("/index.html") and "?" not in url and url not in self.frontier.found_on:
                shorter = self.reader.answers.get(url.removesuffix("index.html"))
                if shorter is None or shorter.is_page:
                    url = url.removesuffix("index.html")
                    self.with_index[url] = self.scope[link]
            self.asked_as[link] = url if url and self.is_wanted(url) else ""
        return self.asked_as[link]

    def is_wanted(self, url: str) -> bool:
        if NAMES_A_FILE(url, len(origin(url))) or len(url) > MAX_URL_LENGTH or is_hosts_own(url):
            return False
        if self.is_excluded(self.scope.file_of(url)):
            self.crawled.excluded.append(url)
        elif not self.reader.may_ask(url):
            self.crawled.disallowed.append(url)
        else:
            return True
        return False

    def settle_failures(self) -> None:
        """A page that still fails keeps its last record. Raises Failure if many do."""
        answers, failed = self.reader.answers, self.frontier.failed
        if len(failed) > max(3, len(answers) // 10) or 2 * len(failed) > max(len(answers), 2):
            raise self.outage(failed)
        refused = [url for url, answer in answers.items() if answer.status == 403]
        if refused and (again := self.reader.asker.ask(self.home.url)) and again.status == 403:
            raise self.outage(refused)  # a firewall has shut us out on the way
        for url in failed:
            kept = self.earlier.get(url)
            fate = "keeps its last record" if kept and kept.is_page else "is left out"
            self.crawled.problems.append(warning("unreachable", url, f"{answers[url].fault}, so it {fate}"))
            answers[url] = kept or answers[url]
        for sitemap in self.crawled.sitemaps:
            if sitemap.failure or not sitemap.is_whole:
                message = f"this sitemap was not read in full: {sitemap.failure or 'it breaks off, or is too large'}"
                self.crawled.problems.append(warning("unreachable", sitemap.url, message, "run twinmap audit on it"))

    def outage(self, failed: list[str]) -> Failure:
        first = self.reader.answers[failed[0]]
        message = f"{len(failed):,} of {counted(len(self.reader.answers), 'page')} failed; as for {first.url}, "
        return Failure(error("unreachable", self.scope.base, message + first.fault, KEPT))

    def fetch_places_for_map(self) -> None:
        """The page at the map's address is asked for even if nothing links to it, since ours will take its place."""
        reader, map_path = self.reader, self.settings.map.path
        own = self.scope.base + encode(map_path[1:])
        there = reader.asker.ask(own) if own not in reader.answers and reader.may_ask(own) else None
        if there and there.is_page and there.page.digest and not self.repeats_home(there):
            reader.answers[own] = there
        pages = (answer for answer in (*reader.answers.values(), there) if answer and answer.is_page)
        for url in {answer.url: None for answer in pages if is_at_map(answer.page.file, map_path)}:
            with suppress(Unreadable), reader.source.open(url, MAX_FILE_BYTES, wanted="html") as reply:
                if reply.status == 200:
                    self.crawled.at_map[self.scope.file_of(url)] = reply.body.read(MAX_FILE_BYTES)
