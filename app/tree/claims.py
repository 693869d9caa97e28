"""Gives each address one owner, and reports the clashes."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ..problems import Problem, error, warning
from ..protocol import MAX_URL_LENGTH, SAFE_URL_LENGTH
from ..settings import Settings
from .site import Page
from .visibility import Visibility

REMEDY = "rename one of them, or give it another `slug` or `url`"


class Claims:
    """The served pages by address, and those that must give way."""

    def __init__(self, settings: Settings, pages: Iterable[Page], incumbents: Mapping[str, Page]) -> None:
        self.settings = settings
        self.pages: dict[str, Page] = {}
        self.denied: dict[str, Visibility] = {}
        self.problems: list[Problem] = []
        names = ["robots.txt", "404.html", *["llms.txt"] * settings.llms_txt]
        names += [f"{settings.indexnow.key}.txt"] if settings.indexnow.key else []
        self.starts = (settings.map.path[:-1], "/sitemap", *(f"/{name}" for name in names))
        generated = [r"/sitemap(?:-[^/]*)?\.xml(?:\.gz)?", *(re.escape(at) for at in self.starts if at != "/sitemap")]
        self.reserved = re.compile(rf"(?:{'|'.join(generated)})(?:/|\Z)").match

        longest, starts, owners = SAFE_URL_LENGTH - len(settings.base_url), self.starts, self.pages
        for page in pages:
            url = page.url
            if not url:
                continue
            if owners.setdefault(url, page) is not page:
                self.settle(owners[url], page, incumbents)
            elif url.startswith(starts) and self.reserved(url) and page.visibility is not Visibility.NOT_FOUND_PAGE:
                message = f"the address {url} is one that Twinmap generates"
                remedy = ", or move the map with path under [map]" * url.startswith(starts[0])
                self.deny(page, error("clash", source_of(page), message, f"rename the page, or set its `url`{remedy}"))
            elif len(page.href) > longest:
                self.check_length(page)
        for url in [url for url in owners if url[-1] != "/" and not owners[url].record.hosted_at]:
            if other := owners.get(url.removesuffix("index.html") if url.endswith("/index.html") else f"{url}/"):
                self.settle(other, owners[url], incumbents)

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
        message = f"{source_of(second)} and {source_of(first)} would both be at {second.url}"
        self.deny(second, error("clash", source_of(second), message, REMEDY))

    def check_length(self, page: Page) -> None:
        length = len(self.settings.base_url + page.href)
        message = f"the address has {length:,} characters when encoded, "
        hint = 'shorten the names, or set slugs = "ascii"'
        if length > MAX_URL_LENGTH:
            self.deny(page, error("too-long", source_of(page), f"{message}over the limit of {MAX_URL_LENGTH:,}", hint))
        else:
            message += f"and Yandex rejects any over {SAFE_URL_LENGTH:,}"
            self.problems.append(warning("long-address", source_of(page), message, hint))

    def holder_of(self, url: str) -> str:
        """What already stands at this address, or at its file in a built folder."""
        for spelling in (url, f"{url}/", url.removesuffix("/"), url.removesuffix("index.html"), f"{url}index.html"):
            page = self.pages.get(spelling)
            if page and (spelling != url.removesuffix("index.html") or spelling.endswith("/")):
                return source_of(page)
        return "a file that Twinmap generates" if self.reserved(url) else ""

    def admit(self, files: Iterable[tuple[str, str]], taken: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """The files, as url and path, whose addresses are free."""
        admitted = dict(taken)
        for url, path in files:
            if holder := admitted.get(url) or ("" if url == "/404.html" else self.holder_of(url)):
                self.problems.append(
                    error("clash", path, f"{path} and {holder} would both be at {url}", "rename one of them")
                )
            else:
                admitted[url] = path
                yield url, path


def source_of(page: Page) -> str:
    return page.record.hosted_at or page.record.path
