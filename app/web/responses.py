"""Turns bytes into HTTP responses: validators, compression, ranges and security headers."""

from functools import lru_cache
from typing import BinaryIO
from wsgiref.types import WSGIEnvironment

from werkzeug import datastructures
from werkzeug.http import http_date, parse_accept_header, parse_date, parse_etags, parse_range_header
from werkzeug.wrappers import Response
from werkzeug.wsgi import FileWrapper

from ..live.answer import Answer
from ..outputs import TEXT

Headers = list[tuple[str, str]]
DOWNLOADS = "twinmap.downloads"  # in the WSGI environment: a semaphore, where the server has threads for only so many
CHUNK = 64 * 1024  # the server holds about ten for each stalled download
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
    if unmet := unmet_condition(environ, tag, answer.modified):
        return Response(status=unmet, headers=headers)
    response = Ready(data, 200, headers + about)
    return ranged(environ, response, len(data)) if is_partial else response


def stream(
    environ: WSGIEnvironment, file: BinaryIO, size: int, tag: str, modified: int, now: float, headers: Headers
) -> Response:
    headers = headers + validators(tag, modified, now)
    if unmet := unmet_condition(environ, tag, modified):
        file.close()
        return Response(status=unmet, headers=headers)
    downloads = environ.get(DOWNLOADS)
    if downloads and not downloads.acquire(blocking=False):
        file.close()
        return unavailable()
    response = Response(FileWrapper(file, CHUNK), 200, [*headers, ("Content-Length", str(size))])
    response.accept_ranges = "bytes"
    if downloads:
        response.call_on_close(downloads.release)
    return ranged(environ, response, size)


def unavailable() -> Response:
    return Response("Not available just now. Try again in a moment.\n", 503, {"Retry-After": "5"}, content_type=TEXT)


def validators(tag: str, modified: int, now: float) -> Headers:
    """Within the second of a change the bytes may change again, so the date sent then is too early for a 304."""
    return [("ETag", f'"{tag}"'), ("Last-Modified", date_text(min(modified, int(now))))]


def unmet_condition(environ: WSGIEnvironment, tag: str, modified: int | None) -> int | None:
    """412 or 304, in the order of RFC 9110.

    Werkzeug reads the headers. Its own verdict ignores If-Unmodified-Since, and refuses `If-Match: *`.
    """
    if tags := environ.get("HTTP_IF_MATCH"):
        if not parse_etags(tags).contains(tag):
            return 412
    elif is_modified(environ.get("HTTP_IF_UNMODIFIED_SINCE"), modified):
        return 412
    if tags := environ.get("HTTP_IF_NONE_MATCH"):
        return 304 if parse_etags(tags).contains_weak(tag) else None
    return 304 if is_modified(environ.get("HTTP_IF_MODIFIED_SINCE"), modified) is False else None


def is_modified(since: str | None, modified: int | None) -> bool | None:
    """None without two valid dates to compare."""
    date = parse_date(since)
    return None if date is None or modified is None else modified > date.timestamp()


def ranged(environ: WSGIEnvironment, response: Response, size: int) -> Response:
    """The part that was asked for. Several ranges, or an If-Range that is not our strong tag, get the whole."""
    wanted, tag = parse_range_header(environ.get("HTTP_RANGE")), response.headers["ETag"]
    if not wanted or wanted.units != "bytes" or len(wanted.ranges) > 1 or environ.get("HTTP_IF_RANGE", tag) != tag:
        return response
    start, stop = wanted.ranges[0]
    if start >= size > 0:
        response.close()
        return Response(status=416, headers={"Content-Range": f"bytes */{size}"})
    # Werkzeug would refuse a suffix that is longer than the file, which means all of it.
    wanted = datastructures.Range("bytes", [(max(start, -size), stop)])
    response.make_conditional({"REQUEST_METHOD": "GET", "HTTP_RANGE": wanted.to_header()}, True, size)
    del response.headers["Date"]  # the server adds its own
    return response


@lru_cache(maxsize=64)
def takes_gzip(accepted: str) -> bool:
    return parse_accept_header(accepted).quality("gzip") > 0


@lru_cache(maxsize=64)
def date_text(second: int) -> str:
    return http_date(second)
