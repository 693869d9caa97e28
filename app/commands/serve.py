"""The `serve` command."""

import click

from .arguments import base_url_option, site_argument


@click.command()
@site_argument
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port.")
@base_url_option
@click.option("--preview", is_flag=True, help="Show drafts and problems, and reload the browser on each save.")
def serve(site: str, host: str, port: int, base_url: str | None, preview: bool) -> None:
    """Serve the site, and follow its files as they change."""
    from .server import run

    run(site, host, port, base_url, preview)
