"""Checks entries against each other: one host, in scope, each once, reciprocal hreflang and believable dates."""

from collections import defaultdict
from collections.abc import Mapping

from ...model.addresses import origin
from ...model.wording import counted
from ..findings import Findings, Log
from .entries import Listed
from .urls import NOT_CONTENT

FEWEST_FOR_SAME_LASTMOD = 3


def commonest_root(entries: list[Listed]) -> str:
    """The root of the host that a file lists most, for a file whose own address is unknown."""
    return max((groups := _by_origin(entries)), key=lambda start: len(groups[start])) + "/"


def check_scope(entries: list[Listed], scope: str, log: Log, hint: str = "") -> None:
    """`scope` is the address of the sitemap's folder."""
    home = origin(scope)
    for start, strays in _by_origin([entry for entry in entries if not entry.url.startswith(scope)]).items():
        if start == home:
            for entry in strays:
                message = f"{entry.url} is outside the sitemap's folder, {scope}"
                log.error("out-of-scope", entry.line, message, "a sitemap covers only its folder: move it to the root")
            continue
        host, home_host = start.partition("//")[2], home.partition("//")[2]
        if host == home_host:
            fault, remedy = "http is mixed with https", "use one scheme throughout"
        elif host.removeprefix("www.") == home_host.removeprefix("www."):
            fault, remedy = "www is mixed with no www", "to crawlers these are two hosts: use one throughout"
        else:
            fault, remedy = "another host is listed", hint or "a sitemap lists only its own host"
        # A whole file on the wrong host is one mistake; a few strays are one each.
        if len(strays) == len(entries) > 1:
            message = f"{fault}: all {len(strays):,} URLs are on {start}, not {home}, and were not fetched"
            log.error("other-host", strays[0].line, message, remedy)
        else:
            for entry in strays:
                log.error("other-host", entry.line, f"{fault}: {entry.url} is not on {home}", remedy)


def add_once(entries: list[Listed], listed: dict[str, Listed], log: Log) -> None:
    for entry in entries:
        first = listed.setdefault(entry.url, entry)
        if first is not entry and (first.file == entry.file or not (first.has_media or entry.has_media)):
            where = f"on line {first.line}" if first.file == entry.file else f"at {first.file}:{first.line}"
            log.error("duplicate", entry.line, f"{entry.url} is already listed {where}", "list each URL once")


def check_listing(pages: Mapping[str, Listed], findings: Findings, *, complete: bool) -> None:
    """`complete` says that every sitemap of the site was read."""
    dated = [entry for entry in pages.values() if entry.lastmod]
    if len(dated) >= FEWEST_FOR_SAME_LASTMOD and len({entry.lastmod for entry in dated}) == 1:
        message = f"all {len(dated):,} dated pages have the same lastmod, {dated[0].lastmod}"
        hint = "fine if they did change together, as in one commit; if it is the build time, Google learns to ignore it"
        findings.add("warning", "same-lastmod", dated[0].file, dated[0].line, message, hint)
    unlisted: dict[str, Listed] = {}
    for entry in pages.values():
        if NOT_CONTENT.search(entry.url):
            message = f"{entry.url} looks like a filter, sort, pagination, tracking or account page"
            findings.add("warning", "not-content", entry.file, entry.line, message, "list only pages worth finding")
        if entry.alternates:
            _check_reciprocal(entry, pages, unlisted, findings)
    unseen = []
    for url, entry in unlisted.items():
        if complete and origin(url) == origin(entry.url):
            message = f"the translation {url} is in no sitemap, so nothing there links back"
            findings.add("error", "hreflang", entry.file, entry.line, message, "list it, with the same language links")
        else:
            unseen.append((url, entry))
    if unseen:
        url, entry = unseen[0]
        message = f"links back were not checked for {counted(len(unseen), 'translation')} not listed here, as {url}"
        findings.add("warning", "hreflang-unlisted", entry.file, entry.line, message)


def _check_reciprocal(
    entry: Listed, pages: Mapping[str, Listed], unlisted: dict[str, Listed], findings: Findings
) -> None:
    urls = {url for _, url in entry.alternates}
    faults = [] if entry.url in urls else [f"the language links of {entry.url} leave out the page itself"]
    for url in sorted(urls):
        other = pages.get(url)
        if other is None:
            unlisted.setdefault(url, entry)
        elif other.alternates is entry.alternates or other.alternates == entry.alternates or faults:
            continue
        elif all(back != entry.url for _, back in other.alternates):
            faults.append(f"{entry.url} names {url} as a translation, which does not link back")
        else:
            faults.append(f"{entry.url} and its translation {url} have different language links")
    for message in faults:
        hint = "give every version the same set of links, itself included"
        findings.add("error", "hreflang", entry.file, entry.line, message, hint)


def _by_origin(entries: list[Listed]) -> dict[str, list[Listed]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[origin(entry.url)].append(entry)
    return groups
