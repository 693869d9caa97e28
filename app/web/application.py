"""The Flask application that serves a site."""

import os
import time
import weakref
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address
from threading import Semaphore
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import flask
from flask import Flask, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from ..live.follow import Follower
from ..live.reader import Reader
from ..live.site import LiveSite, Report, log_problems
from ..load.settings import FILE, load_settings, missing_base_url
from ..model.dates import Clock
from ..model.problems import Failure
from ..model.settings import Settings
from ..model.site import Options
from ..outputs import TEXT
from .answers import answer
from .responses import DOWNLOADS, STRICT, Ready, safety_headers
from .routes import readings

PROXY_HEADERS = frozenset(
    f"HTTP_{name}"
    for name in ("FORWARDED", "VIA", "X_REAL_IP", "X_FORWARDED_FOR", "X_FORWARDED_HOST", "X_FORWARDED_PROTO")
)
NO_BASE_URL = f"This site does not know its public address. Set base_url in {FILE}, or pass --base-url.\n"
ONLY_HERE = "The preview shows drafts, so it answers only a browser on its own machine.\n"


class FlaskReady(Ready, flask.Response):
    """Flask would turn any other class into its own, and so lose the shortcut."""


def create_app(site: str | os.PathLike[str] = ".", base_url: str | None = None, *, follow: bool = True) -> Flask:
    """A WSGI application for the site in a folder. Raises Failure if the site cannot be served at all."""
    site = os.path.abspath(site)
    return application(open_site(site, base_url), site if follow else None)


def open_site(
    site: str,
    base_url: str | None,
    stand_in: str = "",
    preview: bool = False,
    report: Report = log_problems,
    clock: Clock = time.time,
) -> LiveSite:
    """`stand_in` is the server's own address, for a site that has no base_url."""

    def load() -> Settings:
        settings = load_settings(site, base_url)
        if not settings.base_url and not stand_in:
            raise Failure(missing_base_url(settings))
        return settings if settings.base_url else replace(settings, base_url=stand_in)

    return LiveSite(Reader(load, may_be_empty=False, clock=clock), Options(preview=preview), report, clock)


def application(live: LiveSite, folder: str | None, stand_in: str = "") -> Flask:
    """Follows `folder`, if given, from each process's first request for as long as the application is in use."""
    app = Flask("twinmap", static_folder=None)
    app.url_map.merge_slashes = False
    follower = app.extensions["twinmap"] = Follower(live, folder)

    def view(path: object = "") -> Response:
        if folder:
            follower.start(catch_up=True)
        response = reply(live, request.environ, stand_in)
        return FlaskReady.force_type(response) if isinstance(response, Ready) else response

    def refuse(fault: Exception) -> Response:
        response = text_response("Only GET and HEAD are answered here.\n", 405)
        response.headers["Allow"] = "GET, HEAD, OPTIONS"
        return response

    app.add_url_rule("/", view_func=view, strict_slashes=False)
    app.add_url_rule("/<path:path>", view_func=view)
    app.register_error_handler(404, view)
    app.register_error_handler(405, refuse)
    weakref.finalize(app, follower.stop, 0)
    return app


def reply(live: LiveSite, environ: WSGIEnvironment, stand_in: str) -> Response:
    is_preview = live.options.preview
    if (is_preview or live.snapshot.settings.base_url == stand_in) and is_remote(environ):
        # Not a 5xx, which from robots.txt would close the whole site to crawlers.
        return text_response(ONLY_HERE if is_preview else NO_BASE_URL, 421)
    if is_preview:
        from .preview import preview_response

        if response := preview_response(live, environ):
            return response
    return answer(live, environ) or answer(live, environ, not_found=True) or text_response("Not found.\n", 404)


def with_shortcut(app: Flask, live: LiveSite, stand_in: str, max_downloads: int) -> WSGIApplication:
    """Sends cached bytes ahead of Flask's routing, which costs twice what they do. For an application with no hooks."""
    app.extensions["twinmap"].start()  # a request that takes the shortcut would not
    downloads = Semaphore(max_downloads)

    def front(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        snapshot, environ[DOWNLOADS] = live.snapshot, downloads
        is_cached = environ["REQUEST_METHOD"] == "GET" and snapshot.ready(readings(snapshot, environ)[0])
        return (reply(live, environ, stand_in) if is_cached else app)(environ, start_response)

    return front


def text_response(text: str, status: int) -> Response:
    return Response(text, status, safety_headers(STRICT), content_type=TEXT)


def is_remote(environ: WSGIEnvironment) -> bool:
    """Whether a request to a loopback port came through a proxy, or under a name that is not this machine's."""
    # By default nginx adds no proxy header, but it gives itself away by using HTTP/1.0 with Connection: close.
    is_bare_nginx = (
        environ.get("SERVER_PROTOCOL") in ("HTTP/1.0", "HTTP/1") and environ.get("HTTP_CONNECTION") == "close"
    )
    return is_bare_nginx or not PROXY_HEADERS.isdisjoint(environ) or not is_local(environ.get("HTTP_HOST", "localhost"))


@lru_cache(maxsize=16)
def is_local(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or name.endswith(".localhost") or ip_address(name).is_loopback
    except ValueError:
        return False
