"""What is asked of a place that holds a site, and the handling of its answers that both kinds share."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Protocol

from msgspec import Struct, field

from ...model.addresses import resolved
from ...model.wording import quoted

REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 5
CONNECTIONS = 4
CHUNK = 1 << 16
IN_MEMORY = 1 << 22
ACCEPT_GZIP = {"Accept-Encoding": "gzip"}


class Reply(Struct, frozen=True):
    status: int
    body: IO[bytes] = field(default_factory=BytesIO)
    headers: Mapping[str, str] = {}  # names in lower case
    file: str = ""  # the one that answered, in a folder

    def location(self, url: str) -> str:
        """Where a redirect from this address leads: in normal form, or else as written. "" for any other answer."""
        written = self.headers.get("location", "")
        return resolved(url, written) or written if self.status in REDIRECTS else ""


class Unreadable(Exception):
    """A URL or a file gave no usable answer."""


class Halted(Unreadable):
    """The server is being left alone, so nothing was learnt about this URL."""


class Elsewhere(Unreadable):
    """A redirect leads out of the source."""

    def __init__(self, url: str) -> None:
        super().__init__(f"it redirects to {quoted(url)}, on another host or scheme, which was not fetched")
        self.url = url


class Source(Protocol):
    is_served: bool

    @property
    def has_halted(self) -> bool: ...

    @property
    def reason(self) -> str:
        """Why it is being left alone, once it is."""

    def hang_up(self) -> None:
        """Leaves no connection open for a forked process to inherit."""

    def holds(self, url: str) -> bool:
        """Whether this URL may be asked for at all."""

    def name(self, url: str) -> str:
        """What to call it in a problem."""

    def open(
        self, url: str, limit: int, headers: Mapping[str, str] = {}, wanted: str = ""
    ) -> AbstractContextManager[Reply]:
        """The answer, of which no more than `limit` bytes need be read. Follows no redirect.

        Of a body whose media type lacks the word `wanted`, only the start need be read.
        """


@contextmanager
def followed(source: Source, url: str, limit: int, headers: Mapping[str, str] = {}) -> Iterator[tuple[str, Reply]]:
    """The final URL and its answer, after any redirects that stay within the source."""
    for _ in range(MOST_REDIRECTS + 1):
        with source.open(url, limit, headers) as reply:
            if reply.status not in REDIRECTS:
                yield url, reply
                return
        url = reply.location(url)
        if not source.holds(url):
            raise Elsewhere(url)
    raise Unreadable(f"it redirects more than {MOST_REDIRECTS} times")


def exists(source: Source, url: str) -> bool:
    try:
        with followed(source, url, 0) as (_, reply):
            return reply.status == 200
    except Unreadable:
        return False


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
