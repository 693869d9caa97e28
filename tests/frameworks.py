"""One small application in each framework, asked through that framework's own test client."""

import os
from contextlib import ExitStack, contextmanager
from types import ModuleType, SimpleNamespace

import pytest
from lxml import etree, html

BASE = "https://example.org"


def listed(web):
    files = [loc.text.removeprefix(BASE) for loc in etree.fromstring(web.get("/sitemap.xml").data).iter("{*}loc")]
    urls = (url for file in files for url in etree.fromstring(web.get(file).data))
    return {url.findtext("{*}loc").removeprefix(BASE): url for url in urls}


def mapped(web, path="/map/"):
    return {
        a.get("href"): a
        for a in html.fromstring(web.get(path).text).xpath("//main//a[not(@hreflang)][not(starts-with(@href, '#'))]")
    }


@contextmanager
def flask_shop(folder, routes, options):
    from flask import Flask, abort

    from twinmap import Twinmap

    app = Flask("shop", root_path=str(folder), instance_path=str(folder / "instance"), **options.pop("flask", {}))
    maps = Twinmap(app, **options)
    for rule, text in routes.items():
        app.add_url_rule(rule, rule, lambda text=text, **_: text or abort(404))
    web = app.test_client()
    web.app, web.maps = app, maps
    yield web


@contextmanager
def django_shop(folder, routes, options):
    from django.http import HttpResponse
    from django.test import Client, override_settings
    from django.urls import path

    from twinmap.django import Twinmap

    def view(request, text, **_):
        return HttpResponse(text, status=200 if text else 404)

    def ask(method, address, headers=None):
        with override_settings(**own):
            reply = Client().generic(method, address, headers=headers)
            data = reply.getvalue()
        return SimpleNamespace(status_code=reply.status_code, headers=reply.headers, data=data, text=as_text(data))

    urls = ModuleType("urls")
    templates = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": [folder / "templates"]}]
    templates[0]["OPTIONS"] = {"context_processors": ["django.template.context_processors.request"]}
    own = {"BASE_DIR": folder, "ROOT_URLCONF": urls, "TEMPLATES": templates}
    with override_settings(**own):
        maps = Twinmap(**options)
    patterns = {rule: path(rule[1:], view, {"text": text}) for rule, text in routes.items()}
    # As the manual says: before the routes that would match any address.
    urls.urlpatterns = [each for rule, each in patterns.items() if "<" not in rule] + maps.urls
    urls.urlpatterns += [each for rule, each in patterns.items() if "<" in rule]
    yield client_with(ask, maps=maps, urls=urls)


@contextmanager
def fastapi_shop(folder, routes, options):
    from fastapi import APIRouter, FastAPI
    from fastapi.responses import HTMLResponse
    from fastapi.templating import Jinja2Templates
    from fastapi.testclient import TestClient

    from twinmap.asgi import Twinmap

    def view_of(text):
        return lambda: HTMLResponse(text, 200 if text else 404)

    def ask(method, address, headers=None):
        headers = {"Accept-Encoding": "identity"} | (headers or {})
        with client.stream(method, address, headers=headers, follow_redirects=False) as reply:
            data = b"".join(reply.iter_raw())
        return SimpleNamespace(status_code=reply.status_code, headers=reply.headers, data=data, text=as_text(data))

    app, router = FastAPI(), APIRouter()
    maps = Twinmap(app, templates=Jinja2Templates(folder / "templates"), **options)
    for rule, text in routes.items():
        router.get(rule.replace("<", "{").replace(">", "}"))(view_of(text))
    app.include_router(router)
    with TestClient(app) as client:
        yield client_with(ask, maps=maps, app=app)


def as_text(data):
    return data.decode(errors="replace")


def client_with(ask, **more):
    methods = {name: lambda *a, name=name, **k: ask(name.upper(), *a, **k) for name in ("get", "head", "post")}
    return SimpleNamespace(**methods, **more)


SHOPS = {"flask": flask_shop, "django": django_shop, "fastapi": fastapi_shop}


@pytest.fixture(params=SHOPS)
def framework(request):
    return request.param


@pytest.fixture(scope="session")
def django_project(tmp_path_factory):
    """Sets up the project in django_blog/, with an empty database."""
    import django
    from django.core.management import call_command
    from django.db import connections

    os.environ["DJANGO_SETTINGS_MODULE"] = "django_blog.settings"
    os.environ["BLOG_FOLDER"] = str(tmp_path_factory.mktemp("blog"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")  # Django sets it for the whole process
        django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    yield
    connections.close_all()


@pytest.fixture
def shop(framework, request, tmp_path, monkeypatch):
    """An application whose one source gives `entries`. Returns a client, with `maps`.

    `routes` gives the text at each of the application's own routes, or "" for a 404.
    """
    if framework == "django":
        request.getfixturevalue("django_project")
    monkeypatch.chdir(tmp_path)

    def make(entries=(), routes=None, **options):
        web = stack.enter_context(SHOPS[framework](tmp_path, routes or {}, {"base_url": BASE} | options))
        stack.callback(web.maps.close)
        web.maps.source(entries if callable(entries) else lambda: entries)
        return web

    with ExitStack() as stack:
        yield make
