"""Finds what an edition has at a request's address. Only its table is asked: no path ever reaches the disk."""

import os
from typing import BinaryIO
from unicodedata import normalize
from urllib.parse import quote, unquote
from wsgiref.types import WSGIEnvironment

from flask import Response

from ..outputs import File, Output
from ..tree.scan import settled_stamp, stamp_of
from ..tree.urls import encode
from .edition import Cached, Edition
from .files import media_type_of, open_published
from .responses import NO_SCRIPTS, RELAXED, STRICT, Answer, Headers, respond, safety_headers, stream

SMALL_FILE = 1024 * 1024
ASK_AGAIN = ("Cache-Control", "no-cache")
KEEP = ("Cache-Control", "public, max-age=31536000, immutable")


def text_of(raw: str) -> str:
    """WSGI gives a path's bytes as Latin-1."""
    return raw if raw.isascii() else normalize("NFC", raw.encode("latin-1", "replace").decode(errors="replace"))


def readings(edition: Edition, environ: WSGIEnvironment) -> list[str]:
    """What a request's path may mean within the site: a proxy in front may have stripped its folder, or not."""
    path, mount = text_of(environ.get("PATH_INFO", "")), text_of(environ.get("SCRIPT_NAME", "")).rstrip("/")
    if not edition.base_path:
        return [path or "/"]
    folder = unquote(edition.base_path)
    is_stripped = not mount and environ.get("HTTP_X_FORWARDED_PREFIX", "").rstrip("/") in (edition.base_path, folder)
    if is_stripped or not f"{mount}{path}/".startswith(f"{folder}/"):
        return [path]
    within = (mount + path)[len(folder) :]
    return [within] if mount else [within, path]


def locate(edition: Edition, environ: WSGIEnvironment) -> tuple[str, bool] | None:
    """The address that a request means, and whether it must be sent there because it spelled it otherwise."""
    for path in readings(edition, environ):
        if edition.ready(path) or edition.outputs.get(path):
            return path, False
        if path.endswith("/"):
            other = f"{path}index.html"
        else:
            other = path.removesuffix("index.html") if path.endswith("/index.html") else f"{path}/"
        if edition.ready(other) or edition.outputs.get(other):
            is_folder_page = path.endswith("/") and other not in edition.site.pages
            return other, not is_folder_page and other != edition.settings.map.path
        if f"{path}/index.html" in edition.site.pages:
            return f"{path}/index.html", True
        if f"{path}/index.html" in edition.site.static:
            return f"{path}/", True
    return None


def redirect_of(edition: Edition, environ: WSGIEnvironment, url: str, is_misspelled: bool) -> Response | None:
    address, base_url = edition.site.redirects.get(url), edition.settings.base_url
    if not address and not is_misspelled:
        return None
    if not address:
        address = edition.base_path + encode(url)
    elif address.startswith(f"{base_url}/") and not address.startswith(f"{base_url}//"):
        address = edition.base_path + address[len(base_url) :]  # so that a local copy leads to its own pages
    address, sign, fragment = address.partition("#")
    if (query := environ.get("QUERY_STRING")) and "?" not in address:
        address += "?" + quote(query, safe="%/:?@!$&'()*+,;=[]", encoding="latin-1", errors="replace")
    # Browsers keep a 301 for ever unless told otherwise, and an editor may put a page here tomorrow.
    return Response(status=301, headers=[("Location", address + sign + fragment), ASK_AGAIN])


def headers_for(edition: Edition, environ: WSGIEnvironment, url: str) -> Headers:
    settings, query = edition.settings, environ.get("QUERY_STRING")
    is_versioned = query and f"{edition.base_path}{url}?{query}" in edition.outputs.theme.hrefs.values()
    if settings.raw_html == "trust" or url in edition.site.static:
        policy = RELAXED
    elif url in edition.site.files:
        policy = NO_SCRIPTS
    else:  # the owner's templates may load what they like, as they would from a static host
        policy = RELAXED if settings.templates else STRICT
    return [KEEP if is_versioned else ASK_AGAIN, *safety_headers(policy)]


def file_response(
    edition: Edition, environ: WSGIEnvironment, url: str, output: Output | File, now: float, status: int
) -> Response | None:
    """Files are not part of an edition, so each request looks at the disk. Raises Failure for a broken SVG."""
    path = output.path if isinstance(output, File) else edition.site.files[url]
    file = open_published(edition.settings, path)
    if file is None:
        return None
    stat, headers = os.fstat(file.fileno()), headers_for(edition, environ, url)
    modified = int(max(stat.st_ctime, min(stat.st_mtime, now))) + 1
    if isinstance(output, File) and stat.st_size > SMALL_FILE and status == 200:
        headers.append(("Content-Type", media_type_of(path)))
        return stream(environ, file, stat.st_size, f"{stamp_of(stat) % 2**64:x}", modified, now, headers)
    with file:
        stamp, item = settled_stamp(stat), edition.pages.get(url)
        if not item or not stamp or item.inputs != stamp:
            # Of no edition, so that it is never served without this look.
            item = Cached(Answer(*contents(file, output), modified), 0, stamp)
            edition.pages.put(url, item)
    return respond(environ, item.answer, now, [*headers, ("Accept-Ranges", "bytes")], status)


def contents(file: BinaryIO, output: Output | File) -> tuple[bytes, str]:
    if isinstance(output, File):
        return file.read(), media_type_of(output.path)
    return output.render().data, output.media_type
