"""Answers Twinmap's addresses within another Flask application, leaving every other request to it."""

import os
import re
from collections.abc import Iterator
from threading import Lock

from flask import Flask, Response, abort, current_app, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound, ServiceUnavailable
from werkzeug.routing import RequestRedirect, Rule

from ..live.feed import Feed
from ..live.follow import Follower
from ..model.problems import Problem, warning
from ..model.settings import Settings
from ..model.urls import sitemap_names
from ..outputs import TEXT
from ..render.sitemap.robots import robots_txt
from ..web.answers import answer
from ..web.responses import unavailable, unmet_condition
from ..web.routes import locate, readings
from .embedded import embedded

ENDPOINT = "twinmap"
PATIENCE = 20  # seconds that a request waits for the first entries; gunicorn ends a worker after 30
UNROUTED = (NotFound, MethodNotAllowed, RequestRedirect)


class Host:
    def __init__(self, feed: Feed, folder: str | None, template: str | None) -> None:
        self.feed, self.live, self.template = feed, feed.live, template
        self.follower = Follower(feed.live, folder)
        self.pid, self.starting = 0, Lock()
        self.routes: set[str] = set()  # the application's own exact paths
        self.rule = Rule("/<path:twinmap>", endpoint=ENDPOINT)

    def start(self, app: Flask) -> None:
        """On a process's first request: by then the routes are known, and a CLI command never runs the sources."""
        with self.starting:
            if self.pid == os.getpid():
                return
            if self.pid:
                self.feed.renew_locks()
                self.feed.due = 0
            self.routes = set(exact_paths(app))
            self.live.report_once(list(self.overruled()))
            self.follower.start()
            self.feed.start()
            self.pid = os.getpid()

    def overruled(self) -> Iterator[Problem]:
        settings = self.live.snapshot.settings
        hints = {
            "/robots.txt": f"add this line to it: Sitemap: {settings.base_url}/sitemap.xml",
            "/sitemap.xml": "remove it",
            settings.map.path: 'move the map with settings={"map": {"path": "/site-map/"}}',
        }
        for path in sorted(hints.keys() & self.routes):
            yield warning(
                "route", path, "the application has its own route or static file here, which it keeps", hints[path]
            )

    def claim(self, app: Flask, **_: object) -> None:
        """Route a request to us. The application's own hooks, such as a login check, then run as for any view."""
        if self.pid != os.getpid():
            self.start(app)
        if request.method not in ("GET", "HEAD") or (request.url_rule and not request.url_rule.arguments):
            return
        is_unrouted, snapshot = isinstance(request.routing_exception, UNROUTED), self.live.snapshot
        if request.routing_exception and not is_unrouted:  # such as a host that the application does not trust
            return
        paths = readings(snapshot, request.environ)
        is_map = any(lists_entries(snapshot.settings, path) for path in paths)
        if is_map:
            self.feed.wait(PATIENCE)
        elif not is_unrouted and snapshot.outputs.text_files.keys().isdisjoint(paths):
            return
        url = self.address()
        # A route with variables gives way to the maps alone, as it would to any exact route.
        if url and (is_unrouted or self.live.snapshot.outputs.map_output(url)):
            self.reroute()
        elif is_map and isinstance(request.routing_exception, NotFound) and not self.feed.is_whole:
            request.routing_exception = ServiceUnavailable(retry_after=5)

    def reroute(self) -> None:
        request.url_rule, request.view_args, request.routing_exception = self.rule, {}, None

    def address(self) -> str:
        self.feed.has_files.wait(PATIENCE)
        url, _ = locate(self.live.snapshot, request.environ) or ("", False)
        return "" if url in self.live.snapshot.outputs.not_found_urls or url in self.routes else url

    def view(self) -> Response:
        snapshot, url = self.live.snapshot, self.address()
        if not self.feed.is_whole:
            if lists_entries(snapshot.settings, url):  # a crawler would take a short sitemap for the truth
                return unavailable()
            if url == "/robots.txt":  # a crawler keeps it for a day, so it names the sitemap that is to come
                return Response(robots_txt(snapshot.site, True), content_type=TEXT)
        if self.template and locate(snapshot, request.environ) == (url, False) and (shown := embedded(snapshot, url)):
            response = make_response(render_template(self.template, map=shown))
            response.add_etag()
            response.cache_control.no_cache = True
            response.status_code = unmet_condition(request.environ, response.get_etag()[0] or "", None) or 200
            return response
        return self.answer(url) or abort(404)

    def answer(self, url: str) -> Response | None:
        environ = request.environ
        if url.endswith(("/", ".html")):  # the application's hooks may read a page's text, to minify it, say
            environ = environ | {"HTTP_ACCEPT_ENCODING": ""}
        return answer(self.live, environ)

    def fill_in(self, response: Response) -> Response:
        """A Markdown page whose address fits a route with variables is served where that route finds nothing."""
        rule = request.url_rule
        if response.status_code != 404 or not rule or not rule.arguments or rule is self.rule:
            return response
        url = self.address() if request.method in ("GET", "HEAD") else ""
        if url and self.passes_hooks() and (ours := self.answer(url)):
            response.close()
            response.status, response.response = ours.status, ours.response
            for stale in ("Content-Encoding", "Content-Length"):
                response.headers.remove(stale)
            response.headers.update(ours.headers)
        return response

    def passes_hooks(self) -> bool:
        """The 404 may have come from a hook that hides the address, and not from the route."""
        self.reroute()
        try:
            return current_app.preprocess_request() is None
        except HTTPException:
            return False


def lists_entries(settings: Settings, path: str) -> bool:
    """Whether the answer at this address depends on the sources."""
    if path.startswith("/sitemap") and re.fullmatch(sitemap_names(settings), path):
        return True
    return f"{path}/".startswith(settings.map.path) or (settings.llms_txt and path == "/llms.txt")


def exact_paths(app: Flask) -> Iterator[str]:
    """Where the application itself answers GET, as far as that can be known without asking it."""
    for rule in app.url_map.iter_rules():
        if not rule.arguments and not rule.build_only and (rule.methods is None or "GET" in rule.methods):
            yield rule.rule
    for owner in (app, *app.blueprints.values()):
        is_at_root = owner.static_url_path == "" and not getattr(owner, "url_prefix", "")
        if is_at_root and owner.static_folder and os.path.isdir(owner.static_folder):
            yield from (f"/{entry.name}" for entry in os.scandir(owner.static_folder) if entry.is_file())
