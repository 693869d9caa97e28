"""The `twinmap audit` command: reads its arguments and prints its report."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from .arguments import ignore_option

if TYPE_CHECKING:
    from ..audit.findings import Report

SHOWN_OF_A_KIND = 10
MARKS = {
    "pass": ("pass", "green"),
    "warn": ("warn", "yellow"),
    "fail": ("FAIL", "red"),
    "skipped": ("skip", "bright_black"),
}


@click.command()
@click.argument("target", metavar="URL_OR_PATH")
@click.option("--since", metavar="OLD", help="Compare with an earlier folder or sitemap, or with the live site.")
@click.option(
    "--allow-removed", "allowed", multiple=True, metavar="PATH", help="Accept that this address is gone. It may hold *."
)
@click.option(
    "--allow-removed-from",
    "allowed_file",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    metavar="FILE",
    help="The same for each line of a file.",
)
@click.option("--all", "every_page", is_flag=True, help="Fetch every listed page, not a sample, and follow the links.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@ignore_option
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "html", "redirects"]),
    default="text",
    help="How to print the report. redirects prints only the lines of [redirects] that mend the moves.",
)
@click.option("--base-url", metavar="URL", help="The public address of a folder, or of a staging server's site.")
@click.option(
    "--site",
    default=".",
    type=click.Path(exists=True, file_okay=False),
    metavar="SITE",
    help="The folder of twinmap.toml and the sources, which may hide unlisted pages. By default the current one.",
)
def audit(
    target: str,
    since: str | None,
    allowed: tuple[str, ...],
    allowed_file: TextIO | None,
    every_page: bool,
    strict: bool,
    ignored: list[str],
    style: str,
    base_url: str | None,
    site: str,
) -> None:
    """Judge anyone's sitemap and links.

    Give a site's address, the URL of a sitemap or an index, a local file, or a built folder.
    Only the hosts that you give are asked.
    """
    from ..audit.run import Options, run_audit
    from .terminal import progress

    if since is None and (allowed or allowed_file):
        raise click.UsageError("removed addresses are found only with --since")
    if since is None and style == "redirects":
        raise click.UsageError("moves are found only with --since")
    _check_place(target)
    if since is not None:
        _check_place(since)
    lines = filter(None, (line.partition("#")[0].strip() for line in allowed_file or ()))
    options = Options(_base(base_url), every_page, since, [*allowed, *lines], _known(ignored), strict, site)
    with progress() as advance:
        report = run_audit(target, options, advance)
    if style == "json":
        from msgspec import json

        click.echo(json.format(json.encode(report)))
    elif style == "html":
        from ..audit.html_report import html_report

        click.echo(html_report(report, target, since))
    elif style == "redirects":
        _show_redirects(report, Path(site, "twinmap.toml"))
    else:
        _show(report)
    if not report.passed:
        raise SystemExit(1)


def _check_place(place: str) -> None:
    import os

    from ..model.addresses import normal
    from ..model.wording import printable

    if not (normal(place) or os.path.isdir(place) or os.path.isfile(place)):
        message = f"{printable(place)} is no file or folder, nor a URL that starts with http:// or https://"
        raise click.UsageError(message)


def _base(base_url: str | None) -> str | None:
    from ..model.addresses import normal

    if base_url is None:
        return None
    base = normal(base_url.rstrip("/") + "/")
    if not base or "?" in base:
        raise click.BadParameter("write it as https://example.org/learn", param_hint="--base-url")
    return base


def _known(kinds: list[str]) -> list[str]:
    from ..audit.findings import CHECK_OF_KIND
    from ..model.problems import closest
    from ..model.wording import printable

    for kind in kinds:
        if kind not in CHECK_OF_KIND:
            meant = closest(kind, CHECK_OF_KIND)
            hint = f"did you mean {meant}?" if meant else "--format json gives each problem's kind"
            raise click.BadParameter(f'there is no kind "{printable(kind)}"; {hint}', param_hint="--ignore")
    return kinds


def _show(report: "Report") -> None:
    from ..audit.overview import found_by, totals, verdict
    from ..model.wording import printable

    _show_problems(report)
    _show_changes(report)
    _show_click_depth(report)
    for note in report.notes:
        click.secho(printable(note), dim=True)
    for check in report.checklist:
        mark, colour = MARKS["warn" if check.status == "pass" and check.warnings else check.status]
        found = found_by(check)
        click.echo(f"  {click.style(mark, fg=colour)}  {check.title}" + (f" ({found})" if found else ""))
    colour = "red" if not report.passed else "yellow" if report.counts.warnings else "green"
    click.echo(f"{click.style(f'{verdict(report)}:', fg=colour, bold=True)} {totals(report)}")


def _show_redirects(report: "Report", settings: Path) -> None:
    """The output goes into a file, so the errors that it does not mend are told apart from it."""
    from .terminal import show_problems

    mended = [change for change in report.changes or () if change.redirect]
    present = settings.read_text("utf-8", "replace") if settings.is_file() else ""
    for change in mended:
        if change.redirect not in present:
            click.echo(change.redirect)
    urls = {change.url for change in mended}
    errors = (problem for problem in report.problems if problem.severity == "error")
    show_problems(each for each in errors if each.kind != "gone" or each.message.partition(" ")[0] not in urls)


def _show_problems(report: "Report") -> None:
    from ..audit.overview import other_pages
    from ..model.wording import printable
    from .terminal import in_order, styled

    seen = Counter[tuple[str, str]]()
    shown = []
    for problem in report.problems:
        seen[problem.kind, problem.severity] += 1
        if seen[problem.kind, problem.severity] <= SHOWN_OF_A_KIND:
            shown.append(problem)
    for problem in in_order(shown):
        click.echo(styled(problem))
        if others := other_pages(problem):
            click.secho(f"  also on {printable(others)}", dim=True)
    if hidden := report.counts.errors + report.counts.warnings - len(shown):
        click.secho(f"and {hidden:,} more of the same kinds, which --format json lists", dim=True)
    if shown:
        click.echo()


def _show_changes(report: "Report") -> None:
    from ..audit.overview import changes_by_kind, describe
    from ..model.wording import printable

    if report.changes is None:
        return
    groups = changes_by_kind(report)
    counts = ", ".join(f"{len(changes):,} {kind}" for kind, changes in groups.items())
    click.echo(f"{click.style('Changes:', bold=True)} {counts or 'none'}")
    for kind, changes in groups.items():
        for change in changes[:SHOWN_OF_A_KIND]:
            mark = click.style(" (broken)", fg="red") if change.broken else ""
            click.echo(f"  {kind:9}{printable(describe(change))}{mark}")
        if len(changes) > SHOWN_OF_A_KIND:
            click.secho(f"  {kind:9}and {len(changes) - SHOWN_OF_A_KIND:,} more", dim=True)
    click.echo()


def _show_click_depth(report: "Report") -> None:
    from ..audit.overview import depth_rows

    if rows := depth_rows(report):
        columns = [(label, f"{pages:,}") for label, pages in rows.items()]
        for row, heading in enumerate(("Clicks from home", "Listed pages")):
            cells = (column[row].rjust(max(map(len, column)) + 2) for column in columns)
            click.echo(click.style(heading.ljust(16), bold=True) + "".join(cells))
        click.echo()
