"""Opens the files that are published as they are, making sure that each still is what the scan allowed."""

import os
from mimetypes import MimeTypes
from stat import S_ISREG
from typing import BinaryIO

from werkzeug.utils import get_content_type

from ..model.settings import Settings
from ..sources.walk import Walker

# Python's own table rather than the machine's, so that every server gives the same type. These differ between Pythons.
TYPES = MimeTypes().types_map[True] | {
    ".atom": "application/atom+xml",
    ".avif": "image/avif",
    ".epub": "application/epub+zip",
    ".flac": "audio/flac",
    ".gz": "application/gzip",
    ".js": "text/javascript",
    ".m4a": "audio/mp4",
    ".md": "text/markdown",
    ".mjs": "text/javascript",
    ".mml": "application/xml",
    ".ogg": "audio/ogg",
    ".otf": "font/otf",
    ".rdf": "application/xml",
    ".rss": "application/rss+xml",
    ".ttf": "font/ttf",
    ".vtt": "text/vtt",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".xhtml": "application/xhtml+xml",
    ".xml": "application/xml",
    ".xsl": "application/xml",
    ".xslt": "application/xml",
}


def media_type_of(path: str) -> str:
    kind = TYPES.get(os.path.splitext(path)[1].lower(), "application/octet-stream")
    return kind if kind.endswith("xml") else get_content_type(kind, "utf-8")


def open_published(settings: Settings, path: str) -> BinaryIO | None:
    """None if the file has gone, or if a link that the scan would skip has taken its place or its folder's."""
    full = os.path.join(settings.origin.root, path)
    try:
        before = os.stat(full)
        if not S_ISREG(before.st_mode) or not has_safe_links(settings, path):
            return None
        checked = os.stat(full)
        file = open(full, "rb")  # noqa: SIM115  # the response closes it
    except OSError:
        return None
    if os.path.samestat(before, checked) and os.path.samestat(checked, os.fstat(file.fileno())):
        return file
    file.close()
    return open_published(settings, path)  # replaced while we looked


def has_safe_links(settings: Settings, path: str) -> bool:
    roots = (*settings.content_folders(), f"{settings.static}/")
    root = max((root for root in roots if path.startswith(root)), key=len, default="")
    names = path[len(root) :].split("/")
    for count in range(1, len(names) + 1):
        part = root + "/".join(names[:count])
        is_link = os.path.islink(os.path.join(settings.origin.root, part))
        if is_link and not Walker(settings).may_follow(part, root, count < len(names), is_link):
            return False
    return True
