import gc
import os
import shutil
import socket
import subprocess
import sys
import threading
from datetime import date

import pytest
from flask import Flask, g, request, url_for
from frameworks import BASE, listed, mapped
from jinja2 import DictLoader
from sites import PROJECT, page, run

from twinmap import Entry, Failure, Twinmap


@pytest.fixture
def framework():
    return "flask"


def test_the_map_can_extend_the_applications_template_for_each_visitor(shop):
    web = shop([Entry("/tea", "Tea")], template="map.html")
    own = '{% extends "base.html" %}{% block main %}{{ map.head }}{{ map.html }}{% endblock %}'
    base = "<p>Hello, {{ request.args.who }}<main>{% block main %}{% endblock %}</main>{{ url_for('twinmap') }}"
    web.app.jinja_loader = DictLoader({"map.html": own, "base.html": base})
    for who in ("one", "two"):
        assert web.get(f"/map?who={who}").text.startswith(f"<p>Hello, {who}")
    assert list(mapped(web)) == ["/tea"]
    assert f'rel="canonical" href="{BASE}/map/"' in web.get("/map").text
    assert web.get("/map").text.endswith("</main>/map/")


def test_a_factory_in_a_sub_folder_can_use_url_for(tmp_path):
    maps, app = Twinmap(), Flask("shop", root_path=str(tmp_path))
    maps.source(lambda: [Entry(url_for("tea", name="é"))])
    with pytest.raises(Failure, match="TWINMAP_BASE_URL"):
        maps.init_app(app)
    app.config["TWINMAP_BASE_URL"] = f"{BASE}/shop"
    maps.init_app(app)
    app.add_url_rule("/<name>", "tea", lambda name: name)
    reply = app.test_client().get("/sitemap-articles.xml", base_url=f"{BASE}/shop")
    maps.close()
    assert f"<loc>{BASE}/shop/%C3%A9</loc>" in reply.text


def test_a_refresh_within_a_request_shares_nothing_with_it(shop):
    web, ended = shop(lambda: [Entry(f"/{g.get('user', 'anyone')}")]), []
    web.app.teardown_request(lambda fault: ended.append(threading.current_thread()))

    @web.app.post("/save")
    def save():
        g.user = "admin"
        web.maps.refresh(wait=True)
        return str(threading.current_thread() in ended)

    assert web.post("/save").text == "False"
    assert set(listed(web)) == {"/map/", "/anyone"}


def test_a_refresh_within_a_command_or_a_source_runs_the_sources_once(shop):
    runs = []

    def source():
        runs.append(web.maps.refresh(wait=True))
        return []

    web = shop(source)
    web.app.cli.command("sync")(lambda: web.maps.refresh(wait=True))
    assert (web.app.test_cli_runner().invoke(args=["sync"]).exit_code, len(runs)) == (0, 1)


def test_each_application_of_a_factory_has_its_own_maps_and_takes_its_threads_with_it(tmp_path, until):
    maps, before = Twinmap(), set(threading.enumerate())
    maps.source(lambda: [Entry(f"/{request.host}")])

    def sitemap_of(host):
        app = Flask("shop", root_path=str(tmp_path))
        app.config["TWINMAP_BASE_URL"] = f"https://{host}"
        maps.init_app(app)
        return app.test_client().get("/sitemap-articles.xml").text

    for host in ("one.test", "two.test"):
        assert f"https://{host}/{host}<" in sitemap_of(host)
    assert until(lambda: gc.collect() >= 0 and set(threading.enumerate()) <= before)


