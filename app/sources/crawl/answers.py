"""Asks a source for one address, and reduces the answer to facts."""

import re
from collections.abc import Mapping
from sys import intern
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from ...disk.read import MAX_FILE_BYTES
from ...model.addresses import PAGE_ENDINGS, SCRIPT_ENDINGS, decoded, names_a_file, without_scheme, without_tracking
from ...model.dates import http_time
from ..fetch.source import ACCEPT_GZIP, CHUNK, Halted, Reply, Source, Unreadable
from ..html.links import INDEXES, PageLinks
from ..html.metadata import Head
from ..html.page import HtmlPage, declared_by, read_page
from ..html.parser import is_html
from ..html_site.kinds import LONGEST_ERROR_PAGE

NO_PAGE = HtmlPage("")
OTHER_FORMAT = re.compile(rb'\s*+(?:%PDF-|\[?\{\s*+"|(?:<\?xml[^>]*+>\s*+)?<(?:rss|feed)\b)').match  # sent as text/html


class Answer(Struct, gc=False, array_like=True):
    """URLs are in normal form."""

    url: str
    name: str  # its file, or its address. All spellings of one page's address share it
    status: int = 0  # 0 where none came
    failure: str = ""  # why none came
    redirect: str = ""  # by the status, or by a meta refresh
    names_anchor: bool = False  # whether its Location does, which then takes the place of the link's
    is_html: bool = False
    is_cut: bool = False  # too long to be read to its end
    page: HtmlPage = NO_PAGE  # with only those links that stay within the site
    condition: dict[str, str] | None = None  # the header that asks whether it has changed
    saved_at: float = 0  # by its Last-Modified, which dates the bytes and not the text

    @property
    def is_page(self) -> bool:
        """Whether a visitor stays here and finds something."""
        return self.status == 200 and not self.redirect

    @property
    def has_failed(self) -> bool:
        """Whether it says nothing of the page, and another try may."""
        return not self.status or self.status >= 500 or self.status in (408, 429)

    @property
    def fault(self) -> str:
        return self.failure or f"it answers {self.status}"

    @property
    def links(self) -> tuple[str, ...]:
        return self.page.links + self.page.unfollowed

    @property
    def canonical(self) -> str:
        """Only where it is another address."""
        return "" if unquote(self.page.canonical) == unquote(self.url) else self.page.canonical


class Scope(dict[str, str]):
    """Gives a link's address below `base`, or "" if it leaves the site. The site may be known by `others` too.

    The links to one address share a string, so a menu on every page costs little memory.
    """

    def __init__(self, base: str, *others: str) -> None:
        self.base = base
        self.starts = sorted({without_scheme(start) for start in (base, *others) if start}, key=len, reverse=True)

    def __missing__(self, link: str) -> str:
        rest = without_scheme(link) if "//" in link else ""
        start = next(filter((rest if "?" in rest else f"{rest}/").startswith, self.starts), None)
        if start is None:
            return ""
        self[link] = own = intern(self.base + without_tracking(rest[len(start) :]))
        return own

    def among(self, links: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(self.__getitem__, links))))

    def file_of(self, url: str) -> str:
        """The name of the page at one of the site's addresses."""
        path, sign, query = url.removeprefix(self.base).partition("?")
        return decoded(path) + sign + query + ("index.html" if not sign and path[-1:] in ("", "/") else "")


