"""The adapter for FastAPI and Starlette. All that may wait or render runs in a thread, off the event loop."""

import os
import sys
import threading
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import Any, Unpack
from wsgiref.types import WSGIEnvironment

import anyio
from anyio import from_thread, lowlevel, to_thread
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Match, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .extension.core import Arguments, Maps
from .extension.embedded import EmbeddedMap
from .extension.host import ENDPOINT, METHODS, Host, environ_of
from .sources.entries import Entry

THREADS = 40  # of our own, so that crawlers who wait for the first entries take none from the application's views
ROBOTS = "/robots.txt"


class Twinmap(Maps):
    """Adds /map, the sitemaps and robots.txt to an application. The other options are those of `Maps`.

    `templates` is the `Jinja2Templates` that holds `template`.
    """

    def __init__(self, app: Starlette | None = None, *, templates: Any = None, **options: Unpack[Arguments]) -> None:
        super().__init__(**options)
        if self._template and templates is None:
            raise TypeError("template needs templates=, the application's Jinja2Templates")
        self._templates, self._loop = templates, Loop()
        if app is not None:
            self.init_app(app)

    def init_app(self, app: Starlette) -> None:
        """Raises Failure if the settings are wrong. The sources first run when the application gets a request."""
        if any(isinstance(route, NameOnly) for route in app.routes):
            raise RuntimeError("this application has Twinmap already")
        host = self._host_for(app, os.getcwd(), lambda origin: nullcontext())
        host.refresher.resolve = self._loop.resolve
        app.add_middleware(Middleware, host, self._loop, self._templates)
        app.user_middleware.append(app.user_middleware.pop(0))  # innermost, so that a login check comes first
        app.routes.append(NameOnly(host.live.inputs.settings.map.path, Response(), name=ENDPOINT))

    def refresh(self, *, wait: bool = False) -> None:
        if wait and threading.get_ident() == self._loop.thread:
            raise RuntimeError("this would stop the event loop: await asyncio.to_thread(maps.refresh, wait=True)")
        super().refresh(wait=wait)


class Loop:
    """The event loop of the application's lifespan, to which its database pools are bound."""

    token: lowlevel.EventLoopToken | None = None
    thread = 0

    def resolve(self, given: Any) -> Any:
        """The entries of an async source. With no lifespan, as under a bare test client, it gets a loop of its own."""
        if not isinstance(given, AsyncIterable | Awaitable):
            return given
        token = self.token
        return from_thread.run(collected, given, token=token) if token else anyio.run(collected, given)


async def collected(given: AsyncIterable[Entry] | Awaitable[Iterable[Entry]]) -> Iterable[Entry]:
    if isinstance(given, Awaitable):
        return await given
    entries = []
    async for entry in given:
        entries.append(entry)
        if not len(entries) % 500:  # a loop over rows that are already fetched never lets a request in
            await lowlevel.checkpoint()
    return entries


class NameOnly(Route):
    """Gives `url_for("twinmap")` the map's address, and takes no request."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.NONE, {}


class Middleware:
    def __init__(self, app: ASGIApp, host: Host, loop: Loop, templates: Any) -> None:
        self.app, self.host, self.loop, self.templates = app, host, loop, templates
        self.threads = anyio.CapacityLimiter(THREADS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            self.loop.token, self.loop.thread = lowlevel.current_token(), threading.get_ident()
            try:
                await self.app(scope, receive, send)
            finally:
                self.loop.token, self.loop.thread = None, 0
        elif scope["type"] == "http" and (environ := self.environ_if_ours(scope)):
            await self.share(environ, scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def environ_if_ours(self, scope: Scope) -> WSGIEnvironment | None:
        self.host.start(lambda: exact_paths(scope["app"]))
        mount, path = scope.get("root_path", "").rstrip("/"), scope["path"]
        path = path.removeprefix(mount) if path.startswith(f"{mount}/") else path
        if scope["method"] not in METHODS or not self.host.may_answer(environ_of(path, mount)):
            return None
        query = scope["query_string"].decode("latin-1")
        return environ_of(path, mount, scope["method"], query, Headers(scope=scope).items())

    async def share(self, environ: WSGIEnvironment, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer what is ours. Anything else goes to the application, and comes back if that finds nothing."""
        host, request, ours = self.host, Request(dict(scope)), None
        as_get = {**scope, "method": "GET"}
        route = next((route for route in scope["app"].routes if route.matches(as_get)[0] is Match.FULL), None)
        # Static files may hold a robots.txt, whose rules must not be lost, and only asking for it can tell.
        asks_first = environ["PATH_INFO"] == ROBOTS and (route is None or isinstance(route, Mount))

        async def send_or_fill_in(message: Message) -> None:
            nonlocal ours
            if message["type"] == "http.response.start":
                is_wanting = not is_own_robots(message) if asks_first else message["status"] == 404
                if is_wanting and await self.in_thread(host.address, environ):
                    ours = await self.in_thread(self.respond, environ, request)
                elif asks_first:
                    host.live.report_once(list(host.overruled([ROBOTS])))
            if not ours:
                await send(message)

        if not asks_first and await self.in_thread(host.claims, environ, route is not None):
            ours = await self.in_thread(self.respond, environ, request)
        if not ours:
            await self.app(scope, receive, send_or_fill_in)
        if ours:
            await ours(request.scope, receive, send)

    async def in_thread(self, function: Callable[..., Any], *arguments: object) -> Any:
        return await to_thread.run_sync(function, *arguments, limiter=self.threads)

    def respond(self, environ: WSGIEnvironment, request: Request) -> Response | None:
        def render(name: str, shown: EmbeddedMap) -> bytes:
            return bytes(self.templates.TemplateResponse(request, name, {"map": shown}).body)

        if not (ours := self.host.respond(environ, render)):
            return None
        body, _, headers = ours.get_wsgi_response(environ)
        if ours.is_sequence:
            return Response(b"".join(body), ours.status_code, dict(headers))
        return StreamingResponse(chunks(body, ours.close), ours.status_code, dict(headers))


def chunks(body: Iterable[bytes], close: Callable[[], None]) -> Iterator[bytes]:
    try:
        yield from body
    finally:
        close()


def is_own_robots(start: Message) -> bool:
    """A mount may send its one HTML page for any path."""
    is_text = Headers(raw=start.get("headers", [])).get("content-type", "").startswith("text/plain")
    return start["status"] in ((200, 304) if is_text else (304,))


def exact_paths(app: Starlette) -> Iterator[str]:
    """Where the application itself answers GET. FastAPI keeps an included router whole, and has a way to see in."""
    routes: Iterable[Any] = getattr(sys.modules.get("fastapi.routing"), "iter_route_contexts", iter)(app.routes)
    for route in routes:
        is_page = getattr(route, "endpoint", None) and "GET" in (getattr(route, "methods", None) or METHODS)
        if is_page and route.name != ENDPOINT and "{" not in route.path:
            yield route.path
