"""What is published at one address."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from ..model.lookups import Lookups
from ..model.problems import Problem

HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"
ASSET_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml"}
ASSET_TYPES |= {"jpg": "image/jpeg", **{ending: f"image/{ending}" for ending in ("png", "jpeg", "webp", "gif")}}


class Rendered(Struct, frozen=True):
    data: bytes
    problems: Sequence[Problem] = ()
    lookups: Lookups | None = None


class Output(Struct, frozen=True):
    media_type: str
    render: Callable[[], Rendered]  # raises Failure
    inputs: Callable[[], object] | None = None  # with the lookups, all that the bytes depend on; cheap to work out
    redirect: str = ""  # a server answers with a redirect to this address instead


class File(Struct, frozen=True):
    """Published as it is, and perhaps too large to hold in memory."""

    path: str  # from the site's folder


def made(media_type: str, make: Callable[[], bytes], inputs: Callable[[], object] | None = None) -> Output:
    return Output(media_type, lambda: Rendered(make()), inputs)


def compressed(data: bytes) -> bytes:
    """gzip with no time and no operating system in its header, so that any machine gives the same bytes."""
    import zlib

    # On a large sitemap, level 3 takes less than half the time of level 6, for a sixth more bytes.
    packed = zlib.compress(data, 3 if len(data) > 250_000 else 6, wbits=31)
    return packed[:9] + b"\xff" + packed[10:]
