"""Gives each address one owner, and reports the clashes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from ..model.problems import Problem, error, warning
from ..model.protocol import MAX_URL_LENGTH, SAFE_URL_LENGTH
from ..model.settings import Settings
from ..model.site import Page
from ..model.urls import file_of
from ..model.visibility import Visibility

REMEDY = "rename one of them, or give it another `slug` or `url`"
MAX_NAME_BYTES = 255  # of a file or folder, on all common file systems


class AddressBook:
    """The served pages by address, and those that must give way."""

    def __init__(self, settings: Settings, pages: Iterable[Page], incumbents: Mapping[str, Page]) -> None:
        self.settings = settings
        self.pages: dict[str, Page] = {}
        self.others: dict[str, str] = {}  # url -> the file or alias that has it
        self.denied: dict[str, Visibility] = {}
        self.problems: list[Problem] = []
        names = ["robots.txt", "404.html", *["llms.txt"] * settings.llms_txt]
        names += [f"{settings.indexnow.key}.txt"] if settings.indexnow.key else []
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
                remedy = ", or move the map with path under [map]" * url.startswith(starts[0])
                self.deny(page, error("clash", source_of(page), message, f"rename the page, or set its `url`{remedy}"))
            elif len(page.href) > longest:
                self.check_length(page)
        for url in [url for url in owners if url[-1] != "/" or ".html/" in url]:
            for rival in rivals(url) if ".html/" in url or url.endswith("/index.html") else (f"{url}/",):
                if rival != url and rival in owners and not owners[url].record.hosted_at:
                    self.settle(owners[rival], owners[url], incumbents)

    def deny(self, page: Page, problem: Problem) -> None:
        if page.is_generated:  # a generated listing just steps aside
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
        message = f"{source_of(second)} and {source_of(first)} would both be at {min(first.url, second.url)}"
        self.deny(second, error("clash", source_of(second), message, REMEDY))

    def check_length(self, page: Page) -> None:
        length = len(self.settings.base_url + page.href)
        message = f"the address has {length:,} characters when encoded, "
        hint = 'shorten the names, or set slugs = "ascii"'
        if length > MAX_URL_LENGTH:
            self.deny(page, error("too-long", source_of(page), f"{message}over the limit of {MAX_URL_LENGTH:,}", hint))
        elif has_long_name(page.url) and not page.record.hosted_at:
            message = f"a part of the address is over the limit of {MAX_NAME_BYTES} bytes for a file's name"
            self.deny(page, error("too-long", source_of(page), message, hint))
        elif length > SAFE_URL_LENGTH:
            message += f"and Yandex rejects any over {SAFE_URL_LENGTH:,}"
            self.problems.append(warning("long-address", source_of(page), message, hint))

    def holder_of(self, url: str) -> str:
        """What already stands at this address, or at its file in a built folder."""
        for rival in rivals(url):
            page = self.pages.get(rival)
            # A host application's page has no file, so it is in the way only of its own address.
            if page and (not page.record.hosted_at or rival.rstrip("/") == url.rstrip("/")):
                return source_of(page)
            if rival in self.others:
                return self.others[rival]
        if self.needs_folder(url):
            return next(source_of(page) for at, page in self.pages.items() if at.startswith(f"{url}/"))
        return "a file that Twinmap generates" if self.reserved(url) else ""

    def needs_folder(self, url: str) -> bool:
        """Whether a page lies below the address of a file. The search is made only for a name without an ending."""
        is_bare = url[-1] != "/" and "." not in url[url.rfind("/") :]
        return is_bare and url in self.folders

    @cached_property
    def folders(self) -> set[str]:
        parents = {url[: url.rfind("/", 0, -1) + 1] for url, page in self.pages.items() if not page.record.hosted_at}
        return {parent[:end] for parent in parents for end, char in enumerate(parent) if char == "/"}

    def admit(self, files: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """The files, as url and path, whose addresses are free. The owner's 404.html replaces ours."""
        for url, path in files:
            if holder := self.others.get(url) if url == "/404.html" else self.holder_of(url):
                message = f"{path} and {holder} would both be at {url}"
                self.problems.append(error("clash", path, message, "rename one of them"))
            else:
                self.others[url] = path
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


def sitemap_names(settings: Settings) -> str:
    """A pattern for all that the sitemap files may come to be called. The owner's own may have other names."""
    groups = {"kind": "sections|textbooks|articles", "none": "pages"}.get(settings.sitemap.split, "[^/]+")
    return rf"/sitemap(?:-(?:{groups})(?:-[01]+)?)?\.xml(?:\.gz)?"


def has_long_name(url: str) -> bool:
    return max(map(len, url.encode().split(b"/"))) > MAX_NAME_BYTES


def is_not_found_page(page: Page) -> bool:
    return page.url == "/404.html" and page.visibility is Visibility.NOT_FOUND_PAGE


def source_of(page: Page) -> str:
    return page.record.hosted_at or page.record.path
