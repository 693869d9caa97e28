"""The `build` command."""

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
    if not output:
        raise click.BadParameter("it is empty; name a folder, such as public", param_hint="-o")
    from ..load.built_settings import built_settings, holds_other_pages
    from ..load.settings import load_settings
    from .summary import run_build

    if maps_only:
        settings = built_settings(site, base_url, output)
        if holds_other_pages(settings):
            from .map_summary import run_map

            return run_map(settings, output, force, moment_of(now, settings.timezone))
    settings = load_settings(site, base_url, output)
    return run_build(settings, output, maps_only, moment_of(now, settings.timezone), force)


def moment_of(typed: str | None, zone: str) -> float | None:
    from ..model.dates import Instants, parse_date

    try:
        return Instants(zone)[parse_date(typed, zone)] if typed else None
    except ValueError as fault:
        raise click.BadParameter(f'"{typed}" {fault}', param_hint="--now") from None
