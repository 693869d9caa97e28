"""Gives each address one owner, and reports the clashes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from ..model.problems import Problem, error, warning
from ..model.protocol import MAX_URL_LENGTH, SAFE_URL_LENGTH
from ..model.settings import Settings
from ..model.site import Page
from ..model.urls import feed_urls, file_of, sitemap_names
from ..model.visibility import Visibility

REMEDY = "rename one of them, or give it another `slug` or `url`"
MAX_NAME_BYTES = 255  # of a file or folder, on all common file systems


class AddressBook:
    """The served pages by address, and those that must give way."""

    def __init__(self, settings: Settings, pages: Iterable[Page], incumbents: Mapping[str, Page]) -> None:
        self.settings = settings
        self.pages: dict[str, Page] = {}
        self.others: dict[str, str] = {}  # url -> the file or alias that has it
        self.others_folders: dict[str, str] = {}  # the folders that those need
        self.denied: dict[str, Visibility] = {}
        self.problems: list[Problem] = []
        names = ["robots.txt", "404.html", *(["llms.txt"] if settings.llms_txt else [])]
        names += [f"{settings.indexnow.key}.txt"] if settings.indexnow.key else []
        names += (url[1:] for url in feed_urls(settings).values())
        self.starts = (settings.map.path[:-1], "/sitemap", *(f"/{name}" for name in names))
        names = [sitemap_names(settings), *(re.escape(at) for at in self.starts if at != "/sitemap")]
        self.reserved = re.compile(rf"(?:{'|'.join(names)})(?:/|\Z)").match

        longest = min(SAFE_URL_LENGTH - len(settings.base_url), MAX_NAME_BYTES)
        starts, owners = self.starts, self.pages
        for page in pages:
            url = page.url
            if not url:
                continue
            if owners.setdefault(url, page) is not page:
                self.settle(owners[url], page, incumbents)
            elif url.startswith(starts) and self.reserved(url) and not is_not_found_page(page):
                message = f"the address {url} is one that Twinmap generates"
                remedy = ", or move the map with path under [map]" if url.startswith(starts[0]) else ""
                self.deny(page, error("clash", page.record.path, message, f"rename the page, or set its `url`{remedy}"))
            elif len(page.href) > longest:
                self.check_length(page)
        # A built folder has one file for /a/ and /a/index.html, and cannot hold a file /a beside a folder /a/.
        for url in [url for url in owners if url[-1] != "/" or "/index.html/" in url]:
            if owners[url].is_ours and (rival := self.page_in_the_way(url)):
                is_below = len(rival.url) > len(url) + 1
                self.settle(*((owners[url], rival) if is_below else (rival, owners[url])), incumbents)

    def deny(self, page: Page, problem: Problem) -> None:
        if page.is_generated:  # a generated listing gives up its address without an error
            self.denied[page.record.path] = Visibility.NO_ADDRESS
        else:
            self.denied[page.record.path] = Visibility.BROKEN
            self.problems.append(problem)

    def settle(self, first: Page, second: Page, incumbents: Mapping[str, Page]) -> None:
        """On a live site, the page that had the address keeps it."""
        holder = incumbents.get(second.url)
        if not second.is_generated and (first.is_generated or (holder and holder.record.path == second.record.path)):
            first, second = second, first
        self.pages[first.url] = first
        message = f"{second.record.path} and {first.record.path} would both be at {min(first.url, second.url)}"
        self.deny(second, error("clash", second.record.path, message, REMEDY))

    def check_length(self, page: Page) -> None:
        length = len(self.settings.base_url + page.href)
        message = f"the address has {length:,} characters when encoded, "
        hint = 'shorten the names, or set slugs = "ascii"'
        if length > MAX_URL_LENGTH:
            self.deny(page, error("too-long", page.record.path, f"{message}over the limit of {MAX_URL_LENGTH:,}", hint))
        elif has_long_name(page.url) and page.is_ours:
            message = f"a part of the address is over the limit of {MAX_NAME_BYTES} bytes for a file's name"
            self.deny(page, error("too-long", page.record.path, message, hint))
        elif length > SAFE_URL_LENGTH:
            message += f"and Yandex rejects any over {SAFE_URL_LENGTH:,}"
            self.problems.append(warning("long-address", page.record.path, message, hint))

    def page_in_the_way(self, url: str) -> Page | None:
        """Another page that needs the same name in a built folder, for a file or for a folder."""
        for rival in rivals(url):
            page = self.pages.get(rival) if rival != url else None
            # Another program's page has no file here, so it is in the way only of its own address.
            if page and (page.is_ours or rival.rstrip("/") == url.rstrip("/")):
                return page
        return None if url[-1] == "/" else self.folders.get(url)

    @cached_property
    def folders(self) -> dict[str, Page]:
        """Each folder that the pages need, with no closing slash, and a page in it."""
        parents = {url[: url.rfind("/", 0, -1) + 1]: page for url, page in self.pages.items() if page.is_ours}
        return {folder: page for parent, page in parents.items() for folder in folders_above(parent)}

    def holder_of(self, url: str) -> str:
        """What already stands at this address, or at its name in a built folder."""
        if page := self.pages.get(url) or self.page_in_the_way(url):
            return page.record.path
        if other := next(filter(None, map(self.others.get, rivals(url))), self.others_folders.get(url)):
            return other
        return "a file that Twinmap generates" if self.reserved(url) else ""

    def add_other(self, url: str, holder: str) -> None:
        self.others[url] = holder
        self.others_folders.update(dict.fromkeys(folders_above(url), holder))

    def admit(self, files: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """The files, as url and path, whose addresses are free. The owner's 404.html replaces ours."""
        for url, path in files:
            if holder := self.others.get(url) if url == "/404.html" else self.holder_of(url):
                message = f"{path} and {holder} would both be at {url}"
                self.problems.append(error("clash", path, message, "rename one of them"))
            else:
                self.add_other(url, path)
                yield url, path


def rivals(url: str) -> Iterator[str]:
    """The addresses that need the same file in a built folder, or a file where this one needs a folder."""
    name = f"/{file_of(url)}"
    yield f"{name}/"
    while name:
        yield name
        name, _, last = name.rpartition("/")
        if last == "index.html":
            yield f"{name}/"


def folders_above(url: str) -> Iterator[str]:
    while url := url.rpartition("/")[0]:
        yield url


def has_long_name(url: str) -> bool:
    return max(map(len, url.encode().split(b"/"))) > MAX_NAME_BYTES


def is_not_found_page(page: Page) -> bool:
    return page.url == "/404.html" and page.visibility is Visibility.NOT_FOUND_PAGE