def test_the_example_passes_an_audit_and_follows_its_database(launch, tmp_path, until):
    shutil.copytree(PROJECT / "examples/shop", tmp_path / "shop", ignore=shutil.ignore_patterns("instance", ".twinmap"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = os.environ | {"BASE_URL": f"http://127.0.0.1:{port}"}
    server = launch([sys.executable, "-m", "flask", "run", "--port", port], cwd=tmp_path / "shop", env=env)
    for path in ("/map", "/sitemap-articles.xml"):
        assert all(address in server.get(path).text for address in ("/tea/sencha", "/guides/brewing/"))
    audit = run("audit", server.url)
    assert audit.exit_code == 0, audit.output
    assert "warning" not in server.said and "Brewing" in server.get("/feed.xml").text
    subprocess.run([sys.executable, "-m", "flask", "withdraw", "sencha"], cwd=tmp_path / "shop", env=env, check=True)
    assert until(lambda: "/tea/sencha" not in server.get("/map").text)


def test_an_entry_may_have_a_query(shop):
    web = shop(
        [Entry("/item?id=5&c=a/é", "Five"), Entry("/item?id=6", "Six", parent="/item?id=5&c=a/é"), Entry("/?p=1")]
    )
    assert set(listed(web)) - {"/map/"} == set(mapped(web)) == {"/item?id=5&c=a/%C3%A9", "/item?id=6", "/?p=1"}
    assert "1 of 1 in Five" in web.app.test_cli_runner().invoke(args=["twinmap", "explain", "/item?id=6"]).output


def test_a_decorated_view_is_listed_at_its_route(shop, caplog):
    web = shop()

    @web.app.get("/about-us")
    @web.maps.page("About", "Who we are.", priority=0.3)
    def about():
        return "About"

    @web.maps.page("Item")
    @web.app.get("/item/<number>")
    def item(number):
        return number

    assert mapped(web)["/about-us"].getparent().text_content().split() == ["About", "Who", "we", "are."]
    assert set(listed(web)) == {"/map/", "/about-us"}
    assert "the route of item has variables" in caplog.text


def test_a_decorated_view_is_listed_only_where_it_takes_get(shop, caplog):
    web = shop()

    @web.app.post("/order")
    @web.maps.page("Order")
    def order():
        return ""

    @web.app.get("/contact")
    @web.app.post("/contact/send")
    @web.maps.page("Contact")
    def contact():
        return ""

    assert set(listed(web)) == {"/map/", "/contact"}
    assert "the route of order does not take GET" in caplog.text


def test_the_flask_command_refreshes_a_running_application(shop, until):
    entries = [Entry("/old")]
    web, other = shop(entries), shop()  # they share an instance folder, as two processes of one application do
    assert "/old" in listed(web)
    entries.append(Entry("/new"))
    assert other.app.test_cli_runner().invoke(args=["twinmap", "refresh"]).exit_code == 0
    assert until(lambda: "/new" in listed(web))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/quiet", "why its entry has sitemap=False remedy remove that argument"),
        ("/soon", "served yes, at /soon on the map no in sitemap no why its date has not come yet remedy wait, or"),
        ("/plans/x", "served yes, at /plans/x on the map no in sitemap no why its section passes this down"),
        ("/inner/x", "served yes, at /inner/x on the map no"),
        ("/elsewhere", "check that a source yields this path"),
    ],
)
def test_the_flask_command_speaks_of_entries_and_not_of_front_matter(shop, site, path, expected):
    entries = [Entry("/quiet", sitemap=False), Entry("/soon", date=date(2999, 1, 1))]
    files = {"plans/_index.md": page(draft="true"), "inner/_index.md": page(noindex="true"), "a.md": "A"}
    web = shop([*entries, Entry("/plans/x"), Entry("/inner/x")], site=site(files).root)
    assert expected in " ".join(web.app.test_cli_runner().invoke(args=["twinmap", "explain", path]).output.split())


def test_the_flask_command_explains_an_entry_and_names_the_nearest(shop):
    runner = shop([Entry("/tea", "Tea", sitemap=False)]).app.test_cli_runner()
    said = " ".join(runner.invoke(args=["twinmap", "explain", "/tea"]).output.split())
    assert "on the map yes" in said and "in sitemap no" in said
    unknown = runner.invoke(args=["twinmap", "explain", "/teas"])
    assert (unknown.exit_code, "did you mean /tea?" in unknown.output) == (1, True)
