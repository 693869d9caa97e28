"""The `map` command."""

import click

from .arguments import base_url_option


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False))
@base_url_option
@click.option(
    "--site",
    default=".",
    type=click.Path(exists=True, file_okay=False),
    metavar="SITE",
    help="The folder of twinmap.toml and of the pages' sources. By default the current one.",
)
@click.option("--force", is_flag=True, help="Replace a sitemap that Twinmap did not write.")
def map(folder: str, base_url: str | None, site: str, force: bool) -> None:
    """Add both maps to a folder of HTML.

    Any generator may have built it. No page is changed.
    """
    from .summary import run_map

    run_map(site, base_url, folder, force)
