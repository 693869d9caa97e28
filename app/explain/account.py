"""What `explain` has to say, and how it is printed."""

import click
from msgspec import Struct

from ..model.problems import Problem
from ..model.wording import printable


class Fact(Struct, frozen=True):
    name: str
    value: str
    origin: str = ""


class Account(Struct, frozen=True):
    subject: str
    facts: list[Fact]
    problems: list[Problem] = []


def verdict(
    served: str = "", on_map: str = "", in_sitemap: str = "", *, why: str, origin: str = "", remedy: str = ""
) -> list[Fact]:
    """Each of the first three says where or how, and is empty for no."""
    answers = {"served": served, "on the map": on_map, "in sitemap": in_sitemap}
    facts = [Fact(name, f"yes, {where}" if where else "no") for name, where in answers.items()]
    return [*facts, Fact("why", why, origin), *([Fact("remedy", remedy)] if remedy else [])]


def show_account(account: Account) -> None:
    click.secho(printable(account.subject), bold=True)
    for fact in account.facts:
        colour = {"yes": "green", "no": "red"}.get(fact.value.partition(",")[0])
        origin = click.style(f"  ({printable(fact.origin)})", dim=True) if fact.origin else ""
        click.echo(f"  {fact.name:<13}{click.style(printable(fact.value), fg=colour)}{origin}")
