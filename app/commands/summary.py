"""Runs `build`, and says what a job that writes a folder did."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from .. import garbage_collector
from ..build.run import build
from ..model.moves import alias_line, redirect_line
from ..model.names import is_page
from ..model.settings import MOST_WITH_TEXT, Settings
from ..model.site import Site
from ..model.wording import counted, printable
from .terminal import progress, show_problems

if TYPE_CHECKING:
    from ..build.departures import Departure
    from ..build.write import Built

SHOWN = 5
SHOWN_DEPARTURES = 20


def run_build(settings: Settings, output: str, maps_only: bool, now: float | None, force: bool) -> None:
    started = time.perf_counter()
    with garbage_collector.paused(), progress() as advance:
        built = build(settings, maps_only=maps_only, now=now, force=force, advance=advance)
        garbage_collector.leave_for_exit(built)
    show_built("Built", output, built, started)
    if ignored := built.outputs.site.git_ignored:
        click.echo(f"Left out, as git ignores them: {first_few(ignored)}")
    if maps_only:
        click.echo("The folder holds no other pages, so the maps list the Markdown files.")


def show_built(verb: str, output: str, built: "Built", started: float, more: str = "") -> None:
    show_problems(built.problems)
    outputs = built.outputs
    pages = sum(home.size for home in outputs.site.homes.values())
    sitemaps = outputs.sitemaps.files
    click.echo(
        f"{click.style(verb, fg='green', bold=True)} {printable(output)} in {time.perf_counter() - started:.2f} s\n"
        f"  map       {counted(pages, 'page')} on {counted(built.map_pages, 'map page')}\n"
        f"  sitemaps  {counted(sum(map(len, sitemaps.values())), 'URL')} in {counted(len(sitemaps), 'file')}\n"
        f"  search    {what_is_searched(outputs.site)}\n"
        f"  files     {built.written:,} written, {built.unchanged:,} unchanged, {built.removed:,} removed{more}"
    )
    show_departures(built.departures)


def what_is_searched(site: Site) -> str:
    if site.indexes_text:
        return "the full text"
    reason = f', as there are over {MOST_WITH_TEXT:,} pages; search = "text" adds their text'
    return "titles and descriptions" + ("" if site.settings.search else reason)


def show_departures(departures: "Sequence[Departure]") -> None:
    """Those that now lead nowhere come first."""
    if not departures:
        return
    click.secho(f"{counted(len(departures), 'URL')} left the sitemap since the last build", bold=True)
    ordered = sorted(departures, key=lambda each: (bool(each.redirect), each.is_published, not each.moved_to))
    for each in ordered[:SHOWN_DEPARTURES]:
        click.echo(printable(f"  {each.url} {fate_of(each)}"))
    if len(ordered) > SHOWN_DEPARTURES:
        click.secho(f"  and {len(ordered) - SHOWN_DEPARTURES:,} more; twinmap audit --since lists them all", dim=True)


def fate_of(departure: "Departure") -> str:
    if departure.redirect:
        return f"redirects to {departure.redirect}"
    if departure.is_unrecorded:
        return "is still public, in a file that Twinmap has no record of writing; remove that file"
    if departure.is_published:
        return "is still published"
    if not departure.moved_to:
        return "is gone, with no redirect"
    remedy = f"{departure.file}: {alias_line(departure.url)}"
    if not is_page(departure.file):
        remedy = f"[redirects] in twinmap.toml: {redirect_line(departure.url, departure.moved_to)}"
    return f"moved to {departure.moved_to}; to redirect it, add to {remedy}"


def first_few(names: Sequence[str], shown: int = SHOWN) -> str:
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return click.style(printable(", ".join(names[:shown])) + more, dim=True)
