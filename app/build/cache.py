"""Remembers what each costly file was made from, so that the next build need not render it again."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..disk.stamps import stamp_of
from ..disk.state import load_cache, save_cache
from ..model.urls import file_of
from ..outputs import Outputs
from .stage import Staged

Memo = tuple[int, str, int]  # fingerprint of the inputs, digest of the bytes, stamp of the published file


class BuildCache:
    def __init__(self, outputs: Outputs, out: Path) -> None:
        self.outputs, self.out, self.root = outputs, out, outputs.site.settings.origin.state
        self.key = os.fsencode(out)  # a path may not be text
        self.before: dict[str, Memo] = next(load_cache(self.root, "build", self.key, dict[str, Memo]), {})

    def unchanged(self, url: str) -> Staged | None:
        """The published file, if it is known to be up to date."""
        name = file_of(url)
        inputs, digest, stamp = self.before.get(name, (0, "", 0))
        if inputs and stamp == self.stamp(name) and inputs == self.outputs.fingerprint_of(self.outputs.get(url)):
            return Staged(name, digest, digest, inputs)
        return None

    def stamp(self, name: str) -> int:
        try:
            return stamp_of(os.stat(f"{self.out}/{name}"))
        except OSError:
            return 0

    def save(self, files: Iterable[Staged]) -> None:
        after = {file.name: (file.inputs, file.digest, self.stamp(file.name)) for file in files if file.inputs}
        if after != self.before:
            save_cache(self.root, "build", self.key, [after])
