"""The `explain` command."""

import click

from .arguments import base_url_option, built_option


@click.command()
@click.argument("name", metavar="FILE_OR_URL")
@click.option(
    "--site",
    type=click.Path(exists=True, file_okay=False),
    metavar="SITE",
    help="The site's folder. By default the nearest one with a twinmap.toml, else the current one.",
)
@base_url_option
@built_option
def explain(name: str, site: str | None, base_url: str | None, built: str | None) -> None:
    """Say whether a page is published and listed, and why.

    Give a file, a full URL, or a path such as /about/.
    """
    import time

    from ..explain.account import show_account
    from ..explain.lookup import Lookup, site_around
    from ..load.built_settings import settings_of_maps
    from ..load.inputs import load_inputs
    from ..load.settings import load_settings
    from ..load.site import make_site
    from ..model.problems import has_errors
    from ..model.site import Options
    from ..outputs import Outputs
    from .terminal import progress, show_problems

    site = site or site_around(name)
    with progress() as advance:
        if settings := settings_of_maps(site, base_url, built):
            from ..explain.built import account_of_built
            from ..load.built import load_built

            account = account_of_built(load_built(settings, advance), name)
        else:
            inputs = load_inputs(load_settings(site, base_url), time.time(), advance)
            account = Lookup(Outputs(make_site(inputs, Options(), time.time())), inputs).account_of(name)
    show_account(account)
    show_problems(account.problems, err=False)
    if has_errors(account.problems):
        raise SystemExit(1)
