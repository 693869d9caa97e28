"""Decides which of an application's requests are Twinmap's, and answers them. A request is a WSGI environment."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from threading import Lock
from wsgiref.types import WSGIEnvironment

from werkzeug.wrappers import Response

from ..live.follow import Follower
from ..model.problems import Problem, warning
from ..model.settings import Settings
from ..model.urls import feed_urls, sitemap_names
from ..outputs import HTML, TEXT
from ..render.sitemap.robots import robots_txt
from ..web.answers import answer
from ..web.responses import unavailable, unmet_condition
from ..web.routes import locate, readings
from .embedded import EmbeddedMap, embedded
from .refresher import Refresher

ENDPOINT = "twinmap"
METHODS = ("GET", "HEAD")
PATIENCE = 20  # seconds that a request waits for the first entries; gunicorn ends a worker after 30
RenderTemplate = Callable[[str, EmbeddedMap], str | bytes]


class Host:
    def __init__(self, refresher: Refresher, folder: str | None, template: str | None) -> None:
        self.refresher, self.live, self.template = refresher, refresher.live, template
        self.follower = Follower(self.live, folder)
        self.pid, self.starting = 0, Lock()
        self.routes: set[str] = set()  # the application's own exact paths

    def start(self, own_paths: Callable[[], Iterable[str]], remedy: str = "") -> None:
        """Call it for each request: by the first the routes are known, and a CLI command never runs the sources."""
        if self.pid == os.getpid():
            return
        with self.starting:
            if self.pid == os.getpid():
                return
            if self.pid:
                self.refresher.renew_locks()
                self.refresher.due = 0
            self.routes = set(own_paths())
            self.live.report_once(list(self.overruled(self.routes, remedy)))
            self.follower.start()
            self.refresher.start()
            self.pid = os.getpid()

    def overruled(self, paths: Iterable[str], remedy: str = "") -> Iterator[Problem]:
        settings = self.live.snapshot.settings
        hints = {
            "/robots.txt": f"add this line to it: Sitemap: {settings.base_url}/sitemap.xml",
            "/sitemap.xml": "remove it",
            settings.map.path: 'move the map with settings={"map": {"path": "/site-map/"}}',
        }
        for path in sorted(hints.keys() & paths):
            message = "the application has its own route or static file here, which it keeps"
            yield warning("route", path, message, hints[path] + remedy)

    def may_answer(self, environ: WSGIEnvironment) -> bool:
        """A first look, which never waits, so that an event loop can take it."""
        return self.needs_entries(environ) or bool(self.address_now(environ))

    def needs_entries(self, environ: WSGIEnvironment) -> bool:
        snapshot = self.live.snapshot
        return any(lists_entries(snapshot.settings, path) for path in readings(snapshot, environ))

    def claims(self, environ: WSGIEnvironment, is_routed: bool) -> bool:
        """Whether a GET is ours. A route with variables gives way to the maps alone, as it would to an exact route."""
        snapshot = self.live.snapshot
        paths, needs_entries = readings(snapshot, environ), self.needs_entries(environ)
        if not self.routes.isdisjoint(paths):
            return False
        if needs_entries:
            self.refresher.wait(PATIENCE)
        elif is_routed and snapshot.outputs.text_files.keys().isdisjoint(paths):
            return False
        url = self.address(environ)
        if is_routed:
            return bool(url and self.live.snapshot.outputs.map_output(url))
        return bool(url) or (needs_entries and not self.refresher.is_whole)

    def address(self, environ: WSGIEnvironment) -> str:
        self.refresher.has_files.wait(PATIENCE)
        return self.address_now(environ)

    def address_now(self, environ: WSGIEnvironment) -> str:
        url, _ = locate(self.live.snapshot, environ) or ("", False)
        return "" if url in self.live.snapshot.outputs.not_found_urls or url in self.routes else url

    def respond(self, environ: WSGIEnvironment, render_template: RenderTemplate) -> Response | None:
        """None where the page has gone since the request was claimed."""
        url, is_whole, snapshot = self.address(environ), self.refresher.is_whole, self.live.snapshot
        if not is_whole:
            if self.needs_entries(environ):  # a crawler would take a short sitemap for the truth
                return unavailable()
            if url == "/robots.txt":  # a crawler keeps it for a day, so it names the sitemap that is to come
                return Response(robots_txt(snapshot.site, True), content_type=TEXT)
        if self.template and locate(snapshot, environ) == (url, False) and (shown := embedded(snapshot, url)):
            response = Response(render_template(self.template, shown), content_type=HTML)
            response.add_etag()
            response.cache_control.no_cache = True
            response.status_code = unmet_condition(environ, response.get_etag()[0] or "", None) or 200
            return response
        if url.endswith(("/", ".html")):  # the application's hooks may read a page's text, to minify it, say
            environ = environ | {"HTTP_ACCEPT_ENCODING": ""}
        return answer(self.live, environ)


def lists_entries(settings: Settings, path: str) -> bool:
    """Whether the answer at this address depends on the sources."""
    if path.startswith("/sitemap") and re.fullmatch(sitemap_names(settings), path):
        return True
    is_list = (settings.llms_txt and path == "/llms.txt") or path in feed_urls(settings).values()
    return is_list or f"{path}/".startswith(settings.map.path)


def environ_of(
    path: str, mount: str = "", method: str = "GET", query: str = "", headers: Iterable[tuple[str, str]] = ()
) -> WSGIEnvironment:
    """For a framework that has decoded the path. `mount` is the application's own folder, which `path` follows."""
    environ = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers}
    path, mount = (text.encode(errors="replace").decode("latin-1") for text in (path, mount))
    return environ | {"REQUEST_METHOD": method, "SCRIPT_NAME": mount, "PATH_INFO": path, "QUERY_STRING": query}
