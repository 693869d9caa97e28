"""Tells which files git ignores, from the .gitignore files alone, so that a copy without .git gives the same site."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class GitIgnore:
    def __init__(self, root: str) -> None:
        self.root = Path(root)
        self.specs: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}  # for each folder, the nearest first

    def ignores(self, folder: str, name: str) -> bool:
        """`folder` is "" or ends in a slash, and so does the `name` of a folder."""
        for prefix, spec in self.in_force(folder):
            if (verdict := spec.check_file(prefix + name).include) is not None:
                return verdict
        return False

    def in_force(self, folder: str) -> list[tuple[str, "GitIgnoreSpec"]]:
        """Each list of patterns that reaches a folder, with the folder's path as that list would write it."""
        if folder not in self.specs:
            above, slash, name = folder[:-1].rpartition("/")
            outer = [(f"{at}{name}/", spec) for at, spec in self.in_force(above + slash)] if folder else self.outside()
            self.specs[folder] = [*(("", spec) for spec in specs_in(self.root / folder)), *outer]
        return self.specs[folder]

    def outside(self) -> list[tuple[str, "GitIgnoreSpec"]]:
        """Those of the repository above the site, unless they ignore the whole site, which is then no part of it."""
        folders = [self.root, *self.root.parents]
        top = next((at for at, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
        found = [
            (f"{self.root.relative_to(folder).as_posix()}/", spec)
            for folder in folders[1 : top + 1]
            for spec in specs_in(folder)
        ]
        return [] if any(spec.match_file(prefix) for prefix, spec in found) else found


def specs_in(folder: Path) -> list["GitIgnoreSpec"]:
    found = []
    for name in (".gitignore", ".git/info/exclude"):
        with suppress(OSError):
            lines = (folder / name).read_text("utf-8-sig", errors="replace").splitlines()
            if patterns := [line for line in lines if line.strip() and line[0] != "#" and not line.endswith("\\")]:
                from pathspec import GitIgnoreSpec

                found.append(GitIgnoreSpec.from_lines(pattern for pattern in patterns if pattern.strip() != "!"))
    return found
