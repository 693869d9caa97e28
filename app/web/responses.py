"""Turns bytes into HTTP responses: validators, compression, ranges and security headers."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import BinaryIO
from wsgiref.types import WSGIEnvironment

from flask import Response
from werkzeug import datastructures
from werkzeug.exceptions import RequestedRangeNotSatisfiable
from werkzeug.http import http_date, parse_accept_header, parse_range_header
from werkzeug.sansio.http import is_resource_modified
from werkzeug.wsgi import FileWrapper

from ..live.answer import Answer

Headers = list[tuple[str, str]]
STRICT = (
    "default-src 'self'; style-src 'self' https:; font-src 'self' https: data:; img-src 'self' https: data:; "
    "media-src 'self' https:; frame-src 'self' https:; object-src 'none'; base-uri 'self'; form-action 'self'; "
    "frame-ancestors 'self'"
)
RELAXED = "frame-ancestors 'self'"
NO_SCRIPTS = "script-src 'none'; frame-ancestors 'self'"


def safety_headers(policy: str) -> Headers:
    return [
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "strict-origin-when-cross-origin"),
        ("Content-Security-Policy", policy),
    ]


class Ready(Response):
    """A response that skips Werkzeug's second pass over its headers, which costs more than finding the bytes."""

    def __init__(self, data: bytes, status: int, headers: Headers) -> None:
        # A server sends a plain list in one step, where an iterator would hold a thread until the client has it all.
        super().__init__([data], status, headers, direct_passthrough=True)

    def get_wsgi_headers(self, environ: WSGIEnvironment) -> datastructures.Headers:
        return self.headers


def respond(environ: WSGIEnvironment, answer: Answer, now: float, headers: Headers, status: int = 200) -> Response:
    data, tag, is_partial = b"", answer.tag, "HTTP_RANGE" in environ
    about = [("Content-Type", answer.media_type)]
    if answer.compressible:
        headers = [*headers, ("Vary", "Accept-Encoding")]
        if not is_partial and takes_gzip(environ.get("HTTP_ACCEPT_ENCODING", "")):
            data, tag = answer.gzipped(), f"{tag}-gzip"
            about.append(("Content-Encoding", "gzip"))
    data = data or answer.data
    about.append(("Content-Length", str(len(data))))
    if status != 200:
        return Ready(data, status, headers + about)
    headers = headers + validators(tag, answer.modified, now)
    if is_current(environ, tag, answer.modified):
        return Response(status=304, headers=headers)
    response = Ready(data, 200, headers + about)
    return ranged(environ, response, len(data)) if is_partial else response


def stream(
    environ: WSGIEnvironment, file: BinaryIO, size: int, tag: str, modified: int, now: float, headers: Headers
) -> Response:
    headers = headers + validators(tag, modified, now)
    if is_current(environ, tag, modified):
        file.close()
        return Response(status=304, headers=headers)
    response = Response(FileWrapper(file, 1 << 18), 200, [*headers, ("Content-Length", str(size))])
    response.accept_ranges = "bytes"
    return ranged(environ, response, size)


def validators(tag: str, modified: int, now: float) -> Headers:
    """Within the second of a change the bytes may change again, so the date sent then is too early for a 304."""
    return [("ETag", f'"{tag}"'), ("Last-Modified", date_text(min(modified, int(now))))]


def is_current(environ: WSGIEnvironment, tag: str, modified: int) -> bool:
    tags, since = environ.get("HTTP_IF_NONE_MATCH"), environ.get("HTTP_IF_MODIFIED_SINCE")
    if not tags and not since:
        return False
    when = datetime.fromtimestamp(modified, UTC)
    return not is_resource_modified(http_if_none_match=tags, http_if_modified_since=since, etag=tag, last_modified=when)


def ranged(environ: WSGIEnvironment, response: Response, size: int) -> Response:
    """The part that was asked for. Several ranges, or an If-Range that is not our strong tag, get the whole."""
    wanted, tag = parse_range_header(environ.get("HTTP_RANGE")), response.headers["ETag"]
    if wanted and wanted.units == "bytes" and len(wanted.ranges) == 1 and environ.get("HTTP_IF_RANGE", tag) == tag:
        try:
            response.make_conditional({"REQUEST_METHOD": "GET", "HTTP_RANGE": wanted.to_header()}, True, size)
        except RequestedRangeNotSatisfiable:
            response.close()
            return Response(status=416, headers={"Content-Range": f"bytes */{size}"})
        del response.headers["Date"]  # the server adds its own
    return response


@lru_cache(maxsize=64)
def takes_gzip(accepted: str) -> bool:
    return parse_accept_header(accepted).quality("gzip") > 0


@lru_cache(maxsize=64)
def date_text(second: int) -> str:
    return http_date(second)
