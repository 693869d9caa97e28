"""Asks for one address, and reduces the answer to the facts that an audit needs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from turbohtml import Document
from xxhash import xxh3_64_intdigest

from ..disk.read import MAX_FILE_BYTES
from ..sources.html.links import PAGE_ENDINGS, link_of
from ..sources.html.metadata import Head
from ..sources.html.navigation import hrefs_of
from ..sources.html.page import is_our_map, language_of
from ..sources.html.parser import parse
from ..sources.html.text import take_main_text
from .alternates import NO_ALTERNATES, Alternates
from .document import is_html
from .server import Halted
from .sources import CHUNK, REDIRECTS, Folder, Reply, Source, Unreadable
from .urls import folder, normal, origin, resolved

PAGE_BYTES = 1 << 20
AGENTS = ("robots", "googlebot", "bingbot", "yandex")
RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
CANONICAL_HEADER = re.compile(r"""<([^<>]*)>[^<]*?\brel\s*=\s*["']?canonical""", re.IGNORECASE)


class Answer(Struct, gc=False):
    """URLs are in normal form."""

    url: str
    name: str  # its file, or its address. All spellings of one page's address share it
    status: int = 0  # 0 where none came
    failure: str = ""  # why none came
    redirect: str = ""  # by the status, or by a meta refresh
    noindex: bool = False
    canonical: str = ""  # only where it is another address
    is_html: bool = False
    is_cut: bool = False  # too long to be read to its end
    is_map: bool = False  # one of Twinmap's
    title: str = ""
    language: str = ""
    alternates: Alternates = NO_ALTERNATES
    links: tuple[str, ...] = ()  # on its own host
    digest: int = 0  # of the main text; 0 where that was not read
    opening: int = 0  # a hash of its first paragraphs; 0 where it has none

    @property
    def is_page(self) -> bool:
        """Whether a visitor stays here and finds something."""
        return self.status == 200 and not self.redirect


def ask(source: Source, url: str, *, with_text: bool) -> Answer | None:
    """None if the server is being left alone."""
    limit = MAX_FILE_BYTES if isinstance(source, Folder) else PAGE_BYTES
    try:
        with source.open(url, limit) as reply:
            answer = Answer(url, reply.file or _without_index(source.name(url)), reply.status)
            if reply.status in REDIRECTS:
                answer.redirect = resolved(url, reply.headers.get("location", ""))
            elif reply.status == 200:
                _read(reply, limit, answer, with_text)
            return answer
    except Halted:
        return None
    except Unreadable as failure:
        return Answer(url, source.name(url), failure=str(failure))


def _without_index(address: str) -> str:
    return address.removesuffix("index.html") if address.endswith("/index.html") else address


def _read(reply: Reply, limit: int, answer: Answer, with_text: bool) -> None:
    url = answer.url
    rules = reply.headers.get("x-robots-tag", "").splitlines()
    canonicals = [resolved(url, link) for link in CANONICAL_HEADER.findall(reply.headers.get("link", ""))]
    if data := _html_of(reply, limit):
        tree = _parse(data, reply.headers.get("content-type", ""))
        head = Head(tree)
        base = normal(resolved(url, href)) or url if (href := head.first("<base>")) else url
        if (refresh := head.redirect) and (target := resolved(base, refresh)) != url:
            answer.redirect = target
        rules += [rule for agent in AGENTS for rule in head.values.get(agent, ())]
        canonicals += [resolved(base, href) for href in head.values.get("rel:canonical", ())]
        if head.alternates:
            answer.alternates = frozenset((code.lower(), resolved(base, href)) for code, href in head.alternates)
        answer.is_html, answer.is_cut, answer.is_map = True, len(data) > limit, is_our_map(tree, head)
        answer.title, answer.language = head.title, language_of(tree)
        hrefs = hrefs_of(tree, [anchor.attr("href") or "" for anchor in tree.select("a")])
        answer.links = _links(hrefs, base, origin(url) + "/")
        if with_text and not answer.is_cut:
            text = take_main_text(tree)
            answer.digest = text.digest if text.size else 0
            answer.opening = xxh3_64_intdigest("\n".join(text.paragraphs).encode()) if text.paragraphs else 0
    answer.noindex = any(map(_forbids_indexing, rules))
    # Crawlers ignore a canonical that is no web address, such as the file: ones of a Sphinx built offline.
    answer.canonical = next((other for other in canonicals if other != url and normal(other)), "")


def _html_of(reply: Reply, limit: int) -> bytes:
    """The body up to one byte past the limit, or nothing if it is not HTML."""
    media_type, start = reply.headers.get("content-type"), reply.body.read(CHUNK)
    if "html" in media_type.lower() if media_type else reply.file.endswith(PAGE_ENDINGS) or is_html(start[:1024]):
        # Asking a file for the limit sets that much memory aside, which for 30,000 small pages takes seconds.
        return start + reply.body.read(limit + 1 - CHUNK) if len(start) == CHUNK else start
    return b""


def _parse(data: bytes, media_type: str) -> Document:
    if charset := media_type.lower().partition("charset=")[2].strip("\"' ;"):
        with suppress(LookupError, ValueError):
            return parse(data, charset)
    return parse(data)


def _links(hrefs: Iterable[str], base: str, root: str) -> tuple[str, ...]:
    here, top = folder(base), origin(base) + "/"
    links = set()
    for href in hrefs:
        if "?" in href:  # which `link_of` drops, though a sitemap may list it
            if (link := resolved(base, href)).startswith(root):
                links.add(link)
        # A theme's links from the root are the same on every page, and so are worked out once.
        elif link := _link(href, top if href.startswith(("/", "https://", "http://")) else here, root):
            links.add(link)
    return tuple(links)


@lru_cache(1 << 14)
def _link(href: str, start: str, root: str) -> str:
    """Where an href leads on the host at `root`, by either scheme, or "" if it leaves the host."""
    scheme, _, host = root.partition("://")
    rest = (normal(link_of(href, start)) or "").partition("://")[2]
    return f"{scheme}://{rest}" if rest.startswith(host) else ""


def _forbids_indexing(rules: str) -> bool:
    """Reads a list such as "nofollow, otherbot: noindex", in which a name addresses the rules after it."""
    agent = "robots"
    for rule in rules.lower().split(","):
        name, colon, rest = (part.strip() for part in rule.partition(":"))
        if name in RULES_WITH_VALUES:
            continue
        if colon and re.fullmatch(r"[a-z][\w-]*", name):
            agent, rule = name, rest
        if agent in AGENTS and {"noindex", "none"} & set(rule.replace(";", " ").split()):
            return True
    return False
