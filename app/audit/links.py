"""Follows a site's own links, and holds what they reach against what its sitemaps list."""

import sys
from collections import Counter
from itertools import count

from ..model.addresses import normal
from ..model.urls import encode
from ..model.wording import counted
from ..sources.crawl.answers import Answer
from ..sources.crawl.frontier import Frontier, shape_of
from ..sources.fetch.folder import Folder
from ..sources.html.files import html_files
from ..sources.html.links import spellings
from .broken import check_targets
from .findings import Depth
from .inspector import Inspector
from .listable import listable

# A server can make up addresses without end, as a calendar does.
FEWEST_UNLISTED_REQUESTS = 1000
REQUESTS_WITHOUT_SITEMAP = 10_000
MAP_NAMES = ("sitemap", "site-map", "site_map")


def follow_links(reader: Inspector) -> bool:
    """Reads all that links reach from the home page and the listed pages. Says whether it came to an end."""
    visit, seen, taken = reader.visit, set[str](), set[str]()
    shapes = {shape_of(url) for url in visit.pages if "?" in url}

    def may_send(url: str, answer: Answer) -> bool:
        """To a server, a query may mean a search or an action. With no sitemap to go by, we do as crawlers do."""
        if visit.pages:
            return shape_of(url) in shapes
        return url == answer.redirect or url in answer.page.onward

    def links_of(answer: Answer) -> list[str]:
        new = set((answer.redirect,) if answer.redirect else answer.links) - seen
        own = {reader.as_asked(url) for url in new if url.startswith(visit.base)}
        wanted = sorted(url for url in own if "?" not in url or may_send(url, answer))
        seen.update(wanted)
        return wanted

    def is_content(answer: Answer) -> bool:
        taken.add(answer.url)
        return "?" not in answer.url or (answer.is_page and not (answer.page.noindex or answer.canonical))

    listed = len(visit.pages)
    most = listed + max(listed, FEWEST_UNLISTED_REQUESTS) if listed else REQUESTS_WITHOUT_SITEMAP
    frontier = Frontier(reader, links_of, is_content)
    frontier.add([visit.base, *visit.pages])
    while frontier.step(most - len(taken) if reader.is_served else sys.maxsize):
        pass
    return not frontier.was_halted and all(
        frontier.is_barren(shape) for shape in frontier.open.values() if shape.waiting
    )


def read_unlinked(reader: Inspector) -> list[Answer]:
    """The other pages of a folder, such as the 404 page. A file with no title is taken for a part of a template."""
    source = reader.source
    if not isinstance(source, Folder):
        return []
    read = {answer.name for answer in reader.answers.values()}
    files = (file for file in html_files(str(source.root)) if source.shown + file not in read)
    urls = [normal(source.base + encode(spellings(file)[0])) for file in files]
    reader.read(urls, "Reading unlinked pages")
    pages = [page for page in map(reader.answers.get, urls) if page and page.page.title and page.name not in read]
    links = set[str]().union(*(page.links for page in pages))
    reader.read_through_redirects(map(reader.as_asked, sorted(links)), "Following links")
    return pages


def check_links(reader: Inspector, site: str) -> int:
    """Gives the number of pages that were read."""
    visit, findings = reader.visit, reader.visit.findings
    is_whole = follow_links(reader)
    graph = LinkGraph(reader)
    pages = sorted(graph.pages, key=lambda page: (page.name in graph.maps, page.name not in graph.home, page.name))
    pages = [page for page in pages if page.is_html] + read_unlinked(reader)
    check_targets(reader, pages)
    if pages:
        findings.checked |= {"links", "anchors", "files"}
    if reader.source.has_halted and not findings.tally["error", "unchecked"]:
        message = f"not every link and file was checked: {reader.source.reason}"
        findings.add("error", "unchecked", visit.source.name(visit.base), 0, message, "try again later")
    if cut := sum(answer.is_cut for answer in graph.pages):
        findings.notes.append(f"Only the links in the first 10 MB of {counted(cut, 'long page')} were followed.")
    if not graph.links:
        findings.notes.append("No page links to another in its HTML, so orphans and clicks were not counted.")
        return len(pages)
    # One sitemap may be only a part of the site's.
    if visit.pages and visit.complete and (visit.is_site or visit.named.keys() <= visit.visited):
        graph.check_unlisted(site)
    if not is_whole:
        findings.notes.append("Not every link was followed, so orphans and clicks were not counted.")
    elif visit.pages:
        findings.checked.add("linked")
        graph.check_orphans()
        findings.click_depth = graph.click_depth()
    return len(pages)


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

    def check_unlisted(self, site: str) -> None:
        """A page that Twinmap's map shows was left out of the sitemap on purpose."""
        on_our_map = (url for page in self.pages if page.page.is_map for url in page.links)
        accounted = {answer.name for url in {*self.visit.pages, *on_our_map} for answer in self.reader.route(url)}
        others = [page for page in self.pages if page.name not in accounted and page.name not in self.maps]
        names = listable(self.reader, others, site)
        linkers = self._linkers(self.pages) if names else {}
        for page in others:
            if page.name in names and page.name in linkers:
                message = f"{page.url} is in no sitemap, though {linkers[page.name]} links to it"
                self.findings.add("warning", "unlisted", page.name, 0, message, "list it, or mark it noindex")

    def check_orphans(self) -> None:
        reached = self._clicks(through_maps=False)
        orphans = [page for name, page in self.listed.items() if name not in reached and page.is_page]
        orphans = [page for page in orphans if page.name not in self.maps and page.is_html]
        if not orphans:
            return
        on_maps = self._linkers([page for page in self.pages if page.name in self.maps])
        on_pages = self._linkers([page for page in self.pages if page.name not in self.maps])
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

    def _linkers(self, pages: list[Answer]) -> dict[str, str]:
        """Each page that these link to, with one that does. A page's link to itself does not count."""
        linkers: dict[str, set[str]] = {}
        settled: set[str] = set()  # with two pages linking, one of them is another
        for page in pages:
            for url in set(page.links) - settled:
                linkers.setdefault(url, set()).add(page.name)
                if len(linkers[url]) > 1:
                    settled.add(url)
        pairs = ((each.name, linkers[url]) for url in sorted(linkers) for each in self._reached_by(url))
        return {name: min(names - {name}) for name, names in pairs if names != {name}}


def _is_map(page: Answer) -> bool:
    """Other tools' maps are known only by their names."""
    name = page.url.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    return page.page.is_map or name.partition(".")[0].lower() in MAP_NAMES
