"""Shows problems and progress on a terminal, and as plain text anywhere else."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from .problems import Problem, place

SHOWN_OF_A_KIND = 5
COLOURS = {"error": "red", "warning": "yellow"}
# File names and titles are users' text: an escape sequence in one must not drive the terminal.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

Advance = Callable[[str, int, int], None]
"""Told the stage's name, the steps done and the steps in all."""


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def styled(problem: Problem) -> str:
    severity = click.style(f"{problem.severity}:", fg=COLOURS[problem.severity], bold=True)
    text = f"{click.style(printable(place(problem)) + ':', bold=True)} {severity} {printable(problem.message)}"
    return f"{text}\n  {click.style('hint:', fg='cyan')} {printable(problem.hint)}" if problem.hint else text


def show_problems(problems: Iterable[Problem], *, every: bool = False, err: bool = True) -> None:
    """Print problems file by file, files with errors first. Unless `every`, many warnings of a kind are summed up."""
    unique = dict.fromkeys(problems)
    broken = {problem.file for problem in unique if problem.severity == "error"}
    warnings: Counter[str] = Counter()
    for problem in sorted(unique, key=lambda problem: (problem.file not in broken, problem.file, problem.line)):
        if problem.severity == "warning":
            warnings[problem.kind] += 1
            if warnings[problem.kind] > SHOWN_OF_A_KIND and not every:
                continue
        click.echo(styled(problem), err=err)
    for kind, number in warnings.most_common():
        if number > SHOWN_OF_A_KIND and not every:
            click.secho(f"and {counted(number - SHOWN_OF_A_KIND, f'more {kind} warning')}", dim=True, err=err)


@contextmanager
def progress() -> Iterator[Advance]:
    """A progress bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: worker processes are forked while the bar shows.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("")
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total, refresh=True)
