"""Follows a site's own links, and holds what they reach against what its sitemaps list."""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count, pairwise

from ..model.wording import counted
from ..sources.crawl.answers import Answer
from ..sources.crawl.frontier import Frontier
from ..sources.html.kinds import is_named_like_helper
from .findings import Depth
from .inspector import Inspector
from .urls import NOT_CONTENT

# A server can make up addresses without end, as a calendar does.
FEWEST_UNLISTED_REQUESTS = 1000
MAP_NAMES = ("sitemap", "site-map", "site_map")


def follow_links(reader: Inspector) -> bool:
    """Reads all that links reach from the home page and the listed pages. Says whether it came to an end."""
    visit, seen = reader.visit, set[str]()

    def links_of(answer: Answer) -> Iterator[str]:
        new = set((answer.redirect,) if answer.redirect else answer.links) - seen
        seen.update(new)
        # A folder ignores a query. To a server it may mean a search or an action, so it is not sent unless listed.
        paths = {url.partition("?")[0] for url in new if not (reader.is_served and "?" in url)}
        return (url for url in sorted(paths) if url.startswith(visit.base))

    most = len(visit.pages) + max(len(visit.pages), FEWEST_UNLISTED_REQUESTS) if reader.is_served else sys.maxsize
    frontier = Frontier(reader, links_of, lambda answer: True)
    frontier.add([visit.base, *visit.pages])
    while frontier.step(most - len(frontier.content)):
        pass
    return not frontier.was_halted and not frontier.open


def check_links(reader: Inspector) -> None:
    visit, findings = reader.visit, reader.visit.findings
    is_whole = follow_links(reader)
    graph = LinkGraph(reader)
    if not graph.links:
        findings.notes.append("No page links to another in its HTML, so links were not checked.")
        return
    if cut := sum(answer.is_cut for answer in graph.pages):
        findings.notes.append(f"Only the links in the first 10 MB of {counted(cut, 'long page')} were followed.")
    findings.checked.add("links")
    graph.check_targets()
    # One sitemap may be only a part of the site's.
    if visit.complete and (visit.is_site or visit.named.keys() <= visit.visited):
        graph.check_unlisted()
    if is_whole:
        findings.checked.add("linked")
        graph.check_orphans()
        findings.click_depth = graph.click_depth()
    else:
        findings.notes.append("Not every link was followed, so orphans and clicks were not counted.")


