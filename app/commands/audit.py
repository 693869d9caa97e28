"""The `twinmap audit` command: reads its arguments and prints its report."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..audit.findings import Report

SHOWN_OF_A_KIND = 10
MARKS = {"pass": ("pass", "green"), "fail": ("FAIL", "red"), "skipped": ("skip", "bright_black")}


@click.command()
@click.argument("target", metavar="URL_OR_PATH")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print the report.")
@click.option("--all", "every_page", is_flag=True, help="Fetch every listed page, not a sample.")
@click.option("--base-url", metavar="URL", help="The public address of a folder, or of a staging server's site.")
def audit(target: str, style: str, every_page: bool, base_url: str | None) -> None:
    """Judge anyone's sitemap.

    Give a site's address, the URL of a sitemap or an index, a local file, or a built folder.
    Only the host that you give is asked.
    """
    import msgspec

    report = _run(target, base_url, every_page)
    if style == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(report)))
    else:
        _show(report)
    if not report.passed:
        raise SystemExit(1)


def _run(target: str, base_url: str | None, every_page: bool) -> "Report":
    import os

    from ..audit.targets import audit_file, audit_folder, audit_url
    from ..audit.urls import normal
    from ..model.wording import printable
    from .terminal import progress

    base = None
    if base_url is not None:
        base = normal(base_url.rstrip("/") + "/")
        if base is None or "?" in base:
            raise click.BadParameter("write it as https://example.org/learn", param_hint="--base-url")
    with progress() as advance:
        if url := normal(target):
            return audit_url(url, base, every_page, advance)
        if os.path.isdir(target):
            return audit_folder(Path(target), base, advance)
        if os.path.isfile(target):
            return audit_file(Path(target), base, advance)
    raise click.UsageError(f"{printable(target)} is no file or folder, nor a URL that starts with http:// or https://")


def _show(report: "Report") -> None:
    from ..model.wording import counted, printable
    from .terminal import show_problems

    seen = Counter[tuple[str, str]]()
    shown = []
    for problem in report.problems:
        seen[problem.kind, problem.severity] += 1
        if seen[problem.kind, problem.severity] <= SHOWN_OF_A_KIND:
            shown.append(problem)
    show_problems(shown, every=True, err=False)
    counts = report.counts
    if hidden := counts.errors + counts.warnings - len(shown):
        click.secho(f"and {hidden:,} more of the same kinds, which --format json lists", dim=True)
    if shown:
        click.echo()
    for note in report.notes:
        click.secho(printable(note), dim=True)
    for check in report.checklist:
        mark, colour = MARKS[check.status]
        found = [counted(n, noun) for n, noun in ((check.errors, "error"), (check.warnings, "warning")) if n]
        click.echo(f"  {click.style(mark, fg=colour)}  {check.title}" + (f" ({', '.join(found)})" if found else ""))
    verdict = click.style("Passed:" if report.passed else "Failed:", fg="green" if report.passed else "red", bold=True)
    click.echo(
        f"{verdict} {counted(counts.errors, 'error')} and {counted(counts.warnings, 'warning')} in "
        f"{counted(counts.sitemaps, 'sitemap')}, with {counted(counts.urls, 'URL')} listed and "
        f"{counted(counts.pages_checked, 'page')} checked."
    )
