"""Runs an audit: the sitemaps, then the pages, their links, and the changes since an earlier state."""

from collections.abc import Sequence

from msgspec import Struct

from ..model.wording import printable
from ..workers import Advance
from .changes import Comparison
from .earlier import read_earlier
from .findings import Findings, Report
from .inspector import Inspector
from .links import check_links
from .pages import check_pages, check_titles
from .sitemaps.listing import check_listing
from .targets import visited


class Options(Struct, frozen=True):
    base: str | None = None  # the public address of a folder or of a staging copy, with its last slash
    every_page: bool = False
    since: str | None = None
    allowed: Sequence[str] = ()  # patterns for the addresses that were removed on purpose
    ignored: Sequence[str] = ()  # kinds of warning
    strict: bool = False
    site: str = "."  # the folder of any twinmap.toml and sources


def run_audit(target: str, options: Options, advance: Advance) -> Report:
    findings, pages_checked = Findings(options.ignored), 0
    with visited(target, options.base, findings, advance) as visit:
        reader = Inspector(visit, every_page=options.every_page, with_text=options.since is not None, with_needs=True)
        if visit.has_pages and (visit.is_site or options.every_page):
            pages_checked = check_pages(reader)
        elif visit.has_pages:
            findings.notes.append("Pages were not fetched: give the site's address, or --all.")
        has_links = pages_checked or (visit.has_pages and visit.is_site and not visit.pages)
        if has_links and reader.reads_all:
            check_titles(reader)
            pages_read = check_links(reader, options.site)
            pages_checked = pages_checked or pages_read
        elif has_links:
            findings.notes.append("Links are followed only with --all.")
        if options.since is not None:
            _compare(options.since, reader, options)
    check_listing(visit.pages, findings, complete=visit.is_site and visit.complete and not visit.names_other_hosts)
    if visit.pages:
        findings.checked.add("hreflang")
    return findings.report(visit.sitemaps, len(visit.pages), pages_checked, strict=options.strict)


def _compare(since: str, reader: Inspector, options: Options) -> None:
    """What could not be compared is an error, or a gate would pass whenever the live site was down."""
    visit, findings = reader.visit, reader.visit.findings
    if not visit.pages:
        message = "nothing was compared, as the new site lists no page"
        findings.add(
            "error", "not-compared", printable(since), 0, message, "give it a sitemap first: twinmap map FOLDER"
        )
        return
    with read_earlier(since, visit, every_page=options.every_page) as earlier:
        if not earlier.is_whole:
            message = f"the earlier site was not read in full, so lost addresses may go unseen: {earlier.why_unread()}"
            hint = "check its address; before a site's first publish, leave out --since"
            findings.add("error", "not-compared", earlier.name, 0, message, hint)
        if earlier.lastmods:
            findings.changes = Comparison(earlier, reader, options.allowed).changes()
