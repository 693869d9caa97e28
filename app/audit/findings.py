"""Gathers an audit's problems and turns them into a checklist with a verdict."""

from collections import Counter
from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from ..model.problems import Problem, Severity
from ..model.protocol import MAX_URLS

# Each check's title, and the kinds of problem that count against it.
CHECKS = {
    "found": ("Sitemaps can be fetched", "no-sitemap unreachable not-fetched http"),
    "format": ("Well-formed UTF-8 XML or text", "not-a-sitemap encoding gzip malformed doctype namespace stylesheet"),
    "limits": ("Within the limits", "too-big too-many long-url empty nested-index"),
    "urls": (
        "Absolute URLs on one host and scheme, in scope, each once",
        "bad-url other-host out-of-scope duplicate not-content",
    ),
    "values": ("Valid elements and values", "element order lastmod same-lastmod changefreq priority image video news"),
    "hreflang": ("Valid, reciprocal hreflang", "hreflang hreflang-unlisted hreflang-head"),
    "robots": ("A sound robots.txt with a Sitemap: line", "robots sitemap-line"),
    "status": ("Pages answer 200, without a redirect", "status redirect no-pages unchecked"),
    "noindex": ("Pages are not noindex", "noindex"),
    "canonical": ("Pages are their own canonical", "canonical"),
    "open": ("Pages are open to robots", "blocked"),
}
# These are on the checklist only where they were made.
FURTHER_CHECKS = {
    "links": ("Links lead straight to a page", "dead-link redirect-chain"),
    "anchors": ("Links to anchors find them", "dead-anchor"),
    "files": ("Images, media, styles and scripts are there", "missing-file"),
    "linked": ("Listed pages are linked, and linked pages are listed", "orphan unlisted"),
    "titles": ("Each page has its own title", "duplicate-title"),
    "kept": ("Earlier addresses still lead to a page", "gone delisted not-compared"),
    "dates": ("lastmod moves only when the text does", "false-lastmod"),
}
CHECK_OF_KIND = {kind: name for name, (_, kinds) in (CHECKS | FURTHER_CHECKS).items() for kind in kinds.split()}
KEPT_OF_A_KIND = MAX_URLS

ChangeKind = Literal["removed", "moved", "delisted", "added", "changed"]


class BrokenTarget(Problem, frozen=True):
    urls: tuple[str, ...] = ()  # several where the pages write them alike
    pages: tuple[str, ...] = ()  # all that hold one


class Check(Struct, frozen=True):
    name: str
    title: str
    status: Literal["pass", "fail", "skipped"]
    errors: int
    warnings: int


class Counts(Struct, frozen=True):
    sitemaps: int
    urls: int
    pages_checked: int
    errors: int
    warnings: int


class Depth(Struct, frozen=True):
    clicks: int | None  # from the home page; None where no links lead there
    pages: int


class Change(Struct, frozen=True):
    kind: ChangeKind
    url: str
    to: str = ""  # where it moved
    broken: bool = False  # the address now leads to no page, and that was not accepted
    redirect: str = ""  # the line of [redirects] that mends it


class Report(Struct, frozen=True):
    passed: bool
    problems: list[Problem]
    checklist: list[Check]
    counts: Counts
    notes: list[str]  # what was left unchecked, and why
    click_depth: list[Depth]  # empty where links were not followed
    changes: list[Change] | None  # None where nothing was compared


class Findings:
    def __init__(self, ignored: Collection[str] = ()) -> None:
        """`ignored` are the kinds of warning to drop."""
        self.ignored = ignored
        self.click_depth: list[Depth] = []
        self.changes: list[Change] | None = None
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.checked: set[str] = set()
        self.tally: Counter[tuple[Severity, str]] = Counter()
        self.total = 0

    def add(self, severity: Severity, kind: str, file: str, line: int, message: str, hint: str = "") -> None:
        self.keep(Problem(severity, kind, file, line, message, hint))

    def remark(self, kind: str, note: str) -> None:
        """For what harms no visitor and misleads no crawler, and is seldom in an owner's power."""
        if kind not in self.ignored and note not in self.notes:
            self.notes.append(note)

    def keep(self, problem: Problem) -> None:
        if problem.kind in self.ignored and (problem.severity == "warning" or problem.kind == "no-sitemap"):
            return
        if problem.kind == "stylesheet":
            self.remark(problem.kind, problem.message)
            return
        self.total += 1
        self.tally[problem.severity, problem.kind] += 1
        if self.tally[problem.severity, problem.kind] <= KEPT_OF_A_KIND:
            self.problems.append(problem)

    def report(self, sitemaps: int, urls: int, pages_checked: int, *, strict: bool) -> Report:
        counts = Counter[tuple[Severity, str]]()
        for (severity, kind), number in self.tally.items():
            counts[severity, CHECK_OF_KIND[kind]] += number
        checklist = []
        for name, (title, _) in (CHECKS | FURTHER_CHECKS).items():
            errors, warnings = counts["error", name], counts["warning", name]
            status: Literal["pass", "skipped"] = "pass" if name in self.checked else "skipped"
            if name in CHECKS or name in self.checked or errors or warnings:
                has_failed = errors or (strict and warnings)
                checklist.append(Check(name, title, "fail" if has_failed else status, errors, warnings))
        errors = sum(check.errors for check in checklist)
        problems = sorted(self.problems, key=lambda problem: (problem.file, problem.line))
        totals = Counts(sitemaps, urls, pages_checked, errors, self.total - errors)
        passed = all(check.status != "fail" for check in checklist)
        return Report(passed, problems, checklist, totals, self.notes, self.click_depth, self.changes)


class Log(Struct, frozen=True):
    """The findings, as seen from one file."""

    findings: Findings
    file: str

    @property
    def count(self) -> int:
        return self.findings.total

    def error(self, kind: str, line: int | None, message: str, hint: str = "") -> None:
        self.findings.add("error", kind, self.file, line or 0, message, hint)

    def warning(self, kind: str, line: int | None, message: str, hint: str = "") -> None:
        self.findings.add("warning", kind, self.file, line or 0, message, hint)