class LinkGraph:
    """Pages are told apart by `Answer.name`, so that /a/ and /a/index.html are one."""

    def __init__(self, reader: Inspector) -> None:
        self.reader, self.visit, self.findings = reader, reader.visit, reader.visit.findings
        self.pages = list({answer.name: answer for answer in reader.answers.values() if answer.is_page}.values())
        self.listed = {answer.name: answer for answer in map(reader.answers.get, self.visit.pages) if answer}
        self.links = set[str]().union(*(page.links for page in self.pages))
        self.home = {answer.name for answer in self._reached_by(self.visit.base) if answer.is_page}
        self.maps = {page.name for page in self.pages if _is_map(page)} - self.home
        self.first_maps = self.maps - self._further_map_pages()

    def check_targets(self) -> None:
        """One problem for each faulty address, however many pages link to it."""
        faults: dict[str, tuple[str, str, str]] = {}
        for url in self.links:
            route = self.reader.route(url)
            if not route or route[0].is_page:
                continue
            if fault := self.reader.dead_end(route):
                faults[url] = "dead-link", fault, "correct the link, or redirect that address"
            elif (hops := _hops(route)) > 1:
                hint = f"link to {route[-1].redirect or route[-1].url}, and redirect each old address straight there"
                faults[url] = "redirect-chain", f"redirects {hops} times", hint
        for url, pages in self._linking(set(faults)):
            kind, fault, hint = faults[url]
            self.findings.add("warning", kind, pages[0], 0, f"{_linked(pages)} to {url}, which {fault}", hint)

    def check_unlisted(self) -> None:
        accounted = {answer.name for url in self.visit.pages for answer in self.reader.route(url)} | self.maps
        unlisted: dict[str, Answer] = {}
        for url in self.links.difference(self.visit.pages):
            route = self.reader.route(url)
            if route and route[-1].name not in accounted and is_worth_listing(route[-1], self.reader):
                unlisted[url] = route[-1]
        for url, pages in self._linking(set(unlisted)):
            page = unlisted[url]
            if page.name not in accounted:
                accounted.add(page.name)
                message = f"{page.url} is in no sitemap, though {pages[0]} links to it"
                self.findings.add("warning", "unlisted", page.name, 0, message, "list it, or mark it noindex")

    def check_orphans(self) -> None:
        reached = self._clicks(through_maps=False)
        orphans = [page for name, page in self.listed.items() if name not in reached and page.is_page]
        orphans = [page for page in orphans if page.name not in self.maps and page.is_html]
        if not orphans:
            return
        on_maps = self._linked_from([page for page in self.pages if page.name in self.maps])
        on_pages = self._linked_from([page for page in self.pages if page.name not in self.maps])
        for page in orphans:
            if page.name not in on_pages:
                message = f"{'only a site map links' if page.name in on_maps else 'no page links'} to {page.url}"
            elif self.home:
                message = f"the pages that link to {page.url} are themselves cut off from the home page"
            else:
                continue
            hint = "link to it from a page that visitors reach, or take it out of the sitemap"
            self.findings.add("warning", "orphan", page.name, 0, message, hint)

    def click_depth(self) -> list[Depth]:
        if not self.home:
            self.findings.notes.append(f"There is no home page at {self.visit.base}, so clicks were not counted.")
            return []
        clicks = self._clicks(through_maps=True)
        for name in sorted((self.maps & self.listed.keys()) - clicks.keys()):
            self.findings.notes.append(f"No link leads to the site map at {self.listed[name].url}.")
        pages = Counter(clicks.get(name) for name, answer in self.listed.items() if answer.is_page)
        deepest = max((number for number in pages if number is not None), default=-1)
        rows = [Depth(number, pages[number]) for number in range(deepest + 1)]
        return [*rows, Depth(None, pages[None])] if pages[None] else rows

    def _further_map_pages(self) -> set[str]:
        """A long section of a Twinmap site links to these as the later pages of its own list."""
        ours = [page for page in self.pages if page.page.is_map]
        top = min((len(page.url) for page in ours), default=0)
        return {page.name for page in ours if page.name not in self.listed and len(page.url) > top}

    def _reached_by(self, url: str) -> list[Answer]:
        """A link to a copy counts for its canonical too."""
        route = self.reader.route(url)
        return route + self.reader.route(route[-1].canonical) if route and route[-1].canonical else route

    def _clicks(self, *, through_maps: bool) -> dict[str, int]:
        """The fewest clicks from the home page to each page that can be reached."""
        clicks: dict[str, int] = {}
        links, followed = {self.visit.base}, set[str]()
        for number in count():
            if not links:
                break
            followed |= links
            onward: set[str] = set()
            for url in links:
                for answer in self._reached_by(url):
                    if answer.name not in clicks:
                        clicks[answer.name] = number
                        if answer.is_page and (through_maps or answer.name not in self.first_maps):
                            onward.update(answer.links)
            links = onward - followed
        return clicks

    def _linked_from(self, pages: list[Answer]) -> set[str]:
        """The pages that these link to. A page's link to itself does not count."""
        linkers: dict[str, set[str]] = {}
        settled: set[str] = set()  # with two pages linking, one of them is another
        for page in pages:
            for url in set(page.links) - settled:
                linkers.setdefault(url, set()).add(page.name)
                if len(linkers[url]) > 1:
                    settled.add(url)
        return {each.name for url, names in linkers.items() for each in self._reached_by(url) if names != {each.name}}

    def _linking(self, urls: set[str]) -> Iterator[tuple[str, list[str]]]:
        """Each of these addresses in order, with the pages that link to it, maps last."""
        found: dict[str, list[str]] = {url: [] for url in sorted(urls)}
        for page in sorted(self.pages, key=lambda page: page.name in self.maps) if urls else ():
            for url in urls.intersection(page.links):
                found[url].append(page.name)
        yield from found.items()


def is_worth_listing(answer: Answer, reader: Inspector) -> bool:
    if not (answer.is_page and answer.is_html) or answer.page.noindex or answer.canonical or answer.page.is_map:
        return False
    is_aid = is_named_like_helper(answer.url.removeprefix(reader.visit.base)) or NOT_CONTENT.search(answer.url)
    return not is_aid and reader.visit.robots.allows(answer.url)


def _is_map(page: Answer) -> bool:
    """Other tools' maps are known only by their names."""
    name = page.url.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    return page.page.is_map or name.partition(".")[0].lower() in MAP_NAMES


def _hops(route: list[Answer]) -> int:
    """Redirects that the owner made, which leaves out a host's adding of a folder's slash."""
    urls = [answer.url for answer in route] + ([route[-1].redirect] if route[-1].redirect else [])
    return sum(after != before + "/" for before, after in pairwise(urls))


def _linked(pages: list[str]) -> str:
    return f"this page and {len(pages) - 1:,} more link" if pages[1:] else "this page links"
