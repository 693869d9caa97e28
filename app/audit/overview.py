"""The wording and the grouping that the text report and the HTML report share."""

from ..model.addresses import origin, path_of
from ..model.problems import Problem
from ..model.wording import counted
from .findings import BrokenTarget, Change, Check, Report

DEEPEST_ROW = 10
SHOWN_PAGES = 3
KIND_TITLES = {
    "no-sitemap": "No sitemap",
    "unreachable": "Files that could not be fetched",
    "not-fetched": "Files that were not fetched",
    "http": "How the server sends the sitemap",
    "not-a-sitemap": "Files that are not sitemaps",
    "encoding": "Text encoding",
    "gzip": "Damaged compression",
    "malformed": "Malformed XML",
    "doctype": "A DOCTYPE in a sitemap",
    "namespace": "Wrong XML namespaces",
    "stylesheet": "XSLT stylesheets",
    "too-big": "Sitemaps that are too large",
    "too-many": "Too many entries",
    "long-url": "Addresses that are too long",
    "empty": "Empty sitemaps",
    "nested-index": "An index within an index",
    "bad-url": "Badly written addresses",
    "other-host": "Addresses on another host",
    "out-of-scope": "Addresses outside the sitemap's folder",
    "duplicate": "Addresses listed twice",
    "not-content": "Pages not worth listing",
    "element": "Unknown or repeated elements",
    "order": "Elements out of order",
    "lastmod": "Wrong dates",
    "same-lastmod": "One date on every page",
    "changefreq": "Wrong changefreq values",
    "priority": "Wrong priority values",
    "image": "Image entries",
    "video": "Video entries",
    "news": "News entries",
    "hreflang": "Links between translations",
    "hreflang-unlisted": "Translations that were not checked",
    "hreflang-head": "Language links missing from pages",
    "robots": "Faults in robots.txt",
    "sitemap-line": "The Sitemap: line of robots.txt",
    "status": "Listed pages that are missing",
    "redirect": "Listed pages that redirect",
    "no-pages": "A folder without its pages",
    "unchecked": "Pages that were not checked",
    "noindex": "Listed pages marked noindex",
    "canonical": "Listed pages that name another as canonical",
    "blocked": "Listed pages closed to robots",
    "dead-link": "Dead links",
    "dead-anchor": "Links to missing anchors",
    "missing-file": "Missing files",
    "redirect-chain": "Chains of redirects",
    "orphan": "Pages that visitors cannot reach",
    "unlisted": "Pages missing from the sitemap",
    "duplicate-title": "Repeated titles",
    "gone": "Addresses that are gone",
    "delisted": "Pages that left the sitemap",
    "not-compared": "The comparison is incomplete",
    "false-lastmod": "Dates that moved without the text",
}


def verdict(report: Report) -> str:
    if report.passed and report.counts.warnings:
        return f"Passed with {counted(report.counts.warnings, 'warning')}"
    return "Passed" if report.passed else "Failed"


def totals(report: Report) -> str:
    counts = report.counts
    is_warned = report.passed and counts.warnings
    found = "no errors" if is_warned else f"{counted(counts.errors, 'error')} and {counted(counts.warnings, 'warning')}"
    return (
        f"{found} in "
        f"{counted(counts.sitemaps, 'sitemap')}, with {counted(counts.urls, 'URL')} listed and "
        f"{counted(counts.pages_checked, 'page')} checked.{' --strict fails on warnings.' if is_warned else ''}"
    )


def other_pages(problem: Problem) -> str:
    """The first few that hold a broken address, after the one at which it is reported."""
    pages = problem.pages[1:] if isinstance(problem, BrokenTarget) else ()
    more = f" and {len(pages) - SHOWN_PAGES:,} more" if pages[SHOWN_PAGES:] else ""
    return ", ".join(pages[:SHOWN_PAGES]) + more


def found_by(check: Check) -> str:
    found = (check.errors, "error"), (check.warnings, "warning")
    return ", ".join(counted(number, noun) for number, noun in found if number)


def changes_by_kind(report: Report) -> dict[str, list[Change]]:
    """Within a kind, those that break an address come first."""
    groups: dict[str, list[Change]] = {}
    for change in report.changes or ():
        groups.setdefault(change.kind, []).append(change)
    return {kind: sorted(changes, key=lambda change: not change.broken) for kind, changes in groups.items()}


def describe(change: Change) -> str:
    if not change.to:
        return path_of(change.url)
    is_near = change.to.startswith(origin(change.url) + "/")
    return f"{path_of(change.url)} -> {path_of(change.to) if is_near else change.to}"


def depth_rows(report: Report) -> dict[str, int]:
    """Pages by their clicks from the home page. A long chain of "next" links would fill the screen, so it is summed."""
    rows: dict[str, int] = {}
    for depth in report.click_depth:
        if depth.clicks is None:
            label = "no path"
        else:
            label = str(depth.clicks) if depth.clicks < DEEPEST_ROW else f"{DEEPEST_ROW}+"
        rows[label] = rows.get(label, 0) + depth.pages
    return rows
