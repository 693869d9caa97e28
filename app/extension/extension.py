"""The Flask extension: both maps for an existing application."""

import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, request_started
from msgspec.structs import replace

from ..lastmod.changes import Changes
from ..live.feed import Feed, Source, SourceContext
from ..live.reader import Reader
from ..live.site import LiveSite
from ..load.inputs import Inputs
from ..load.settings import load_settings, tidied, typed
from ..load.validation import Invalid, checked
from ..model.content import Listing
from ..model.problems import Failure, error
from ..model.settings import Origin, Settings
from ..model.site import Options
from ..sources.entries import Entry
from ..sources.markdown.scan import Scan
from .commands import commands
from .host import ENDPOINT, Host
from .routes import entries_of_views

Function = TypeVar("Function", bound=Source)
View = TypeVar("View", bound=Callable[..., Any])
HERE = "Twinmap()"


class Twinmap:
    """Adds /map, the sitemaps and robots.txt to a Flask application.

    `base_url` is the public address, else TWINMAP_BASE_URL in the application's config, else the one in twinmap.toml.
    `site` is a folder of Markdown, from the application's own. `settings` are written as in twinmap.toml.
    `template` is the application's template for map pages. `robots` holds rules for robots.txt.
    `refresh_every` is the seconds between runs of the sources.
    """

    def __init__(
        self,
        app: Flask | None = None,
        *,
        base_url: str | None = None,
        site: str | os.PathLike[str] | None = None,
        settings: Mapping[str, Any] | None = None,
        template: str | None = None,
        robots: str = "",
        refresh_every: float | None = None,
    ) -> None:
        if refresh_every is not None and not refresh_every > 0:
            raise ValueError("refresh_every must be a positive number of seconds, or None")
        self._base_url, self._site, self._settings = base_url, site, dict(settings or {})
        self._template, self._robots, self._refresh_every = template, robots, refresh_every
        self._sources: list[Source] = []
        self._views: dict[Callable[..., Any], Entry] = {}
        self._hosts: weakref.WeakSet[Host] = weakref.WeakSet()
        if app is not None:
            self.init_app(app)

    def init_app(self, app: Flask) -> None:
        """Raises Failure if the settings are wrong. The sources first run when the application gets a request."""
        if ENDPOINT in app.extensions:
            raise RuntimeError("this application has Twinmap already")
        base_url = self._base_url or app.config.get("TWINMAP_BASE_URL")
        folder = None if self._site is None else os.path.join(app.root_path, self._site)
        load = partial(hosted_settings, folder, app.root_path, base_url, self._settings)
        origin = Reader(load, may_be_empty=True) if folder else no_files(load())
        live = LiveSite(origin, Options(hosted=True, owners_robots=self._robots.encode()))
        signal = Path(app.instance_path, "twinmap.refresh")
        host = Host(
            Feed(live, self._sources, self._refresh_every, signal, request_contexts(app)), folder, self._template
        )
        app.add_url_rule(live.inputs.settings.map.path, ENDPOINT, host.view, build_only=True)
        app.after_request(host.fill_in)
        request_started.connect(host.claim, app)
        app.extensions[ENDPOINT] = host
        app.cli.add_command(commands)
        self._hosts.add(host)
        weakref.finalize(app, host.feed.stop)
        weakref.finalize(app, host.follower.stop, 0)

    def source(self, function: Function) -> Function:
        """Register a function that yields an Entry for each of the application's pages."""
        if function not in self._sources:
            self._sources.append(function)
            for host in list(self._hosts):
                host.feed.expect_source()
        return function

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

    def refresh(self, *, wait: bool = False) -> None:
        """Run the sources again, in every process of the application. With `wait`, return once this one has."""
        for host in list(self._hosts):
            host.feed.ask(wait)

    def close(self) -> None:
        """Stop the background threads, as at the end of a test. The maps stay as they are."""
        for host in list(self._hosts):
            host.feed.stop()
            host.follower.stop()


def no_files(settings: Settings) -> Inputs:
    return Inputs(settings, Scan({}, Listing()), Changes(), outlines={}, robots_rules="")


def hosted_settings(folder: str | None, root: str, base_url: str | None, given: Mapping[str, Any]) -> Settings:
    """Without a folder no file is read: a mkdocs.yml beside the application describes its manual, not its site."""
    if folder:
        settings = load_settings(folder, overrides={**given, **({"base_url": base_url} if base_url else {})})
    else:
        try:
            values = tidied(given, Settings) | ({"base_url": base_url} if base_url else {})
            settings = checked(replace(typed(values), origin=Origin(os.path.realpath(root), HERE)))
        except Invalid as fault:
            raise Failure(error("settings", HERE, *fault.args[1:])) from None
    if not settings.base_url:
        message = 'base_url is not set: pass base_url="https://example.org", or set TWINMAP_BASE_URL in app.config'
        raise Failure(error("settings", HERE, message))
    return settings


def request_contexts(app: Flask) -> SourceContext:
    """Sources run within a request, so that url_for works, and gives paths from the application's root."""
    held = weakref.ref(app)  # the feed's thread must not keep alive an application that its maker has dropped
    return lambda origin: alive.test_request_context(base_url=origin) if (alive := held()) else None
