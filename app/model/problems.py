"""A problem as data, and the one exception that carries problems to a command."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Problem(Struct, frozen=True):
    severity: Severity
    kind: str  # a stable name such as "dead-link", by which many of a kind are summed up
    file: str
    line: int  # 0 where no one line is at fault
    message: str
    hint: str = ""


def error(kind: str, file: str, message: str, hint: str = "", line: int = 0) -> Problem:
    return Problem("error", kind, file, line, message, hint)


def warning(kind: str, file: str, message: str, hint: str = "", line: int = 0) -> Problem:
    return Problem("warning", kind, file, line, message, hint)


def has_errors(problems: Iterable[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


class Failure(Exception):
    """Work cannot go on, for reasons that the user can mend."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(f"{place(problem)}: {problem.message}" for problem in self.problems)


def place(problem: Problem) -> str:
    return f"{problem.file}:{problem.line}" if problem.line else problem.file


def closest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The likeliest meaning of a mistyped word, for a "did you mean"."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import extractOne

    found = extractOne(word, sorted(known), scorer=Indel.normalized_similarity, score_cutoff=cutoff)
    return found[0] if found else None
