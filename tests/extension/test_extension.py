import gc
import os
import shutil
import socket
import sys
import threading
import time
from datetime import UTC, date, datetime
from threading import Event

import pytest
from flask import Flask, g, request, url_for
from jinja2 import DictLoader
from lxml import etree, html
from sites import PROJECT, page, run

from twinmap import Entry, Failure, Twinmap, Video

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


def test_entries_and_markdown_join_one_tree_under_the_same_rules(shop, site):
    files = {"shop/care.md": "# Care\n[Tea](/shop/tea)", "plans/_index.md": page(draft="true")}
    entries = [Entry("/", "Home"), Entry("/shop/", "Shop"), Entry("/shop/tea", "<b>Tea\0"), Entry("/plans/x")]
    entries += [Entry("/soon", date=date(2999, 1, 1)), Entry("/closed"), Entry("/quiet", sitemap=False)]
    web = shop(entries, site=site(files).root, robots="User-agent: *\nDisallow: /closed")
    assert set(listed(web)) == {"/", "/map/", "/shop/", "/shop/care/", "/shop/tea"}
    assert list(mapped(web)) == ["/", "/closed", "/quiet", "/shop/", "/shop/care/", "/shop/tea"]
    assert mapped(web)["/shop/tea"].text_content() == "<b>Tea"
    assert 'href="/shop/tea"' in web.get("/shop/care/").text
    assert f"Sitemap: {BASE}/sitemap.xml" in web.get("/robots.txt").text


def test_only_addresses_that_exist_are_listed_and_no_file_is_read_unasked(shop, tmp_path):
    (tmp_path / "README.md").write_text("# Internal")
    web = shop([Entry("/a/b/c"), Entry("/a/index"), Entry("/a/x.ru"), Entry("/caf%C3%A9 1"), Entry("/a/b/c/")])
    assert set(listed(web)) == {"/map/", "/a/b/c", "/a/b/c/", "/a/index", "/a/x.ru", "/caf%C3%A9%201"}
    assert set(mapped(web)) == set(listed(web)) - {"/map/"}
    assert [web.get(path).status_code for path in ("/", "/a/", "/404.html", "/map")] == [404, 404, 404, 200]


def test_an_entrys_values_reach_the_sitemap(shop):
    film = Video("/static/t.png", content="https://cdn.example.org/f.mp4")
    entries = [
        Entry("/a", "A", lastmod=datetime(2020, 1, 2, 3, 4, 5, 6), images=["/static/a b.png"], priority=0.5),
        Entry("/b", None, None, lastmod="2020-01-02", changefreq="daily", video=film),
        Entry("/c", lastmod=datetime(2020, 1, 2, tzinfo=UTC)),
        Entry("/d", lastmod=date(2999, 1, 1)),
    ]
    found = listed(shop(entries, settings={"timezone": "Asia/Tashkent"}))
    dates = [found[path].findtext("{*}lastmod") for path in ("/a", "/b", "/c", "/d")]
    assert dates == ["2020-01-02T03:04:05+05:00", "2020-01-02", "2020-01-02T00:00:00Z", None]
    assert found["/a"].findtext("{*}image/{*}loc") == f"{BASE}/static/a%20b.png"
    assert (found["/a"].findtext("{*}priority"), found["/b"].findtext("{*}changefreq")) == ("0.5", "daily")
    assert found["/b"].findtext("{*}video/{*}thumbnail_loc") == f"{BASE}/static/t.png"


def test_translations_pair_by_path_or_by_key(shop):
    entries = [Entry("/"), Entry("/ru/"), Entry("/tea"), Entry("/ru/tea"), Entry("/1"), Entry("/ab/1", language="ru")]
    entries += [Entry("/cup", translation_key="cup"), Entry("/chashka", language="RU", translation_key="cup")]
    web = shop(entries, settings={"languages": ["en", "ru"]})
    russian = {path: url.find("{*}link[@hreflang='ru']") for path, url in listed(web).items()}
    pairs = {path: russian[path].get("href").removeprefix(BASE) for path in ("/", "/tea", "/cup")}
    assert (pairs, russian["/1"]) == ({"/": "/ru/", "/tea": "/ru/tea", "/cup": "/chashka"}, None)
    assert set(mapped(web, "/map/ru/")) == {"/ru/", "/ru/tea", "/ab/1", "/chashka"}


def test_a_bad_entry_is_left_out_and_logged_once(shop, caplog):
    bad = [Entry(path) for path in ("", "x", "/a#b", "//x.org/", "/a/../b", "https://x.org/a", "/a\n", "/map/x", None)]
    bad += [Entry("/l", language="xx"), Entry("/d", lastmod="soon"), Entry("/p", priority=7), Entry("/good", "Again")]
    web = shop([Entry("/good", "Good"), *bad])
    assert set(listed(web)) == {"/map/", "/good"}
    assert mapped(web)["/good"].text_content() == "Good"
    web.maps.refresh(wait=True)
    assert len(caplog.records) == len(bad)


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


