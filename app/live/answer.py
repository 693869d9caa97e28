"""The bytes at one address, with their ETag and their compressed form."""

import re
import zlib
from functools import cached_property

from xxhash import xxh3_64_hexdigest

from ..outputs import compressed

COMPRESSIBLE = re.compile(r"text/|.*[/+](?:xml|json|javascript)\b").match
LARGE = 256 * 1024


class Answer:
    """The bytes at one address. `modified` is later than any Last-Modified that was sent for its earlier bytes."""

    def __init__(self, data: bytes, media_type: str, modified: int) -> None:
        self.data, self.media_type, self.modified = data, media_type, modified
        self.size, self.tag = len(data), xxh3_64_hexdigest(data)
        self.packed = b""
        self.compressible = bool(COMPRESSIBLE(media_type))

    @cached_property
    def data(self) -> bytes:
        return zlib.decompress(self.packed, wbits=31)

    def gzipped(self) -> bytes:
        """Crawlers take gzip, so a large sitemap is kept plain as well only if someone asks for that again."""
        if not self.packed:
            self.packed = compressed(self.data)
            if self.size > LARGE:
                vars(self).pop("data", None)
        return self.packed
