"""The `submit` command."""

import click

from .arguments import base_url_option, site_argument


@click.command()
@site_argument
@click.option("--dry-run", is_flag=True, help="List the URLs, and send nothing.")
@base_url_option
@click.option("--maps-only", is_flag=True, help="Another tool builds the pages, as with build --maps-only.")
def submit(site: str, dry_run: bool, base_url: str | None, maps_only: bool) -> None:
    """Tell IndexNow which pages changed.

    Run it after the changes are live. It reaches Bing, Yandex and others, but not Google.
    """
    from ..load.settings import load_settings
    from .submission import submit_site

    submit_site(load_settings(site, base_url), dry_run=dry_run, maps_only=maps_only)