def test_the_last_good_entries_are_served_while_a_source_runs_or_raises(shop, until, caplog):
    paths, running, gate = ["/first"], Event(), Event()
    gate.set()

    def source():
        running.set()
        gate.wait()
        yield from (Entry(path or 1 / 0) for path in paths)

    web = shop(source)
    assert "/first" in listed(web)
    gate.clear(), running.clear()
    paths[:] = ["/second"]
    web.maps.refresh()
    assert running.wait(30)
    assert "/first" in listed(web)
    gate.set()
    assert until(lambda: "/second" in listed(web))
    paths[:] = ["/third", ""]
    web.maps.refresh(wait=True), web.maps.refresh(wait=True)
    assert set(listed(web)) == {"/map/", "/second"}
    assert caplog.text.count("source() failed") == 1


def test_a_source_that_has_never_answered_gives_no_short_sitemap(shop, site, until):
    entries = []
    web = shop(lambda: [entries[0]], site=site({"a.md": "# A"}).root, refresh_every=0.1)
    statuses = [web.get(path).status_code for path in ("/sitemap.xml", "/map", "/robots.txt", "/a/")]
    assert statuses == [503, 503, 200, 200]
    entries.append(Entry("/late"))
    assert until(lambda: "/late" in web.get("/map").text)


def test_a_refresh_reaches_the_applications_other_processes(shop, until):
    entries = [Entry("/first")]
    serving, asking = shop(entries), shop(entries)
    assert "/first" in listed(serving)
    entries.append(Entry("/second"))
    asking.maps.refresh()
    assert until(lambda: "/second" in listed(serving))


def test_markdown_is_followed_within_an_application(shop, site, until):
    folder = site({"a.md": "# A"})
    web = shop([Entry("/tea")], site=folder.root)
    assert "/tea" in listed(web)
    folder.write({"b.md": "# B"})
    assert until(lambda: {"/tea", "/b/"} <= set(listed(web)))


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


@pytest.mark.parametrize("paths", [[], ["/ru/chay"]])
def test_the_map_answers_before_its_language_has_a_page(shop, paths):
    web = shop([Entry(path) for path in paths], settings={"languages": ["en", "ru"]})
    assert (web.get("/map").status_code, mapped(web)) == (200, {})
    assert web.get("/sitemap.xml").status_code == (200 if paths else 404)
    assert ("Sitemap:" in web.get("/robots.txt").text) == bool(paths)


@pytest.mark.parametrize(
    ("field", "value"),
    [("video", "film.mp4"), ("images", [7]), ("lastmod", 1700000000), ("order", "x"), ("changefreq", 3)],
)
def test_a_bad_value_costs_only_its_entry_and_is_named(shop, caplog, field, value):
    assert set(listed(shop([Entry("/good"), Entry("/bad", **{field: value})]))) == {"/map/", "/good"}
    assert field in caplog.messages[0].partition("/bad is left out: its")[2]


def test_images_may_come_from_any_iterable_and_lie_beside_their_page(shop):
    found = listed(shop([Entry("/shop/tea", images=iter(["leaf.png", None, "/cup?id=3"]))]))["/shop/tea"]
    assert [loc.text for loc in found.iterfind("{*}image/{*}loc")] == [f"{BASE}/shop/leaf.png", f"{BASE}/cup?id=3"]


def test_a_source_that_forgets_to_yield_is_told_so(shop, caplog):
    assert shop(lambda: None).get("/sitemap.xml").status_code == 503
    assert "must yield its entries" in caplog.text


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


def test_a_source_that_is_added_late_is_waited_for(shop):
    web = shop([Entry("/early")])
    assert "/early" in listed(web)
    web.maps.source(lambda: time.sleep(0.2) or [Entry("/late")])
    assert set(listed(web)) == {"/map/", "/early", "/late"}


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


def test_the_example_passes_an_audit(launch, tmp_path):
    shutil.copytree(PROJECT / "examples/shop", tmp_path / "shop", ignore=shutil.ignore_patterns("instance", ".twinmap"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = os.environ | {"BASE_URL": f"http://127.0.0.1:{port}"}
    server = launch([sys.executable, "-m", "flask", "run", "--port", port], cwd=tmp_path / "shop", env=env)
    for path in ("/map", "/sitemap-articles.xml"):
        assert all(address in server.get(path).text for address in ("/teas/sencha", "/guides/brewing/"))
    audit = run("audit", server.url)
    assert audit.exit_code == 0, audit.output


def test_an_entry_stands_under_the_parent_that_it_names(shop):
    entries = [
        Entry("/topics/tea/", "Tea"),
        Entry("/p/1", "Brewing", parent="/topics/tea"),
        Entry("/p/2", parent="/no"),
    ]
    entries += [Entry("/a", parent="/b"), Entry("/b", parent="/a")]
    links = mapped(shop(entries))
    assert set(links) == {entry.path for entry in entries}
    assert links["/p/1"].xpath("ancestor::li[2]/div//a/@href") == ["/topics/tea/"]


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


def test_an_entry_with_no_description_shows_its_date_or_nothing(shop):
    links = mapped(shop([Entry("/a", "A"), Entry("/b", "B", lastmod="2025-03-04")]))
    assert [links[path].getparent().text_content() for path in ("/a", "/b")] == ["A", "B March 4, 2025"]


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
