"""The `init` command."""

import click

from .arguments import base_url_option


@click.command()
@click.argument("site", default=".", type=click.Path(file_okay=False))
@base_url_option
def init(site: str, base_url: str | None) -> None:
    """Start a site, or write a twinmap.toml for the content that is there."""
    from ..init.start import start
    from ..model.wording import printable

    for line in start(site, base_url or ""):
        click.echo(printable(line))
