"""Answers for a built folder as a static host would."""

import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from ...model.addresses import folder, is_hosts_own, names_a_file, origin, resolved
from ...model.wording import printable
from ..html.links import files_for, stem_of
from ..html_site.kinds import NOT_FOUND
from .host_rules import HostRules, text_in
from .source import Reply, opened

NOT_IN_FOLDER = 204  # the host answers, with something that no file here shows


class Folder:
    """`base` is its address."""

    is_served, has_halted, reason = False, False, ""

    def __init__(self, root: Path, base: str) -> None:
        self.root, self.base = root, base
        self.inside = os.path.join(os.path.realpath(root), "")
        self.shown = "" if root == Path() else printable(os.path.join(root, ""))
        self.plain_folders = {"": True}

    def hang_up(self) -> None:
        pass

    def holds(self, url: str) -> bool:
        return url.startswith(self.base)

    def name(self, url: str) -> str:
        return printable(str(self.root / self._relative(url)))

    def find(self, url: str) -> str | None:
        """The file that answers for a URL, from the folder."""
        relative = self._relative(url)
        if not self.holds(url) or "\0" in relative:
            return None
        paths = (relative,) if relative.isascii() else (relative, normalize("NFD", relative))
        return next((name for path in paths for name in files_for(path) if self._has(name)), None)

    @contextmanager
    def open(self, url: str, limit: int, headers: Mapping[str, str] = {}, wanted: str = "") -> Iterator[Reply]:
        name, path = self.find(url), url.removeprefix(origin(url))
        rule, target = self.rules.redirects.first(path, has_file=bool(name)) or (None, "")
        if rule and rule.status == 200:  # a rewrite
            shown = resolved(url, target)
            name = self.find(shown)
        if rule and rule.status != 200:
            yield Reply(rule.status, headers={"location": target})
        elif rule and (not self.holds(shown) or is_hosts_own(shown) or (name and rule.is_catch_all)):
            # Another host or a page's script makes the answer. A page cannot stand in for an image, though.
            is_lost = name and (NOT_FOUND(stem_of(name)) or (names_a_file(url) and not names_a_file(name)))
            yield Reply(404 if is_lost else NOT_IN_FOLDER)
        elif not name:
            yield Reply(404)
        elif self.rules.is_closed(name):
            yield Reply(401)
        elif not rule and name.count("/") > self._relative(url).count(
            "/"
        ):  # a folder's index, asked for without the slash
            yield Reply(301, headers={"location": "/?".join(url.split("?", 1)) if "?" in url else f"{url}/"})
        else:
            with opened(self.inside + name) as file:
                yield Reply(200, file, {"x-robots-tag": self.rules.robots_tag(name)}, self.shown + name)

    @cached_property
    def rules(self) -> HostRules:
        return HostRules(partial(text_in, self.inside), self.base)

    def _has(self, name: str) -> bool:
        """Whether it is a file that lies within the folder, wherever symbolic links lead."""
        mode = self._mode(name)
        if stat.S_ISREG(mode) and "\\" not in name and self._is_plain(name.rpartition("/")[0]):
            return True
        # realpath looks at every folder from the disk's root down, so it is kept for the rare case.
        return (
            bool(mode) and os.path.isfile(path := os.path.realpath(self.inside + name)) and path.startswith(self.inside)
        )

    def _is_plain(self, path: str) -> bool:
        """Whether the way down to a folder has no symbolic link and no step up."""
        if path not in self.plain_folders:
            above, _, name = path.rpartition("/")
            self.plain_folders[path] = name != ".." and stat.S_ISDIR(self._mode(path)) and self._is_plain(above)
        return self.plain_folders[path]

    def _mode(self, name: str) -> int:
        try:
            return os.lstat(self.inside + name).st_mode
        except (OSError, ValueError):
            return 0

    def _relative(self, url: str) -> str:
        return unquote(url.removeprefix(self.base).partition("?")[0]).lstrip("/")


def likeliest_base(root: Path, urls: Iterable[str]) -> str | None:
    """The address at which the folder would have a file for most of these URLs."""
    votes = Counter[str]()
    for url in urls:
        base = origin(url)
        for step in folder(url).removeprefix(base).split("/")[:-1]:
            base += step + "/"
            votes[base] += Folder(root, base).find(url) is not None
    return max(votes, key=lambda base: (votes[base], -base.count("/")), default=None)
