"""The `submit` command."""

import click

from .arguments import base_url_option, built_option, site_argument


@click.command()
@site_argument
@click.option("--dry-run", is_flag=True, help="List the URLs, and send nothing.")
@base_url_option
@built_option
@click.option("--maps-only", is_flag=True, help="Another tool builds the pages, as with build --maps-only.")
def submit(site: str, dry_run: bool, base_url: str | None, built: str | None, maps_only: bool) -> None:
    """Tell IndexNow which pages changed.

    Run it after the changes are live. It reaches Bing, Yandex and others, but not Google.
    """
    from ..load.built_settings import settings_of_maps
    from ..load.settings import load_settings
    from .submission import submit_site

    mapped = settings_of_maps(site, base_url, built)
    submit_site(mapped or load_settings(site, base_url), dry_run=dry_run, maps_only=maps_only, is_built=bool(mapped))
