"""Keeps a place in a body's HTML for something that is put in once the HTML is a string."""

import os
from collections.abc import Sequence
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Placeholders(Generic[Value]):
    """Each is a number between two copies of a `sign` that no author can foresee."""

    def __init__(self) -> None:
        self.sign = f"x{os.urandom(8).hex()}x"
        self.values: list[Value] = []

    def hold(self, value: Value) -> str:
        self.values.append(value)
        return f"{self.sign}{len(self.values) - 1}{self.sign}"


def filled(html: str, sign: str, pieces: Sequence[str]) -> str:
    """The HTML with each placeholder's piece in its place."""
    parts = html.split(sign) if pieces else [html]
    parts[1::2] = [pieces[int(number)] for number in parts[1::2]]
    return "".join(parts)
