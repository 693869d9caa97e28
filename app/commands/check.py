"""The `check` command."""

from typing import TYPE_CHECKING

import click

from .arguments import base_url_option, ignore_option, site_argument

if TYPE_CHECKING:
    from ..check.run import Checked
    from ..model.problems import Problem


@click.command()
@site_argument
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--all", "every", is_flag=True, help="Show every problem, not the first few of each kind.")
@ignore_option
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print the report.")
@base_url_option
def check(site: str, strict: bool, every: bool, ignored: list[str], style: str, base_url: str | None) -> None:
    """List every problem, with its file, line and remedy."""
    from msgspec import json

    from .. import garbage_collector
    from ..check.run import check_site
    from ..model.wording import counted
    from .terminal import in_order, progress

    with garbage_collector.paused(), progress() as advance:
        checked = check_site(site, base_url, advance)
    problems = in_order(each for each in checked.problems if each.severity == "error" or each.kind not in ignored)
    errors = sum(problem.severity == "error" for problem in problems)
    warnings = len(problems) - errors
    passed = not (problems if strict else errors)
    if style == "json":
        counts = {"errors": errors, "warnings": warnings, "pages": checked.pages}
        report = {"passed": passed, "counts": counts, "translations": checked.translations, "problems": problems}
        click.echo(json.format(json.encode(report)))
    else:
        show(checked, problems, every)
        verdict = click.style("Passed:" if passed else "Failed:", fg="green" if passed else "red", bold=True)
        pages = f" in {counted(checked.pages, 'page')}" if checked.pages else ""
        click.echo(f"{verdict} {counted(errors, 'error')} and {counted(warnings, 'warning')}{pages}.")
    if not passed:
        raise SystemExit(1)


def show(checked: "Checked", problems: "list[Problem]", every: bool) -> None:
    from ..model.wording import counted
    from .terminal import SHOWN_OF_A_KIND, show_problems

    rest = [problem for problem in problems if problem.kind != "missing-translation"]
    untranslated = len(problems) - len(rest)
    is_summed_up = untranslated > SHOWN_OF_A_KIND["warning"] and not every
    left_out = show_problems(rest if is_summed_up else problems, every=every, err=False)
    if is_summed_up:
        partial = {code: part for code, part in checked.translations.items() if part.pages < part.of}
        shares = ", ".join(f"{code} has {part.pages:,}" for code, part in partial.items())
        whole = counted(next(iter(partial.values())).of, "page")
        click.secho(f"{counted(untranslated, 'missing-translation warning')}: of {whole}, {shares}", dim=True)
    if left_out or is_summed_up:
        click.secho("--all lists every problem, and --ignore KIND leaves a kind of warning out", dim=True)
