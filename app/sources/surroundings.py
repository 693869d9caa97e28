"""Answers what a page's text asks of its site, and notes what each answer depends on."""

import os
import time
from collections.abc import Callable

from ..disk.paths import is_within, relative
from ..disk.read import decode, read_bytes
from ..frontmatter.fields import read_header
from ..frontmatter.split import split
from ..markdown.surroundings import Refused, Surroundings
from ..model.names import is_page, is_settings_file
from ..model.problems import Failure, has_errors
from ..model.settings import Settings
from .depends import SETTINGS, VAULT, state_of
from .exclusions import Exclusions


class SiteSurroundings(Surroundings):
    def __init__(self, settings: Settings, path: str, is_hidden: Callable[[str], bool] | None = None) -> None:
        """`is_hidden` says whether a file belongs to what is not published, which only the assembled site knows."""
        self.settings, self.path, self.is_hidden = settings, path, is_hidden
        self.trusts_html, self.macros = settings.raw_html == "trust", settings.macros
        self.hidden_lines, self.appended = settings.marks_of_hidden_lines, settings.appended_snippets
        self.depends: dict[str, int] = {}

    def state(self, path: str) -> int:
        if path not in self.depends:
            self.depends[path] = state_of(self.settings, path, time.time())
        return self.depends[path]

    def has_syntax(self, name: str) -> bool:
        self.state(SETTINGS)
        return name in self.settings.syntax

    def in_vault(self) -> bool:
        """A vault may lie within the site, or the site within a vault."""
        above = len(self.settings.origin.root.strip(os.sep).split(os.sep)) + self.path.count("/")
        folders = (os.path.normpath(os.path.join(self.path, *[".."] * count)) for count in range(1, above + 1))
        return self.has_syntax("obsidian") or any(self.state(os.path.join(folder, VAULT)) for folder in folders)

    def is_mdbook(self) -> bool:
        return self.has_syntax("mdbook")

    def is_python_markdown(self) -> bool:
        self.state(SETTINGS)
        return self.settings.markdown == "python-markdown"

    def snippet_folders(self) -> tuple[str, ...]:
        self.state(SETTINGS)
        return self.settings.snippet_folders if "pymdownx.snippets" in self.settings.markdown_extensions else ()

    def may_be_hidden(self, path: str) -> bool:
        real = relative(os.path.realpath(os.path.join(self.settings.origin.root, path)), self.settings.origin.root)
        return any(name.startswith(tuple(self.settings.content_folders())) for name in (path, real))

    def read(self, path: str) -> str | None:
        root = self.settings.origin.root
        if path.startswith(("/", "../")):
            raise Refused("it lies outside the site's folder")
        if not self.state(path):
            return None
        file = os.path.realpath(os.path.join(root, path))
        if not is_within(file, root) or not os.path.isfile(file):
            raise Refused("it is no file, or leads outside the site's folder")
        names = path, relative(file, root)  # a symbolic link must not lead round the rules
        exclusions = Exclusions(self.settings)
        for name in names:
            if is_settings_file(name) or name in (self.settings.origin.file, self.settings.import_from):
                raise Refused("it is a settings file")
            if reason := exclusions.reason_along(name):
                raise Refused(reason)
            if self.is_hidden and self.is_hidden(name):
                raise Refused("it is not published, or lies in a section that is not")
        try:
            text = decode(read_bytes(root, path), path)
            return self.text_of_page(text, path) if any(map(is_page, names)) else text
        except Failure as failure:
            raise Refused(failure.problems[0].message) from None

    def text_of_page(self, text: str, path: str) -> str:
        header = split(text, path)
        fields, problems = read_header(header, path, self.settings.timezone)
        if fields.get("draft") or has_errors(problems):
            raise Refused("it is a draft, or its front matter has an error")
        return header.body
