"""Shows problems and progress on a terminal, and as plain text anywhere else."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from ..model.problems import Problem, place
from ..model.wording import counted, printable
from ..workers import Advance

SHOWN_OF_A_KIND = {"error": 50, "warning": 5}
# Gaps rather than faults. They come last, and where there are many, fewer stand for the rest.
ADVICE = frozenset(("missing-description", "duplicate-title", "no-date", "missing-translation"))
SHOWN_OF_MUCH_ADVICE = 2
COLOURS = {"error": "red", "warning": "yellow"}


def styled(problem: Problem) -> str:
    severity = click.style(f"{problem.severity}:", fg=COLOURS[problem.severity], bold=True)
    text = f"{click.style(printable(place(problem)) + ':', bold=True)} {severity} {printable(problem.message)}"
    return f"{text}\n  {click.style('hint:', fg='cyan')} {printable(problem.hint)}" if problem.hint else text


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Each problem once, file by file: first the files with errors, and last those with only advice."""
    unique = dict.fromkeys(problems)
    broken = {problem.file for problem in unique if problem.severity == "error"}
    faulty = {problem.file for problem in unique if problem.kind not in ADVICE}
    return sorted(unique, key=lambda each: (each.file not in broken, each.file not in faulty, each.file, each.line))


def abridged(problems: Iterable[Problem]) -> tuple[list[Problem], Counter[str]]:
    """The first few problems of each kind, and how many are left out under each name, such as "dead-link warning"."""
    ordered = in_order(problems)
    totals = Counter((problem.kind, problem.severity) for problem in ordered)
    seen, left_out = Counter[tuple[str, str]](), Counter[str]()
    shown = []
    for problem in ordered:
        group, most = (problem.kind, problem.severity), SHOWN_OF_A_KIND[problem.severity]
        seen[group] += 1
        if totals[group] <= most or seen[group] <= (SHOWN_OF_MUCH_ADVICE if problem.kind in ADVICE else most):
            shown.append(problem)
        else:
            left_out[" ".join(group)] += 1
    return in_order(shown), left_out


def show_problems(problems: Iterable[Problem], *, every: bool = False, err: bool = True) -> int:
    """Print problems file by file. Unless `every`, many of a kind are summed up. Gives the number left out."""
    shown, left_out = (in_order(problems), Counter[str]()) if every else abridged(problems)
    for problem in shown:
        click.echo(styled(problem), err=err)
    for name, number in left_out.most_common():
        click.secho(f"and {counted(number, f'more {name}')}", dim=True, err=err)
    return left_out.total()


@contextmanager
def progress() -> Iterator[Advance]:
    """A progress bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    bar = click.progressbar(length=1, file=sys.stderr, show_eta=False, show_pos=True)

    def advance(stage: str, done: int, total: int) -> None:
        bar.label, bar.length, bar.pos, bar.finished = stage, total, 0, False  # a crawl's total grows as it goes
        bar.update(done)

    try:
        with bar:
            yield advance
    finally:
        click.echo("\x1b[A\x1b[2K", err=True, nl=False)  # the finished bar gives way to the summary
