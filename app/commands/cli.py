"""The `twinmap` command. Each subcommand imports what it needs only when it runs."""

import io
import sys
from importlib import import_module
from typing import Any

import click

COMMANDS = ("serve", "build", "map", "check", "explain", "init", "audit", "submit")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f".{cmd_name}", __package__), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        from .. import workers
        from ..model.problems import Failure
        from .terminal import show_problems

        workers.may_spawn = True
        try:
            return super().invoke(ctx)
        except Failure as failure:
            show_problems(failure.problems)
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="twinmap")
def main() -> None:
    """One tree of pages, two maps that cannot disagree: /map for people and sitemaps for crawlers."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack the letters of a file's name


def run() -> None:
    main(prog_name="twinmap")
