"""Finds what a snapshot has at a request's address. Only its table is asked: no path ever reaches the disk."""

import os
from typing import BinaryIO
from unicodedata import normalize
from urllib.parse import quote, unquote
from wsgiref.types import WSGIEnvironment

from werkzeug.wrappers import Response

from ..disk.stamps import settled_stamp, stamp_of
from ..live.answer import Answer
from ..live.snapshot import Cached, Snapshot
from ..memory import Receipt
from ..model.urls import encode
from ..outputs import File, Output
from .files import media_type_of, open_published
from .responses import NO_SCRIPTS, RELAXED, STRICT, Headers, respond, safety_headers, stream

SMALL_FILE = 1024 * 1024
ASK_AGAIN = ("Cache-Control", "no-cache")
KEEP = ("Cache-Control", "public, max-age=31536000, immutable")


def decode_path(raw: str) -> str:
    """WSGI gives a path's bytes as Latin-1."""
    return raw if raw.isascii() else normalize("NFC", raw.encode("latin-1", "replace").decode(errors="replace"))


def readings(snapshot: Snapshot, environ: WSGIEnvironment) -> list[str]:
    """What a request's path may mean within the site: a proxy in front may have stripped its folder, or not."""
    path, mount = decode_path(environ.get("PATH_INFO", "")), decode_path(environ.get("SCRIPT_NAME", "")).rstrip("/")
    if not snapshot.base_path:
        return [path or "/"]
    folder = unquote(snapshot.base_path)
    is_stripped = not mount and environ.get("HTTP_X_FORWARDED_PREFIX", "").rstrip("/") in (snapshot.base_path, folder)
    if is_stripped or not f"{mount}{path}/".startswith(f"{folder}/"):
        return [path]
    within = (mount + path)[len(folder) :]
    return [within] if mount else [within, path]


def locate(snapshot: Snapshot, environ: WSGIEnvironment) -> tuple[str, bool] | None:
    """The address that a request means, and whether it must be sent there because it spelled it otherwise."""
    for path in readings(snapshot, environ):
        if snapshot.ready(path) or snapshot.outputs.get(path):
            return path, False
        if path.endswith("/"):
            other = f"{path}index.html"
        else:
            other = path.removesuffix("index.html") if path.endswith("/index.html") else f"{path}/"
        if snapshot.ready(other) or snapshot.outputs.get(other):
            is_folder_page = path.endswith("/") and other not in snapshot.site.pages
            return other, not is_folder_page and other != snapshot.settings.map.path
        if f"{path}/index.html" in snapshot.site.pages:
            return f"{path}/index.html", True
        if f"{path}/index.html" in snapshot.site.static:
            return f"{path}/", True
    return None


def redirect_of(snapshot: Snapshot, environ: WSGIEnvironment, url: str, is_misspelled: bool) -> Response | None:
    address, base_url = snapshot.site.redirects.get(url), snapshot.settings.base_url
    if not address and not is_misspelled:
        return None
    if not address:
        address = snapshot.base_path + encode(url)
    elif address.startswith(f"{base_url}/") and not address.startswith(f"{base_url}//"):
        address = snapshot.base_path + address[len(base_url) :]  # so that a local copy leads to its own pages
    address, sign, fragment = address.partition("#")
    if (query := environ.get("QUERY_STRING")) and "?" not in address:
        address += "?" + quote(query, safe="%/:?@!$&'()*+,;=[]", encoding="latin-1", errors="replace")
    # Browsers keep a 301 for ever unless told otherwise, and an editor may put a page here tomorrow.
    return Response(status=301, headers=[("Location", address + sign + fragment), ASK_AGAIN])


def headers_for(snapshot: Snapshot, environ: WSGIEnvironment, url: str) -> Headers:
    settings, query = snapshot.settings, environ.get("QUERY_STRING")
    is_versioned = query and f"{snapshot.base_path}{url}?{query}" in snapshot.outputs.theme.hrefs.values()
    if settings.raw_html == "trust" or url in snapshot.site.static:
        policy = RELAXED
    elif url in snapshot.site.files:
        policy = NO_SCRIPTS
    else:  # the owner's templates may load what they like, as they would from a static host
        policy = RELAXED if settings.templates else STRICT
    return [KEEP if is_versioned else ASK_AGAIN, *safety_headers(policy)]


def file_response(
    snapshot: Snapshot, environ: WSGIEnvironment, url: str, output: Output | File, now: float, status: int
) -> Response | None:
    """Files are not part of a snapshot, so each request looks at the disk. Raises Failure for a broken SVG."""
    path = output.path if isinstance(output, File) else snapshot.site.files[url]
    file = open_published(snapshot.settings, path)
    if file is None:
        return None
    stat, headers = os.fstat(file.fileno()), headers_for(snapshot, environ, url)
    modified = int(max(stat.st_ctime, min(stat.st_mtime, now))) + 1
    if isinstance(output, File) and stat.st_size > SMALL_FILE and status == 200:
        headers.append(("Content-Type", media_type_of(path)))
        return stream(environ, file, stat.st_size, f"{stamp_of(stat) % 2**64:x}", modified, now, headers)
    with file:
        stamp, item = settled_stamp(stat, now), snapshot.pages.get(url)
        if not item or not stamp or item.receipt.inputs != stamp:
            # Snapshot number 0 is never current, so each request checks the file again.
            item = Cached(Answer(contents(file, output), media_type_of(path), modified), 0, Receipt(stamp, None, ()))
            snapshot.pages.put(url, item)
    return respond(environ, item.answer, now, [*headers, ("Accept-Ranges", "bytes")], status)


def contents(file: BinaryIO, output: Output | File) -> bytes:
    return file.read() if isinstance(output, File) else output.render().data
