"""The Flask extension."""

import weakref
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, Unpack

from flask import Flask, Response, abort, current_app, render_template, request, request_started
from werkzeug import wrappers
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound
from werkzeug.routing import RequestRedirect, Rule

from ..sources.entries import Entry
from .core import Arguments, Maps
from .flask_commands import commands
from .flask_routes import entries_of_views, exact_paths
from .host import ENDPOINT, METHODS, Host
from .refresher import SourceContext

View = TypeVar("View", bound=Callable[..., Any])
UNROUTED = (NotFound, MethodNotAllowed, RequestRedirect)
OUR_RULE = Rule("/<path:twinmap>", endpoint=ENDPOINT)


class Twinmap(Maps):
    """Adds /map, the sitemaps and robots.txt to a Flask application. The options are those of `Maps`."""

    _base_url_hint = f"{Maps._base_url_hint}, or set TWINMAP_BASE_URL in app.config"

    def __init__(self, app: Flask | None = None, **options: Unpack[Arguments]) -> None:
        super().__init__(**options)
        self._views: dict[Callable[..., Any], Entry] = {}
        if app is not None:
            self.init_app(app)

    def init_app(self, app: Flask) -> None:
        """Raises Failure if the settings are wrong. The sources first run when the application gets a request."""
        if ENDPOINT in app.extensions:
            raise RuntimeError("this application has Twinmap already")
        signal = Path(app.instance_path, "twinmap.refresh")
        host = self._host_for(app, app.root_path, request_contexts(app), signal, app.config.get("TWINMAP_BASE_URL"))
        app.extensions[ENDPOINT] = host
        app.add_url_rule(host.live.inputs.settings.map.path, ENDPOINT, view, build_only=True)
        app.after_request(fill_in)
        request_started.connect(claim, app)
        app.cli.add_command(commands)

    def page(self, title: str = "", description: str = "", **fields: Any) -> Callable[[View], View]:
        """List the decorated view at its route's address. The arguments are those of Entry, without the path."""
        entry = Entry("", title, description, **fields)

        def mark(view: View) -> View:
            self._views[view] = entry
            self.source(self._marked_views)
            return view

        return mark

    def _marked_views(self) -> Iterable[Entry]:
        return entries_of_views(dict(self._views))


def request_contexts(app: Flask) -> SourceContext:
    """Sources run within a request, so that url_for works, and gives paths from the application's root."""
    held = weakref.ref(app)  # the refresher's thread must not keep alive an application that its maker has dropped
    return lambda origin: alive.test_request_context(base_url=origin) if (alive := held()) else None


def claim(app: Flask, **_: object) -> None:
    """Route a request to us. The application's own hooks, such as a login check, then run as for any view."""
    host: Host = app.extensions[ENDPOINT]
    host.start(partial(exact_paths, app))
    if request.method not in METHODS or (request.url_rule and not request.url_rule.arguments):
        return
    fault = request.routing_exception  # any other is a refusal, as of a host that the application does not trust
    if (fault is None or isinstance(fault, UNROUTED)) and host.claims(request.environ, is_routed=fault is None):
        reroute()


def reroute() -> None:
    request.url_rule, request.view_args, request.routing_exception = OUR_RULE, {}, None


def our_response() -> wrappers.Response | None:
    host: Host = current_app.extensions[ENDPOINT]
    return host.respond(request.environ, lambda name, shown: render_template(name, map=shown))


def view() -> wrappers.Response:
    return our_response() or abort(404)


def fill_in(response: Response) -> Response:
    """A Markdown page whose address fits a route with variables is served where that route finds nothing."""
    host, rule = current_app.extensions[ENDPOINT], request.url_rule
    if response.status_code != 404 or not rule or not rule.arguments or rule is OUR_RULE:
        return response
    if request.method in METHODS and host.address(request.environ) and passes_hooks() and (ours := our_response()):
        response.close()
        response.status, response.response = ours.status, ours.response
        for stale in ("Content-Encoding", "Content-Length"):
            response.headers.remove(stale)
        response.headers.update(ours.headers)
    return response


def passes_hooks() -> bool:
    """The 404 may have come from a hook that hides the address, and not from the route."""
    reroute()
    try:
        return current_app.preprocess_request() is None
    except HTTPException:
        return False
