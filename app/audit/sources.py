"""What an audit asks of a place that holds a site, and a built folder as such a place."""

import gzip
import os
import stat
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Protocol
from unicodedata import normalize
from urllib.parse import unquote

from msgspec import Struct, field

from ..model.wording import printable
from ..sources.html.links import INDEXES
from .redirect_rules import RedirectRules
from .urls import folder, origin, resolved

REDIRECTS = (301, 302, 303, 307, 308)
CHUNK = 1 << 16
IN_MEMORY = 1 << 22


class Reply(Struct, frozen=True):
    status: int
    body: IO[bytes] = field(default_factory=BytesIO)
    headers: Mapping[str, str] = {}  # names in lower case
    file: str = ""  # the one that answered, in a folder


class Unreadable(Exception):
    """A URL or a file gave no usable answer."""


class Source(Protocol):
    def holds(self, url: str) -> bool:
        """Whether this URL may be asked for at all."""

    def name(self, url: str) -> str:
        """What to call it in a problem."""

    def open(self, url: str, limit: int, headers: Mapping[str, str] = {}) -> AbstractContextManager[Reply]:
        """The answer, of which no more than `limit` bytes need be read. Follows no redirect."""


@contextmanager
def spooled(read: Callable[[int], bytes], limit: int) -> Iterator[IO[bytes]]:
    """A copy of a stream, on disk if it is large, cut one byte past the limit."""
    with SpooledTemporaryFile(IN_MEMORY) as copy:
        while copy.tell() <= limit and (chunk := read(min(CHUNK, limit + 1 - copy.tell()))):
            copy.write(chunk)
        copy.seek(0)
        yield copy


@contextmanager
def unpacked(body: IO[bytes], limit: int) -> Iterator[IO[bytes]]:
    """The body, out of its gzip wrapping if it has one."""
    packed = body.read(2) == b"\x1f\x8b"
    body.seek(0)
    if not packed:
        yield body
        return
    try:
        with gzip.open(body) as stream, spooled(stream.read, limit) as copy:
            yield copy
    except (gzip.BadGzipFile, EOFError, zlib.error) as failure:
        raise Unreadable(f"the gzip data is damaged or cut short ({failure})") from None


@contextmanager
def opened(path: Path | str) -> Iterator[IO[bytes]]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as failure:
        raise Unreadable(f"it cannot be read: {failure.strerror or failure}") from None


class Folder:
    """Answers for the URLs below `base` as a static web server would."""

    def __init__(self, root: Path, base: str) -> None:
        self.root, self.base = root, base
        self.inside = os.path.join(os.path.realpath(root), "")
        self.shown = "" if root == Path() else printable(os.path.join(root, ""))
        self.plain_folders = {"": True}

    def holds(self, url: str) -> bool:
        return url.startswith(self.base)

    def name(self, url: str) -> str:
        return printable(str(self.root / self._relative(url)))

    def find(self, url: str) -> str | None:
        """The file that answers for a URL, from the folder."""
        relative = self._relative(url)
        if not self.holds(url) or "\0" in relative:
            return None
        for stem in (relative,) if relative.isascii() else (relative, normalize("NFD", relative)):
            for ending in INDEXES if stem[-1:] in ("", "/") else ("", ".html"):
                if self._has(stem + ending):
                    return stem + ending
        return None

    @contextmanager
    def open(self, url: str, limit: int, headers: Mapping[str, str] = {}) -> Iterator[Reply]:
        if name := self.find(url):
            with opened(self.inside + name) as file:
                yield Reply(200, file, file=self.shown + name)
        elif not url.endswith("/") and "?" not in url and self.find(url + "/"):
            yield Reply(301, headers={"location": url + "/"})
        elif target := self.redirects.target(url.removeprefix(origin(url))):
            yield Reply(301, headers={"location": resolved(url, target)})
        else:
            yield Reply(404)

    @cached_property
    def redirects(self) -> RedirectRules:
        if not self._has("_redirects"):
            return RedirectRules("")
        with opened(self.inside + "_redirects") as file:
            return RedirectRules(file.read(IN_MEMORY).decode("utf-8-sig", "replace"))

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
