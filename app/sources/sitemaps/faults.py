"""Where a sitemap's faults of form are reported."""

from typing import Protocol


class Faults(Protocol):
    @property
    def count(self) -> int: ...

    def error(self, kind: str, line: int | None, message: str, hint: str = "") -> None: ...

    def warning(self, kind: str, line: int | None, message: str, hint: str = "") -> None: ...


class Unheard:
    """For a reader that takes what it can, and judges nothing."""

    count = 0

    def error(self, kind: str, line: int | None, message: str, hint: str = "") -> None:
        self.count += 1

    warning = error
