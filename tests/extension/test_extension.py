"""What holds in every framework: `shop` is a Flask, a Django and a FastAPI application in turn."""

import gzip
import os
import time
from datetime import UTC, date, datetime
from threading import Event

import pytest
from frameworks import BASE, listed, mapped
from sites import page

from twinmap import Entry, Failure, Video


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


def test_a_source_that_is_added_late_is_waited_for(shop):
    web = shop([Entry("/early")])
    assert "/early" in listed(web)
    web.maps.source(lambda: time.sleep(0.2) or [Entry("/late")])
    assert set(listed(web)) == {"/map/", "/early", "/late"}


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


def test_an_entry_with_no_description_shows_its_date_or_its_path(shop):
    links = mapped(shop([Entry("/a", "A"), Entry("/b", "B", lastmod="2025-03-04")]))
    assert [links[path].getparent().text_content() for path in ("/a", "/b")] == ["A /a", "B March 4, 2025"]


def test_the_application_keeps_its_exact_routes_and_its_others_give_way_to_the_maps(shop, site, caplog):
    routes = {"/robots.txt": "theirs", "/about/": "theirs", "/<name>": "theirs", "/<name>/": "", "/a/<name>/": "theirs"}
    web = shop([Entry("/tea")], routes, site=site({"about.md": "# Ours", "free.md": "# Ours"}).root)
    assert {web.get(path).text for path in ("/robots.txt", "/about/", "/tea", "/sitemap-tips", "/a/b/")} == {"theirs"}
    assert set(listed(web)) >= {"/tea", "/free/"}
    assert all("Ours" in web.get(path).text for path in ("/free/", "/map", "/map/"))
    assert [web.get(path).status_code for path in ("/nothing/", "/map/no/such", "/x/y/z")] == [404] * 3
    assert caplog.text.count(f"Sitemap: {BASE}/sitemap.xml") == 1


def test_robots_txt_is_not_lost_to_a_route_with_variables(shop):
    assert "Sitemap:" in shop([Entry("/tea")], {"/<name>": "theirs"}).get("/robots.txt").text


def test_validators_compression_ranges_and_head_reach_the_client(shop):
    web = shop([Entry("/tea")])
    plain = web.get("/sitemap.xml")
    assert (plain.headers["Content-Type"], plain.headers["Content-Length"]) == ("application/xml", str(len(plain.data)))
    assert gzip.decompress(web.get("/sitemap.xml", headers={"Accept-Encoding": "gzip"}).data) == plain.data
    again = web.get("/sitemap.xml", headers={"If-None-Match": plain.headers["ETag"]})
    part, head = web.get("/sitemap.xml", headers={"Range": "bytes=2-4"}), web.head("/sitemap.xml")
    assert [(each.status_code, each.data) for each in (again, part, head)] == [(304, b""), (206, b"xml"), (200, b"")]
    assert head.headers["Content-Length"] == str(len(plain.data))
    assert web.post("/sitemap.xml").status_code in (404, 405)


def test_markdown_is_served_with_its_files_and_redirects_in_any_script(shop, site):
    film = os.urandom(2_000_000)
    web = shop(site=site({"чай.md": "# Чай\n[Film](film.mp4)", "film.mp4": film}).root)
    assert "Чай" in web.get("/%D1%87%D0%B0%D0%B9/").text
    assert web.get("/%D1%87%D0%B0%D0%B9?a=1").headers["Location"] == "/%D1%87%D0%B0%D0%B9/?a=1"
    reply = web.get("/film.mp4")
    assert reply.data == film
    getattr(reply, "close", str)()


def test_the_map_stands_in_the_applications_template_and_its_text_stays_text(shop, tmp_path):
    (tmp_path / "templates").mkdir()
    own = "<title>{{ map.title }}</title>{{ map.head }}<p>{{ request.method }}<main>{{ map.html }}</main>"
    (tmp_path / "templates/map.html").write_text(own)
    web = shop([Entry("/tea", "<b>Tea")], template="map.html")
    shown = web.get("/map/")
    assert shown.text.startswith(f'<title>Site map</title><link rel="canonical" href="{BASE}/map/"><p>GET')
    assert mapped(web)["/tea"].text_content() == "<b>Tea"
    assert web.get("/map/", headers={"If-None-Match": shown.headers["ETag"]}).status_code == 304


def test_the_feed_waits_for_the_entries_as_the_sitemaps_do(shop, until):
    entries = []
    web = shop(lambda: [entries[0]], settings={"feed": True}, refresh_every=0.1)
    assert web.get("/feed.xml").status_code == 503
    entries.append(Entry("/news", date="2020-01-02"))
    assert until(lambda: f"<id>{BASE}/news</id>" in web.get("/feed.xml").text)


def test_wrong_settings_fail_at_the_start(shop):
    with pytest.raises(Failure, match="base_url is not set"):
        shop(base_url=None)
    with pytest.raises(Failure, match="titel"):
        shop(settings={"titel": "Shop"})
