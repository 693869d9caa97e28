"""The contents of a textbook, as they stand beside one of its chapters."""

from collections.abc import Sequence

from msgspec import Struct

from ...model.site import Page, descend

MOST_SIBLINGS = 40  # of a longer run, the stretch that holds the chapter is shown
MOST_LEVELS = 4  # of a deeper book, the top level and those nearest to the chapter


class Chapter(Struct, frozen=True):
    title: str
    href: str
    number: str = ""
    chapters: tuple["Chapter", ...] = ()  # only where it is open
    is_gap: bool = False  # it stands for the chapters that are left out, and leads to the nearest of them


class Contents(Struct, frozen=True, cache_hash=True):
    """The same for all chapters of one branch, so it does not say which is being read."""

    title: str
    href: str
    chapters: tuple[Chapter, ...]


class BookContents:
    def __init__(self, base_path: str) -> None:
        self.base_path = base_path
        self.positions: dict[Page, dict[Page, int]] = {}  # of the children, for each branch with a long run of them
        self.last: tuple[tuple[Page, int], Contents] | None = None  # pages are mostly asked for in reading order

    def around(self, page: Page, trail: Sequence[Page]) -> Contents | None:
        branch, start = (page, 0) if page.children else (trail[-1], self.stretch_start(trail[-1], page))
        if (last := self.last) and last[0] == (branch, start):
            return last[1]
        books = [at for at, above in enumerate(trail) if above.kind == "textbook"]
        if not books:
            return None
        path = [*trail[books[-1] :], page]
        contents = Contents(path[0].title, self.href(path[0]), self.chapters(path, 0))
        self.last = (branch, start), contents
        return contents

    def chapters(self, path: Sequence[Page], level: int) -> tuple[Chapter, ...]:
        """The children of `path[level]`, with the next on the path open."""
        siblings, current = path[level].children, path[level + 1] if path[level + 1 :] else None
        start = self.stretch_start(path[level], current) if current else 0
        end = start + MOST_SIBLINGS
        deepest = len(path) - (1 if path[-1].children else 2)
        inner = max(level + 1, deepest - (MOST_LEVELS - 2))
        below = self.chapters(path, inner) if current and current.children else ()
        found = [
            Chapter(one.title, self.href(one), one.number, below if one is current else ())
            for one in siblings[start:end]
        ]
        before = [self.gap(siblings[start - 1])] if start else []
        return (*before, *found, *map(self.gap, siblings[end : end + 1]))

    def stretch_start(self, branch: Page, child: Page) -> int:
        if len(branch.children) <= MOST_SIBLINGS:
            return 0
        if branch not in self.positions:
            self.positions[branch] = {one: at for at, one in enumerate(branch.children)}
        return self.positions[branch][child] // MOST_SIBLINGS * MOST_SIBLINGS

    def gap(self, page: Page) -> Chapter:
        return Chapter(page.title, self.href(page), page.number, is_gap=True)

    def href(self, page: Page) -> str:
        """A part that has no page of its own leads to its first chapter."""
        return self.base_path + (page.href or next(below.href for below in descend(page.children) if below.href))
