"""Answers Twinmap's addresses within another Flask application, leaving every other request to it."""

import os
from collections.abc import Iterator
from threading import Lock

from flask import Flask, Response, abort, make_response, render_template, request
from markupsafe import Markup
from msgspec import Struct
from werkzeug.exceptions import NotFound, ServiceUnavailable
from werkzeug.routing import Rule

from ..outputs import HTML, NOT_FOUND, made
from ..problems import Problem, warning
from ..render.map_pages import map_fragment, title_of
from ..tree.urls import encode
from .answers import answer, unavailable
from .edition import Edition
from .feed import Feed
from .follow import Follower
from .routes import locate, readings

ENDPOINT = "twinmap"
PATIENCE = 20  # seconds that a request waits for the first entries; gunicorn ends a worker after 30
CANONICAL = Markup('<link rel="canonical" href="{}">')
ALTERNATE = Markup('<link rel="alternate" hreflang="{}" href="{}">')


class EmbeddedMap(Struct, frozen=True):
    """What the application's own template gets as `map`."""

    title: str
    description: str
    language: str
    head: Markup
    html: Markup


class Host:
    def __init__(self, app: Flask, feed: Feed, folder: str | None, template: str | None) -> None:
        self.app, self.feed, self.live, self.template = app, feed, feed.live, template
        self.follower = Follower(feed.live, folder, resumes=False)
        self.pid, self.starting = 0, Lock()
        self.routes: set[str] = set()  # the application's own exact paths
        self.rule = Rule("/<path:twinmap>", endpoint=ENDPOINT)

    def start(self) -> None:
        """On a process's first request: by then the routes are known, and no mere command runs the sources."""
        with self.starting:
            if self.pid == os.getpid():
                return
            if self.pid:
                self.feed.renew_locks()
                self.feed.due = 0
            self.routes = {r.rule for r in self.app.url_map.iter_rules() if not r.arguments and not r.build_only}
            self.live.mention(list(self.overruled()))
            self.follower.start()
            self.feed.start()
            self.pid = os.getpid()

    def stop(self) -> None:
        self.feed.stopped.set()
        self.follower.stop()

    def overruled(self) -> Iterator[Problem]:
        settings = self.live.edition.settings
        hints = {
            "/robots.txt": f"add this line to it: Sitemap: {settings.base_url}/sitemap.xml",
            "/sitemap.xml": "remove that route",
            settings.map.path: 'move the map with settings={"map": {"path": "/site-map/"}}',
        }
        for path in sorted(hints.keys() & self.routes):
            yield warning("route", path, "the application has its own route here, which it keeps", hints[path])

    def claim(self, app: Flask, **_: object) -> None:
        """Route a request to us. The application's own hooks, such as a login check, then run as for any view."""
        if self.pid != os.getpid():
            self.start()
        if request.method not in ("GET", "HEAD") or (request.url_rule and not request.url_rule.arguments):
            return
        is_unrouted, edition = isinstance(request.routing_exception, NotFound), self.live.edition
        starts = (*edition.map_starts, *edition.outputs.text_files)
        is_map = any(f"{path}/".startswith(starts) for path in readings(edition, request.environ))
        if is_map:
            self.feed.has_run.wait(PATIENCE)
        elif not is_unrouted:
            return
        url = self.address()
        # A route with variables gives way to the maps alone, as it would to any exact route.
        if url and (is_unrouted or self.live.edition.outputs.map_output(url)):
            request.url_rule, request.view_args, request.routing_exception = self.rule, {}, None
        elif is_map and is_unrouted and not self.feed.is_whole:
            request.routing_exception = ServiceUnavailable(retry_after=5)

    def address(self) -> str:
        self.feed.has_files.wait(PATIENCE)
        url, _ = locate(self.live.edition, request.environ) or ("", False)
        return "" if url == NOT_FOUND or url in self.routes else url

    def view(self) -> Response:
        edition, url = self.live.edition, self.address()
        is_listing = url.startswith(edition.map_starts[:2]) and edition.outputs.map_output(url)
        if is_listing and not self.feed.is_whole:  # a crawler would take a short sitemap for the truth
            return unavailable()
        if self.template and locate(edition, request.environ) == (url, False) and (shown := embedded(edition, url)):
            response = make_response(render_template(self.template, map=shown))
            response.add_etag()
            response.cache_control.no_cache = True
            response.make_conditional(request)
            return response
        return answer(self.live, request.environ) or abort(404)

    def fill_in(self, response: Response) -> Response:
        """A Markdown page whose address fits a route with variables is served where that route finds nothing."""
        rule = request.url_rule
        if response.status_code != 404 or not rule or not rule.arguments or rule is self.rule:
            return response
        if request.method in ("GET", "HEAD") and self.address() and (ours := answer(self.live, request.environ)):
            response.close()
            response.status, response.response = ours.status, ours.response
            for stale in ("Content-Encoding", "Content-Length"):
                response.headers.remove(stale)
            response.headers.update(ours.headers)
        return response


def embedded(edition: Edition, url: str) -> EmbeddedMap | None:
    """The map's part is cached. The template around it is not, as it may depend on who is asking."""
    outputs, site = edition.outputs, edition.site
    language = next((code for code in site.homes if url in outputs.layout(code).pages), None)
    if language is None:
        return None
    layout, frame = outputs.layout(language), outputs.frame(language)
    page = layout.pages[url]
    fragment = made(HTML, lambda: map_fragment(site, frame, layout, page).encode())
    html = Markup(edition.render(f"{url}#embedded", fragment).answer.data.decode())
    head = CANONICAL.format(site.settings.base_url + encode(url))
    for code, address in () if page.parent else outputs.sitemaps.map_alternates(language):
        head += ALTERNATE.format(code, address)
    return EmbeddedMap(title_of(frame, page), page.trail[-1].description, frame.language.tag, head, html)