class Asker(Struct, frozen=True):
    source: Source
    scope: Scope
    is_brief: bool = False
    zone: str = "UTC"
    earlier: Mapping[str, Answer] = {}  # of the last run, which need not be fetched again if they have not changed
    with_needs: bool = False
    not_found: HtmlPage = NO_PAGE  # what the server shows for an unknown address, if it does so with status 200
    with_text: bool = False

    def ask(self, url: str) -> Answer | None:
        """None if the server is being left alone."""
        source, earlier = self.source, self.earlier.get(url)
        headers = {**ACCEPT_GZIP, **((earlier and earlier.condition) or {})}
        try:
            with source.open(url, MAX_FILE_BYTES, headers, "html") as reply:
                if reply.status == 304 and earlier:
                    return self.unchanged(earlier, reply)
                name = reply.file or source.name(url.removesuffix("index.html") if url.endswith("/index.html") else url)
                answer = Answer(url, name, reply.status, redirect=reply.location(url))
                answer.names_anchor = "#" in reply.headers.get("location", "")
                return self.read(answer, reply) if reply.status == 200 else answer
        except Halted:
            return None
        except Unreadable as failure:
            return Answer(url, source.name(url), failure=str(failure))

    def read(self, answer: Answer, reply: Reply) -> Answer:
        url, file, headers = answer.url, self.scope.file_of(answer.url), reply.headers
        if url.endswith("/") and reply.file and not reply.file.endswith(INDEXES):
            url = url[:-1]  # a host that answers a/ with a.html first drops the slash, or its links would break
        if data := html_of(reply):
            wanted = {"is_brief": self.is_brief, "with_needs": self.with_needs, "with_text": self.with_text}
            page = read_page(data, url, file, headers, self.zone, **wanted)
            if page.likeness and is_alike(page, self.not_found):
                return replace(answer, status=404)
            among, needs = self.scope.among, page.needs
            if self.with_needs:
                needs = replace(needs, files=among(needs.files), fragments=among(needs.fragments))
            answer.page = replace(page, links=among(page.links), unfollowed=among(page.unfollowed), needs=needs)
            answer.is_html, answer.is_cut, answer.redirect = True, len(data) > MAX_FILE_BYTES, page.redirect
        else:
            answer.page = declared_by(Head(None, headers), url, file, PageLinks(url))
        answer.saved_at = http_time(headers.get("last-modified", ""))
        # A header may be what says noindex, and its going does not change the file.
        answer.condition = None if answer.page.noindex or answer.page.nofollow else condition_for(headers)
        return answer

    def unchanged(self, earlier: Answer, reply: Reply) -> Answer:
        rules = Head(None, reply.headers).robots_rules
        marks = dict.fromkeys(rules & {"noindex", "nofollow"}, True)
        return replace(earlier, page=replace(earlier.page, **marks), condition=None) if marks else earlier


def is_alike(page: HtmlPage, not_found: HtmlPage) -> bool:
    """Its text may name the address that was asked for."""
    has_heading = page.heading and page.heading == not_found.heading and page.size <= LONGEST_ERROR_PAGE
    return page.title == not_found.title and bool(has_heading or page.likeness == not_found.likeness)


def html_of(reply: Reply) -> bytes:
    """The body up to one byte past the limit, or nothing if it is not HTML."""
    media_type, start = reply.headers.get("content-type"), reply.body.read(CHUNK)
    # A script or a page's source may start with a tag, and its ending says that hosts do not send it as a page.
    name = reply.file.lower()
    may_be_page = not (names_a_file(name) or name.endswith(SCRIPT_ENDINGS))
    if (
        "html" in media_type.lower() and not OTHER_FORMAT(start)
        if media_type
        else name.endswith(PAGE_ENDINGS) or (may_be_page and is_html(start[:1024]))
    ):
        # Asking a file for the limit sets that much memory aside, which for 30,000 small pages takes seconds.
        return start + reply.body.read(MAX_FILE_BYTES + 1 - CHUNK) if len(start) == CHUNK else start
    return b""


def condition_for(headers: Mapping[str, str]) -> dict[str, str] | None:
    """A file that was saved in this very second may be saved again in it, and keep its date."""
    etag, modified = headers.get("etag", ""), headers.get("last-modified", "")
    if not (etag or modified).isprintable() or not (etag or modified):
        return None
    if etag:
        return {"If-None-Match": etag}
    return {"If-Modified-Since": modified} if modified != headers.get("date") else None
