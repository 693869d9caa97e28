"""A theme that gives way to the last good one wherever its templates fail."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from ..model.problems import Failure, Problem
from ..model.settings import Settings
from ..render.theme import Theme


class FallbackTheme(Theme):
    def __init__(self, settings: Settings, report: Callable[[Sequence[Problem]], None]) -> None:
        super().__init__(settings)
        self.settings, self.report = settings, report
        self.problems: dict[Problem, None] = {}
        self.earlier: FallbackTheme | None = None

    def succeed(self, theme: "FallbackTheme") -> None:
        self.earlier = theme.earlier if theme.problems else theme
        if self.earlier:
            self.earlier.earlier = None  # one step back is enough, and the chain would grow with every save

    def render(self, template: str, context: Mapping[str, Any]) -> bytes:
        try:
            return super().render(template, context)
        except Failure as failure:
            if not self.paths:
                raise
            self.problems = self.problems | dict.fromkeys(failure.problems)
            self.report(failure.problems)
        earlier = self.earlier = self.earlier or FallbackTheme(replace(self.settings, templates=""), self.report)
        return earlier.render(template, context)
