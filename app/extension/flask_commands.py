"""`flask twinmap refresh` and `flask twinmap explain`."""

from contextvars import Context

import click
from flask import current_app
from flask.cli import AppGroup

from ..model.problems import Failure
from .host import ENDPOINT, Host

commands = AppGroup("twinmap", help="The site map and the sitemaps.")


@commands.command()
def refresh() -> None:
    """Have every running process of the application read its sources again."""
    host: Host = current_app.extensions[ENDPOINT]
    host.refresher.ask(wait=False)
    click.echo("The running processes will read their sources again.")


@commands.command()
@click.argument("name", metavar="PATH_OR_FILE")
def explain(name: str) -> None:
    """Say whether a page is listed, and why."""
    from ..explain.account import show_account
    from ..explain.lookup import Lookup

    host: Host = current_app.extensions[ENDPOINT]
    Context().run(host.refresher.pull)
    if not host.refresher.is_whole:
        raise click.ClickException("a source failed, so the maps are not known")
    no_match = "check that a source yields this path, and that no error above leaves its entry out"
    try:
        show_account(Lookup(host.live.snapshot.outputs, host.live.inputs).account_of(name, no_match))
    except Failure as failure:
        raise click.ClickException("; ".join(f"{p.file}: {p.message} ({p.hint})" for p in failure.problems)) from None
