"""The adapter for Django: `urlpatterns += Twinmap(base_url=..., sitemaps=...).urls`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeAlias, Unpack
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.core import checks
from django.core.signals import request_started
from django.db import connections, models
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.template.loader import render_to_string
from django.urls import Resolver404, ResolverMatch, URLPattern, path, resolve
from django.urls.resolvers import RegexPattern
from django.utils import translation
from django.views.decorators.http import require_safe

from .extension.core import Arguments, Maps
from .extension.host import ENDPOINT, Host, environ_of
from .sources.entries import Entry

ENTRY_METHODS = ("title", "description", "date", "parent")  # that a Sitemap may have besides Django's own
REMEDY = "; or, if the route has variables, put maps.urls before it"
SitemapClass: TypeAlias = Sitemap | Callable[[], Sitemap]


class Twinmap(Maps):
    """Gives a Django site /map, the sitemaps and robots.txt, at `urls`. The other options are those of `Maps`.

    `sitemaps` is the dict of classes or instances that Django's own sitemap view takes.
    """

    def __init__(self, *, sitemaps: Mapping[str, SitemapClass] | None = None, **options: Unpack[Arguments]) -> None:
        super().__init__(**options)
        sitemaps = sitemaps or {}
        if self._site is None:  # else its twinmap.toml says
            own = {"languages": languages_of(sitemaps.values()), "timezone": settings.TIME_ZONE}
            self._settings = own | self._settings
        self._host = host = self._host_for(self, str(getattr(settings, "BASE_DIR", os.getcwd())), closing_connections)
        for name, sitemap in sitemaps.items():
            source = partial(entries_of, name, sitemap, host.live.inputs.settings.base_url)
            vars(source)["__name__"] = getattr(sitemap, "__name__", name)  # for the log
            self.source(source)
        self._pattern = OurAddresses(host, view := require_safe(lambda request: self._respond(request)))
        self.urls = [path(host.live.inputs.settings.map.path[1:], view, name=ENDPOINT), self._pattern]
        # Only new Markdown pages need this. Otherwise the site's other requests, as in its tests, start no thread.
        if self._site is not None:
            request_started.connect(self._start)

    def _start(self, **_: object) -> None:
        self._host.start(self._pattern.taken_paths, REMEDY)

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        self._start()
        mount, query = request.META.get("SCRIPT_NAME", ""), request.META.get("QUERY_STRING", "")
        environ = environ_of(request.path_info, mount, request.method, query, request.headers.items())
        is_ours = self._host.claims(environ, is_routed=False)
        ours = is_ours and self._host.respond(environ, lambda name, map: render_to_string(name, {"map": map}, request))
        if not ours:
            raise Http404
        body, _, headers = ours.get_wsgi_response(environ)
        kind = HttpResponse if ours.is_sequence else StreamingHttpResponse
        return kind(body, status=ours.status_code, headers=dict(headers))


class OurAddresses(URLPattern):
    """Matches only where Twinmap may have something, so that later patterns and APPEND_SLASH work as before."""

    def __init__(self, host: Host, view: Callable[[HttpRequest], HttpResponseBase]) -> None:
        super().__init__(RegexPattern("", is_endpoint=True), view)
        self.host = host

    def resolve(self, path: str) -> ResolverMatch | None:
        return super().resolve(path) if self.host.may_answer(environ_of(f"/{path}")) else None

    def taken_paths(self) -> Iterator[str]:
        """Those of the maps that an earlier pattern matches."""
        for address in ("/robots.txt", "/sitemap.xml", self.host.live.inputs.settings.map.path):
            with suppress(Resolver404):  # maps.urls may be included under a folder
                if resolve(address).func is not self.callback:
                    yield address

    def check(self) -> list[checks.CheckMessage]:
        """For `manage.py check` and `runserver`, since a pattern that takes every address lets no request reach us."""
        problems = self.host.overruled(self.taken_paths(), REMEDY)
        return [checks.Warning(each.message, each.hint, each.file, "twinmap.W001") for each in problems]


@contextmanager
def closing_connections(origin: str) -> Iterator[None]:
    """Django closes a thread's connections when a request ends, and the sources run outside any request."""
    try:
        yield
    finally:
        connections.close_all()


def languages_of(sitemaps: Iterable[Any]) -> list[str]:
    """Those of the sitemaps with `i18n`, the site's default first. Without any, the default alone."""
    everything, default = [code for code, _ in settings.LANGUAGES], settings.LANGUAGE_CODE
    codes = (code for each in sitemaps if getattr(each, "i18n", False) for code in each.languages or everything)
    ranked = sorted(dict.fromkeys(codes), key=lambda code: (code != default, code != default.partition("-")[0]))
    return ranked or [default]


def entries_of(name: str, given: SitemapClass, base_url: str) -> Iterator[Entry]:
    """Through `get_urls`, as Django's view does, so that whatever a class overrides counts."""
    sitemap, base = given() if callable(given) else given, urlsplit(base_url)
    site = SimpleNamespace(domain=base.netloc, name=base.netloc)
    origin = f"{sitemap.get_protocol(base.scheme)}://{base.netloc}/"
    methods = {"title": title_of}
    methods |= {field: method for field in ENTRY_METHODS if callable(method := getattr(sitemap, field, None))}
    for page in sitemap.paginator.page_range:
        for url in sitemap.get_urls(page=page, site=site, protocol=base.scheme):
            item, language = url["item"] if sitemap.i18n else (url.get("item"), "")
            with translation.override(language) if language else nullcontext():
                # A lazy translation takes the language that is active when it becomes text.
                fields: dict[str, Any] = {field: str(method(item) or "") for field, method in methods.items()}
            location = url["location"]
            yield Entry(
                location[len(origin) - 1 :] if location.startswith(origin) else location,
                lastmod=url.get("lastmod"),
                language=language,
                translation_key=f"{name} {getattr(item, 'pk', item)}" if language else "",
                priority=url.get("priority") or None,
                changefreq=url.get("changefreq"),
                **fields,
            )


def title_of(item: Any) -> Any:
    """With no `__str__` of its own, a model would be "Post object (7)", and a dict would show all that it holds."""
    return None if type(item).__str__ in (models.Model.__str__, object.__str__) else item
