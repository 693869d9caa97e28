"""Renders a template once for all contexts of one shape, and then only fills in their texts.

On an ordinary page that takes a fifth of Jinja's time. The template must do no more with a text than print it, test
whether it is empty, or compare it with another of the texts, so this is for our own templates alone.
"""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from markupsafe import Markup, escape
from msgspec import Struct
from msgspec.structs import asdict, replace

MARK = re.compile(rb"\0(\d+)(<|&lt;)")  # its end shows whether the template escaped it
FEWEST_USES = 3  # a shape that is met less often is not worth a stencil
MOST_SHAPES = 2000

Context = Mapping[str, Any]


class Stencil:
    def __init__(self, marked_page: bytes) -> None:
        parts = MARK.split(marked_page)
        holes = [(end == b"<", int(number)) for number, end in zip(parts[1::3], parts[2::3], strict=True)]
        values = sorted(set(holes))
        self.escaped = [number for is_raw, number in values if not is_raw]
        self.raw = [number for is_raw, number in values if is_raw]
        self.constants, self.order = parts[::3], [values.index(hole) for hole in holes]

    def fill(self, texts: Sequence[str]) -> bytes:
        """No text holds a NUL, so all are escaped in one call."""
        values = escape("\0".join([texts[at] for at in self.escaped])).encode().split(b"\0") if self.escaped else []
        assert len(values) == len(self.escaped)
        values += [texts[at].encode() for at in self.raw]
        parts = [b""] * (len(self.constants) + len(self.order))
        parts[::2], parts[1::2] = self.constants, [values[at] for at in self.order]
        return b"".join(parts)


class Stencils:
    """For one template."""

    def __init__(self, render: Callable[[Context], bytes]) -> None:
        self.render_in_full = render
        self.stencils: dict[Hashable, Stencil] = {}
        self.uses: dict[Hashable, int] = {}

    def render(self, context: Context, texts: Sequence[str], others: Hashable) -> bytes:
        """`texts` are all that the template prints of the context, and `others` all else that it looks at."""
        numbers = {"": 0}
        shape = (others, *[numbers.setdefault(text, len(numbers)) for text in texts])
        if stencil := self.stencils.get(shape):
            return stencil.fill(list(numbers))
        if len(self.uses) >= MOST_SHAPES:
            self.uses, self.stencils = {}, {}
        self.uses[shape] = uses = self.uses.get(shape, 0) + 1
        if uses >= FEWEST_USES:
            marked_context = {name: marked(value, numbers) for name, value in context.items()}
            self.stencils[shape] = Stencil(self.render_in_full(marked_context))
        return self.render_in_full(context)


def marked(value: object, numbers: Mapping[str, int]) -> object:
    """With a mark in place of each text."""
    if isinstance(value, str) and numbers.get(value):
        mark = f"\0{numbers[value]}<"
        return Markup(mark) if isinstance(value, Markup) else mark
    if isinstance(value, list | tuple):
        return [marked(item, numbers) for item in value]
    if isinstance(value, Struct):
        return replace(value, **{name: marked(field, numbers) for name, field in asdict(value).items()})
    return value
