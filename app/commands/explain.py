"""The `explain` command."""

import click

from .arguments import base_url_option


@click.command()
@click.argument("name", metavar="FILE_OR_URL")
@click.option(
    "--site",
    type=click.Path(exists=True, file_okay=False),
    metavar="SITE",
    help="The site's folder. By default the nearest one with a twinmap.toml, else the current one.",
)
@base_url_option
def explain(name: str, site: str | None, base_url: str | None) -> None:
    """Say whether a page is published and listed, and why.

    Give a file, a full URL, or a path such as /about/.
    """
    import time

    from ..explain.lookup import Lookup, site_around
    from ..load.settings import load_settings
    from ..load.site import load_inputs, make_site
    from ..model.problems import has_errors
    from ..model.site import Options
    from ..model.wording import printable
    from ..outputs import Outputs
    from .terminal import progress, show_problems

    with progress() as advance:
        inputs = load_inputs(load_settings(site or site_around(name), base_url), time.time(), advance)
    account = Lookup(Outputs(make_site(inputs, Options(), time.time())), inputs).account_of(name)
    click.secho(printable(account.subject), bold=True)
    for fact in account.facts:
        colour = {"yes": "green", "no": "red"}.get(fact.value.partition(",")[0])
        origin = click.style(f"  ({printable(fact.origin)})", dim=True) if fact.origin else ""
        click.echo(f"  {fact.name:<13}{click.style(printable(fact.value), fg=colour)}{origin}")
    show_problems(account.problems, err=False)
    if has_errors(account.problems):
        raise SystemExit(1)
