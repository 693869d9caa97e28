"""Sends a site's changes in batches, and says how each went."""

import secrets
from collections import Counter
from contextlib import nullcontext

import click

from ..check.trial import Trial, try_outputs
from ..load.settings import FILE, missing_base_url
from ..load.site import load_site
from ..model.problems import Failure, Problem, error
from ..model.settings import Settings
from ..model.site import Options
from ..model.wording import counted
from ..submit.changes import changes, versions
from ..submit.indexnow import MAX_URLS, post
from ..submit.ledger import Ledger, submit_lock
from ..workers import batches
from .terminal import progress, show_problems


def submit_site(settings: Settings, *, dry_run: bool, maps_only: bool, is_built: bool) -> None:
    """Raises Failure, after saving each batch that was accepted."""
    site = None
    if is_built:  # first, since its pages may be all that knows the site's address
        from ..load.built import load_built

        with progress() as advance:
            site = load_built(settings, advance).site
        settings = site.settings
    stop_on_errors(unready(settings, maps_only and not is_built))
    with nullcontext() if dry_run else submit_lock(settings.origin.state):
        ledger = Ledger(settings)
        with progress() as advance:
            site = site or load_site(settings, Options(maps_only=maps_only), advance)
            stop_on_errors(list(site.problems))
            current = versions(site)
            pending = changes(ledger.accepted, current)
            if pending:  # what cannot be built is not live
                stop_on_errors(try_outputs(Trial(site), advance))
        if not pending:
            return click.echo("Nothing has changed since the last submission.")
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in sorted(Counter(pending.values()).items()))
        summary = f"{counted(len(pending), 'URL')} to {settings.indexnow.endpoint}: {kinds}"
        if dry_run:
            click.echo("\n".join(f"{kind:8}{settings.base_url}{href}" for href, kind in pending.items()))
            return click.echo(f"Would send {summary}.")
        click.echo(f"Sending {summary}.")
        try:
            for batch in batches(list(pending), MAX_URLS):
                status = post(settings, batch, lambda wait: click.echo(f"Waiting {wait:.0f} s, as the server asks."))
                ledger.accept(batch, current, is_final=status == 200)
                urls = counted(len(batch), "URL")
                if status == 200:
                    click.echo(f"{click.style('Accepted', fg='green', bold=True)} {urls}.")
                else:
                    click.echo(f"Received {urls}, but the key is still to be verified: the next run sends them again.")
        finally:
            show_problems(ledger.problems)
    return None


def stop_on_errors(problems: list[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise Failure(*errors)


def unready(settings: Settings, maps_only: bool) -> list[Problem]:
    problems = list(settings.origin.unsupported if maps_only else ())
    if not settings.base_url:
        problems.append(missing_base_url(settings))
    if not settings.indexnow.key:
        hint = (
            f'add the lines [indexnow] and key = "{secrets.token_hex(16)}" at the end of {FILE}, then publish the site'
        )
        if settings.origin.file != FILE:  # a new twinmap.toml would otherwise hide the other tool's settings
            hint += f'; start that file with import_from = "{settings.origin.file}"'
        problems.append(error("settings", FILE, "there is no IndexNow key, which proves that the site is yours", hint))
    return problems
