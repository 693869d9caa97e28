"""Writes an audit's report as one page that needs no other file and runs no script."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ..model.problems import Problem, place
from ..model.wording import counted, printable
from .findings import Report
from .overview import KIND_TITLES, changes_by_kind, depth_rows, describe, found_by, other_pages, totals, verdict

SHOWN = 200  # of each kind of problem or change
OPEN = 8  # a longer list starts folded


def html_report(report: Report, target: str, since: str | None) -> bytes:
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined, finalize=_printable
    )
    environment.globals.update(
        counted=counted,
        place=place,
        describe=describe,
        found_by=found_by,
        other_pages=other_pages,
        SHOWN=SHOWN,
        OPEN=OPEN,
    )
    groups: dict[tuple[str, str], list[Problem]] = {}
    for problem in report.problems:
        groups.setdefault((problem.severity, problem.kind), []).append(problem)
    template = environment.from_string(files("twinmap.templates").joinpath("audit/report.html").read_text("utf-8"))
    return template.render(
        report=report,
        target=target,
        since=since,
        verdict=verdict(report),
        totals=totals(report),
        groups=[(severity, kind, KIND_TITLES[kind], found) for (severity, kind), found in sorted(groups.items())],
        changes=changes_by_kind(report),
        depths=depth_rows(report),
    ).encode()


def _printable(value: object) -> object:
    """Markup, which is a subclass, comes only from the template itself."""
    return printable(value) if type(value) is str else value
