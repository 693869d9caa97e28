"""Answers one request from a live site."""

import time
from wsgiref.types import WSGIEnvironment

from werkzeug.wrappers import Response

from ..live.site import LiveSite
from ..live.snapshot import Snapshot
from ..model.problems import Failure
from ..outputs import File
from ..outputs.not_found import NOT_FOUND
from .responses import respond, unavailable
from .routes import file_response, headers_for, locate, readings, redirect_of

TRIES = 6


def answer(live: LiveSite, environ: WSGIEnvironment, not_found: bool = False) -> Response | None:
    """None where the site has nothing. With `not_found`, the answer is the site's page for that."""
    for attempt in range(TRIES):
        now, snapshot = live.response_time(), live.snapshot
        found = (not_found_url(snapshot, environ), False) if not_found else locate(snapshot, environ)
        if not found:
            return None
        url, is_misspelled = found
        if moved := redirect_of(snapshot, environ, url, is_misspelled):
            return moved
        status, item = 404 if not_found else 200, snapshot.ready(url)
        if not item:
            output = snapshot.outputs.get(url)
            if output is None:
                return None
            if isinstance(output, File) or url in snapshot.site.files:
                try:
                    return file_response(snapshot, environ, url, output, now, status)
                except Failure as failure:
                    live.report_once(failure.problems)
                    return None
            if not (item := live.render(snapshot, url, output)):
                time.sleep(0.05 * attempt)  # its file may be in the middle of a save
                continue
        found_answer = item.answer
        if live.options.preview:
            from .preview import with_overlay

            found_answer = with_overlay(live, snapshot, url, found_answer, item.receipt.problems)
        return respond(environ, found_answer, now, headers_for(snapshot, environ, url), status)
    return unavailable()


def not_found_url(snapshot: Snapshot, environ: WSGIEnvironment) -> str:
    """That of the language whose folder the request is in."""
    folder = readings(snapshot, environ)[0].lstrip("/").partition("/")[0]
    url = f"/{folder}{NOT_FOUND}"
    return url if url in snapshot.outputs.not_found_urls else NOT_FOUND
