"""The `build` command."""

import time

import click

from .arguments import base_url_option, site_argument


@click.command()
@site_argument
@click.option("-o", "--output", required=True, metavar="OUT", help="The folder to write into.")
@base_url_option
@click.option("--maps-only", is_flag=True, help="Write only /map, the sitemaps and robots.txt.")
@click.option("--now", metavar="DATE", help="Judge scheduled and expired pages as on this date.")
@click.option("--force", is_flag=True, help="Overwrite files that Twinmap did not write.")
def build(site: str, output: str, base_url: str | None, maps_only: bool, now: str | None, force: bool) -> None:
    """Write the site as static files."""
    from .. import garbage_collector

    if not output:
        raise click.BadParameter("it is empty; name a folder, such as public", param_hint="-o")
    started = time.perf_counter()
    click.get_current_context().with_resource(garbage_collector.paused())

    from ..build import run
    from ..load.settings import load_settings
    from ..model.dates import Instants, parse_date
    from ..model.wording import counted, printable
    from .terminal import progress, show_problems

    settings = load_settings(site, base_url, output)
    try:
        moment = Instants(settings.timezone)[parse_date(now, settings.timezone)] if now else None
    except ValueError as fault:
        raise click.BadParameter(f'"{now}" {fault}', param_hint="--now") from None
    with progress() as advance:
        built = run.build(settings, maps_only=maps_only, now=moment, force=force, advance=advance)
    show_problems(built.problems)

    outputs = built.outputs
    pages = sum(home.size for home in outputs.site.homes.values())
    map_pages = sum(len(outputs.layout(language).pages) for language in outputs.site.homes)
    sitemaps = outputs.sitemaps.files
    click.echo(
        f"{click.style('Built', fg='green', bold=True)} {printable(output)} in {time.perf_counter() - started:.2f} s\n"
        f"  map       {counted(pages, 'page')} on {counted(map_pages, 'map page')}\n"
        f"  sitemaps  {counted(sum(map(len, sitemaps.values())), 'URL')} in {counted(len(sitemaps), 'file')}\n"
        f"  files     {built.written:,} written, {built.unchanged:,} unchanged, {built.removed:,} removed"
    )
    if maps_only:
        click.echo("Pages with no Markdown file of their own, such as a generator's tag pages, are not listed.")
    garbage_collector.leave_for_exit(built)
