"""Checks that a listed page answers 200 and asks to be indexed under its own address."""

import re
from collections.abc import Iterator

from lxml import etree

from ..model.problems import Problem, error, warning
from .document import is_html
from .entries import Listed
from .findings import quoted
from .server import Halted
from .sources import Folder, Reply, Source, Unreadable
from .urls import resolved

PAGE_BYTES = 1 << 20
AGENTS = ("robots", "googlebot", "bingbot", "yandex")
RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
REFRESH = re.compile(r"""[\d.\s]*+[;,]\s*+(?:url\s*+=\s*+)?["']?([^"']+)""", re.IGNORECASE)
CANONICAL_HEADER = re.compile(r"""<([^<>]*)>[^<]*?\brel\s*=\s*["']?canonical""", re.IGNORECASE)
REDIRECTS = (301, 302, 303, 307, 308)


def check_page(entry: Listed, source: Source) -> list[Problem] | None:
    """The page's problems, or None if the server could not be asked."""
    try:
        with source.open(entry.url, PAGE_BYTES) as reply:
            return list(_problems(entry, reply, source))
    except Halted:
        return None
    except Unreadable as failure:
        return [error("status", entry.file, f"{entry.url}: {failure}", line=entry.line)]


def _problems(entry: Listed, reply: Reply, source: Source) -> Iterator[Problem]:
    url = entry.url

    def fault(kind: str, message: str, hint: str) -> Problem:
        return error(kind, entry.file, f"{url} {message}", hint, entry.line)

    if reply.status in REDIRECTS:
        target = resolved(url, reply.headers.get("location", ""))
        yield fault("redirect", f"redirects ({reply.status}) to {quoted(target)}", "list the final address")
        return
    if reply.status != 200:
        message = "has no file in the folder" if isinstance(source, Folder) else f"answers {reply.status}"
        yield fault("status", message, "restore the page, or take it out of the sitemap")
        return
    page = _parse(reply, url)
    rules = reply.headers.get("x-robots-tag", "").split("\n")
    canonicals = [resolved(url, link) for link in CANONICAL_HEADER.findall(reply.headers.get("link", ""))]
    if page is not None:
        base = next((resolved(url, tag.get("href", "")) for tag in page.iter("base")), url)
        for meta in page.iter("meta"):
            if meta.get("name", "").lower() in AGENTS:
                rules.append(meta.get("content", ""))
            elif meta.get("http-equiv", "").lower() == "refresh" and next(meta.iterancestors("noscript"), None) is None:
                refresh = REFRESH.match(meta.get("content", ""))
                if refresh and (target := resolved(base, refresh[1])) != url:
                    yield fault("redirect", f"redirects (meta refresh) to {quoted(target)}", "list the final address")
                    return
        links = [(link.get("rel", "").lower().split(), link) for link in page.iter("link")]
        canonicals += [resolved(base, link.get("href", "")) for rel, link in links if "canonical" in rel]
        in_head = {
            (code.lower(), resolved(base, link.get("href", "")))
            for rel, link in links
            if entry.alternates and "alternate" in rel and (code := link.get("hreflang"))
        }
        if not in_head >= entry.alternates:
            message = f"{url} does not repeat the sitemap's language links in its <head>"
            yield warning("hreflang-head", entry.file, message, "Yandex reads them only there", entry.line)
    if any(_forbids_indexing(rule) for rule in rules):
        yield fault("noindex", "is marked noindex", "remove the mark, or take the page out of the sitemap")
    if other := next((canonical for canonical in canonicals if canonical != url), None):
        yield fault("canonical", f"names {quoted(other)} as its canonical", "list that address, or correct the page")


def _parse(reply: Reply, url: str) -> etree._Element | None:
    data = reply.body.read(PAGE_BYTES)
    media_type = reply.headers.get("content-type")
    if not ("html" in media_type.lower() if media_type else url.endswith(("/", ".html")) or is_html(data[:1024])):
        return None
    page: etree._Element | None = etree.fromstring(data, etree.HTMLParser(encoding="utf-8")) if data.strip() else None
    return page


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
