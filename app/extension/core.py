"""What `Twinmap` is in every framework: its options, its sources, and the asking for a refresh."""

import os
import weakref
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from msgspec.structs import replace

from ..disk.state import FOLDER
from ..lastmod.changes import Changes
from ..live.reader import Reader
from ..live.site import LiveSite
from ..load.inputs import Inputs, load_lists
from ..load.settings import load_settings, tidied, typed
from ..load.validation import Invalid, checked
from ..model.content import Listing
from ..model.problems import Failure, error
from ..model.settings import Origin, Settings
from ..model.site import Options
from ..sources.markdown.scan import Scan
from .host import Host
from .refresher import Refresher, Source, SourceContext

Function = TypeVar("Function", bound=Source)
HERE = "Twinmap()"


class Arguments(TypedDict, total=False):
    """Those of `Maps`, for an adapter to pass on."""

    base_url: str | None
    site: str | os.PathLike[str] | None
    settings: Mapping[str, Any] | None
    template: str | None
    robots: str
    refresh_every: float | None


class Maps:
    """`base_url` is the public address, else the one in twinmap.toml.

    `site` is a folder of Markdown, from the application's own. `settings` are written as in twinmap.toml.
    `template` is the application's template for map pages. `robots` holds rules for robots.txt.
    `refresh_every` is the seconds between runs of the sources.
    """

    _base_url_hint = 'pass base_url="https://example.org"'

    def __init__(
        self,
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
        self._hosts: weakref.WeakSet[Host] = weakref.WeakSet()

    def _host_for(
        self, owner: object, root: str, context: SourceContext, signal: Path | None = None, base_url: str | None = None
    ) -> Host:
        """The maps of the application in the folder `root`. Their threads end when `owner` is freed."""
        folder = None if self._site is None else os.path.join(root, self._site)
        load = partial(self._load_settings, folder, root, self._base_url or base_url)
        origin = Reader(load, may_be_empty=True) if folder else no_files(load())
        live = LiveSite(origin, Options(hosted=True, owners_robots=self._robots.encode()))
        refresher = Refresher(
            live, self._sources, self._refresh_every, signal or Path(root, FOLDER, "refresh"), context
        )
        host = Host(refresher, folder, self._template)
        self._hosts.add(host)
        weakref.finalize(owner, refresher.stop)
        weakref.finalize(owner, host.follower.stop, 0)
        return host

    def _load_settings(self, folder: str | None, root: str, base_url: str | None) -> Settings:
        """Without a folder no settings file is read: a mkdocs.yml beside the application describes only its manual."""
        given = {"base_url": base_url} if base_url else {}
        if folder:
            settings = load_settings(folder, overrides=self._settings | given)
        else:
            try:
                values = tidied(self._settings, Settings) | given
                settings = checked(replace(typed(values), origin=Origin(os.path.realpath(root), HERE)))
            except Invalid as fault:
                raise Failure(error("settings", HERE, *fault.args[1:])) from None
        if not settings.base_url:
            raise Failure(error("settings", HERE, f"base_url is not set: {self._base_url_hint}"))
        return settings

    def source(self, function: Function) -> Function:
        """Register a function that yields an Entry for each of the application's pages."""
        if function not in self._sources:
            self._sources.append(function)
            for host in list(self._hosts):
                host.refresher.expect_source()
        return function

    def refresh(self, *, wait: bool = False) -> None:
        """Run the sources again, in every process of the application. With `wait`, return once this one has."""
        for host in list(self._hosts):
            host.refresher.ask(wait)

    def close(self) -> None:
        """Stop the background threads, as at the end of a test. The maps stay as they are."""
        for host in list(self._hosts):
            host.refresher.stop()
            host.follower.stop()


def no_files(settings: Settings) -> Inputs:
    return Inputs(settings, Scan({}, Listing()), Changes(), outlines={}, robots_rules="", lists=load_lists(settings))
