import asyncio
import os
import socket
import sys
import threading
from datetime import UTC, datetime

import pytest
from django.conf.urls.i18n import i18n_patterns
from django.contrib.sitemaps import GenericSitemap, Sitemap
from django.core import checks
from django.db import connections
from django.http import HttpResponse
from django.test import AsyncClient, Client, override_settings
from django.urls import path, reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy
from frameworks import BASE, listed, mapped
from lxml import etree
from sites import PROJECT, run

from twinmap import Entry

DAY = datetime(2025, 3, 4, 9, 30, tzinfo=UTC)


@pytest.fixture
def framework():
    return "django"


@pytest.fixture
def posts(django_project):
    from django_blog.models import Post

    Post.objects.create(slug="tea", title="On <tea>", summary="Leaves.", updated=DAY)
    Post.objects.create(slug="чай", title="Чай")
    Post.objects.create(slug="secret", title="Secret", is_draft=True)
    yield Post.objects
    Post.objects.all().delete()


def with_route_to_posts(web):
    web.urls.urlpatterns.append(path("blog/<str:slug>/", HttpResponse, name="post"))
    return web


def test_a_project_lists_what_djangos_own_view_does(posts):
    from django_blog.urls import maps

    def entries(*addresses):
        urls = (url for address in addresses for url in etree.fromstring(Client().get(address).content))
        fields = ("{*}changefreq", "{*}priority")
        return {url.findtext("{*}loc").split("/", 3)[3]: [url.findtext(field) for field in fields] for url in urls}

    maps.refresh(wait=True)
    ours = entries("/sitemap-articles.xml", "/sitemap-sections.xml")
    assert ours == entries("/django/sitemap-posts.xml", "/django/sitemap-views.xml") | {"map/": [None, None]}
    assert "<lastmod>2025-03-04T09:30:00Z</lastmod>" in Client().get("/sitemap-articles.xml").text
    assert "On &lt;tea&gt;" in Client().get(reverse("twinmap")).text
    assert Client().get("/blog/tea").headers["Location"] == "/blog/tea/"  # APPEND_SLASH
    assert "Чай" in asyncio.run(AsyncClient().get("/map")).text

    posts.filter(slug="tea").update(is_draft=True)
    maps.refresh(wait=True)
    assert "/blog/tea/" not in Client().get("/map/").text + Client().get("/sitemap-articles.xml").text
    maps.close()


def test_a_class_may_describe_its_items_and_every_page_of_it_is_read(shop, posts):
    class Posts(Sitemap):
        limit, protocol = 1, "http"

        def items(self):
            return posts.filter(is_draft=False).order_by("pk")

        def title(self, post):
            return mark_safe(post.title.upper())

        def description(self, post):
            return post.summary or None

    web = with_route_to_posts(shop(sitemaps={"posts": Posts}))
    assert set(listed(web)) == {"/map/", "/blog/tea/", "/blog/%D1%87%D0%B0%D0%B9/"}
    assert mapped(web)["/blog/tea/"].getparent().text_content() == "ON <TEA> Leaves."


def test_an_item_that_is_a_dict_is_named_by_its_address(shop):
    class Rows(Sitemap):
        def items(self):
            return [{"path": "/green-tea", "owner": "someone@example.org"}]

        def location(self, row):
            return row["path"]

    assert mapped(shop(sitemaps={"rows": Rows}))["/green-tea"].text_content() == "Green tea"


def test_an_instance_serves_as_a_class_does(shop, posts):
    generic = GenericSitemap({"queryset": posts.filter(slug="tea").order_by("pk"), "date_field": "updated"})
    web = with_route_to_posts(shop(sitemaps={"posts": generic}))
    assert listed(web)["/blog/tea/"].findtext("{*}lastmod") == "2025-03-04T09:30:00Z"


def test_a_sitemap_with_i18n_gives_each_language_its_map_and_hreflang(shop):
    class Views(Sitemap):
        i18n, languages = True, ("de", "en")

        def items(self):
            return ["day"]

        def location(self, name):
            return reverse(name)

        def title(self, name):
            return gettext_lazy("Monday")

    web = shop(sitemaps={"views": Views}, settings={"first_language_at_root": False})
    web.urls.urlpatterns += i18n_patterns(path("day/", HttpResponse, name="day"))
    with override_settings(ROOT_URLCONF=web.urls):
        links = listed(web)["/de/day/"].iterfind("{*}link")
    assert {link.get("hreflang"): link.get("href").removeprefix(BASE) for link in links} == {
        "en": "/en/day/",
        "de": "/de/day/",
        "x-default": "/en/day/",
    }
    assert (mapped(web)["/en/day/"].text, mapped(web, "/map/de/")["/de/day/"].text) == ("Monday", "Montag")


@pytest.mark.parametrize("fails", [False, True])
def test_a_sources_connections_are_closed(shop, posts, fails):
    used = []

    def source():
        used.append(connections["default"])
        return [Entry(f"/{posts.count()}"), 1 / 0 if fails else Entry("/")]

    shop(source).maps.refresh(wait=True)
    assert [each.connection for each in used] == [None]


def test_the_sites_own_requests_start_no_thread(shop):
    before = set(threading.enumerate())
    assert shop(routes={"/about/": "theirs"}).get("/about/").text == "theirs"
    assert set(threading.enumerate()) <= before


def test_an_earlier_pattern_that_takes_our_address_is_named(shop, caplog):
    web = shop([Entry("/tea")])
    web.urls.urlpatterns.insert(0, path("<slug:slug>/", lambda request, slug: HttpResponse("theirs")))
    assert (web.get("/sitemap.xml").status_code, web.get("/map/").text) == (200, "theirs")
    assert "put maps.urls before it" in caplog.text
    with override_settings(ROOT_URLCONF=web.urls):
        assert [(each.id, each.obj) for each in checks.run_checks(tags=["urls"])] == [("twinmap.W001", "/map/")]


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run there")
def test_the_project_passes_an_audit_under_gunicorn(posts, launch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [sys.executable, "-m", "gunicorn", "-w2", "-b", address, "django.core.wsgi:get_wsgi_application()"]
    server = launch(command, cwd=PROJECT / "tests", env=os.environ | {"BASE_URL": f"http://{address}"})
    audit = run("audit", server.url)
    assert (audit.exit_code, "/blog/tea/" in server.get("/map").text) == (0, True), audit.output
