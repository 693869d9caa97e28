"""Remembers what each costly file was made from, so that the next build need not render it again."""

import os
from pathlib import Path

from msgspec.structs import replace

from ..outputs import Output, Outputs
from ..settings import Origin
from ..state import fingerprint, load_cache, save_cache
from ..tree.scan import stamp_of
from ..tree.urls import file_of

Memo = tuple[int, str, int]  # fingerprint of the inputs, digest of the bytes, stamp of the published file


class Memory:
    def __init__(self, outputs: Outputs, out: Path) -> None:
        settings = outputs.site.settings
        self.outputs, self.out, self.root = outputs, out, settings.origin.root
        self.key = replace(settings, origin=Origin()), os.fsencode(out), outputs.theme.version  # a path may not be text
        self.before: dict[str, Memo] = next(load_cache(self.root, "build", self.key, dict[str, Memo]), {})
        self.inputs: dict[str, int] = {}

    def published_digest(self, url: str) -> str:
        """The digest of the published file, if it is known to be up to date."""
        output = self.outputs.get(url)
        if not isinstance(output, Output) or not output.inputs:
            return ""
        name = file_of(url)
        self.inputs[name] = fingerprint(output.inputs())
        inputs, digest, stamp = self.before.get(name, (0, "", 0))
        return digest if inputs == self.inputs[name] and stamp == self.stamp(name) else ""

    def stamp(self, name: str) -> int:
        try:
            return stamp_of(os.stat(f"{self.out}/{name}"))
        except OSError:
            return 0

    def save(self, files: dict[str, tuple[str, str]]) -> None:
        after = {name: (inputs, files[name][0], self.stamp(name)) for name, inputs in self.inputs.items()}
        if after != self.before:
            save_cache(self.root, "build", self.key, [after])
