"""Renders a template once for all contexts of one shape, and then only fills in their texts.

A build of 10,000 pages takes 1.6 s so, and 1.9 s without. The template must do no more with a text than print it, test
whether it is empty, or compare it with another of the texts, so this is for our own templates alone.
"""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import count
from operator import itemgetter
from typing import Any

from markupsafe import escape
from msgspec import Struct
from msgspec.structs import asdict, replace

MARK = re.compile(rb"\0(\d+)\0")
MOST_SHAPES = 2000

Context = Mapping[str, Any]
Render = Callable[[Context, Sequence[bytes]], bytes]
"""Runs the template with a context, and with pieces of HTML that it prints as they are."""


class Stencil:
    def __init__(self, marked_page: bytes, values: int) -> None:
        parts = MARK.split(marked_page)
        self.constants = parts[::2]
        self.in_order = itemgetter(*(int(part) if at % 2 else values + at // 2 for at, part in enumerate(parts)))

    def fill(self, texts: Sequence[str], pieces: Sequence[bytes]) -> bytes:
        values = escape("\0".join(texts)).encode().split(b"\0")  # no text holds a NUL
        assert len(values) == len(texts)
        return b"".join(self.in_order([*values, *pieces, *self.constants]))


class Stencils:
    """For one template."""

    def __init__(self, render: Render) -> None:
        self.render_in_full = render
        self.stencils: dict[Hashable, Stencil] = {}

    def render(self, context: Context, pieces: Sequence[bytes], texts: Sequence[str], others: Hashable) -> bytes:
        """`texts` are all that the template prints of the context, and `others` all else that it looks at."""
        numbers = dict(zip(texts, count()))
        numbers[""] = -1
        shape = others, itemgetter(*texts)(numbers), *map(bool, pieces)
        if not (stencil := self.stencils.get(shape)):
            if len(self.stencils) >= MOST_SHAPES:
                self.stencils = {}
            marks = [piece and mark(number).encode() for number, piece in enumerate(pieces, len(texts))]
            page = self.render_in_full({name: marked(value, numbers) for name, value in context.items()}, marks)
            stencil = self.stencils[shape] = Stencil(page, len(texts) + len(pieces))
        return stencil.fill(texts, pieces)


def mark(number: int) -> str:
    return f"\0{number}\0"


def marked(value: object, numbers: Mapping[str, int]) -> object:
    """With a mark in place of each text."""
    if isinstance(value, str) and value and value in numbers:
        return mark(numbers[value])
    if isinstance(value, list | tuple):
        return [marked(item, numbers) for item in value]
    if isinstance(value, Struct):
        return replace(value, **{name: marked(field, numbers) for name, field in asdict(value).items()})
    return value
