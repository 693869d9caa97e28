"""Reads an entry's language links."""

from functools import lru_cache

from lxml import etree

from ...model.protocol import hreflang
from ...model.wording import quoted
from ..findings import Log
from .urls import check_url

Link = tuple[str | None, str | None, str | None]
"""rel, hreflang and href, as written."""
Alternates = frozenset[tuple[str, str]]
"""Language codes in lower case, with normal URLs."""

NO_ALTERNATES: Alternates = frozenset()
canonical_code = lru_cache(1024)(hreflang)


def read_alternates(elements: list[etree._Element], known: dict[tuple[Link, ...], Alternates], log: Log) -> Alternates:
    """Translations share one set of links, so `known` has each set checked, reported and stored once."""
    if not elements:
        return NO_ALTERNATES
    links = tuple([(element.get("rel"), element.get("hreflang"), element.get("href")) for element in elements])
    if links in known:
        return known[links]
    urls: dict[str, str] = {}
    for (rel, code, href), element in zip(links, elements, strict=True):
        if code is None and element.get("media"):  # a mobile version, not a translation
            continue
        line, code = element.sourceline, code or ""
        if rel != "alternate":
            log.error("hreflang", line, 'a language link needs rel="alternate"')
        right = canonical_code(code)
        if right is None or "_" in code:
            hint = f"write {right}" if right else "use an ISO 639-1 language, then any script or country: pt-BR"
            log.error("hreflang", line, f"search engines do not accept the language code {quoted(code)}", hint)
        url = check_url((href or "").strip(), line, log, "hreflang")
        if url and urls.setdefault(code.lower(), url) != url:
            log.error("hreflang", line, f"the language {quoted(code)} is given two URLs", "keep one")
    known[links] = frozenset(urls.items())
    return known[links]
