"""What an audit asks of a place that holds a site, and a built folder as such a place."""

import gzip
import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Protocol
from urllib.parse import unquote

from msgspec import Struct, field

from ..model.wording import printable
from .urls import folder, origin

CHUNK = 1 << 16
IN_MEMORY = 1 << 22


class Reply(Struct, frozen=True):
    status: int
    body: IO[bytes] = field(default_factory=BytesIO)
    headers: Mapping[str, str] = {}  # names in lower case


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
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as failure:
        raise Unreadable(f"it cannot be read: {failure.strerror or failure}") from None


class Folder:
    """Answers for the URLs below `base` as a static web server would."""

    def __init__(self, root: Path, base: str) -> None:
        self.root, self.base = root, base
        self.inside = os.path.join(os.path.realpath(root), "")

    def holds(self, url: str) -> bool:
        return url.startswith(self.base)

    def name(self, url: str) -> str:
        return printable(str(self.root / self._relative(url)))

    def find(self, url: str) -> Path | None:
        relative = self._relative(url)
        if not self.holds(url) or "\0" in relative:
            return None
        for name in [relative + "index.html"] if relative[-1:] in ("", "/") else [relative, relative + ".html"]:
            path = os.path.realpath(self.inside + name)
            if path.startswith(self.inside) and os.path.isfile(path):
                return Path(path)
        return None

    @contextmanager
    def open(self, url: str, limit: int, headers: Mapping[str, str] = {}) -> Iterator[Reply]:
        if path := self.find(url):
            with opened(path) as file:
                yield Reply(200, file)
        elif self.find(url + "/"):
            yield Reply(301, headers={"location": url + "/"})
        else:
            yield Reply(404)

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
