import sys
from threading import Event

import pytest
from flask import Blueprint, abort, request

from twinmap import Entry

BASE = "https://example.org"


@pytest.fixture
def framework():
    return "flask"


def test_the_application_keeps_its_routes_hooks_and_error_pages(shop, site, caplog):
    web = shop(site=site({"about.md": "# Ours", "taken.md": "# Ours", "free.md": "# Ours", "a/b.md": "# Ours"}).root)
    app = web.app
    app.add_url_rule("/robots.txt", "robots", lambda: "theirs")
    app.add_url_rule("/about/", "about", lambda: "theirs")
    app.add_url_rule("/<name>/", "named", lambda name: "theirs" if name in ("taken", "map") else abort(404))
    app.register_error_handler(404, lambda fault: ("their 404", 404))
    app.before_request(lambda: abort(401) if "stranger" in request.args else None)
    assert {web.get(path).text for path in ("/robots.txt", "/about/", "/taken/")} == {"theirs"}
    assert "Content-Security-Policy" not in web.get("/about/").headers
    assert {web.get(path).text for path in ("/no/such/page", "/nothing/", "/map/no/such", "/sitemap-x.xml/")} == {
        "their 404"
    }
    for path in ("/free/", "/a/b/", "/map", "/map/"):
        assert (web.get(path).status_code, "Ours" in web.get(path).text) == (200, True)
        assert web.get(f"{path}?stranger").status_code == 401
    assert web.get("/sitemap.xml").content_type == "application/xml"
    assert f"Sitemap: {BASE}/sitemap.xml" in caplog.text


def test_a_slow_first_source_holds_up_only_what_lists_its_entries(shop, monkeypatch):
    monkeypatch.setattr("twinmap.extension.host.PATIENCE", 60)
    gate, finished = Event(), Event()
    web = shop(lambda: (gate.wait(30), finished.set()) and [Entry("/tea")])
    web.app.add_url_rule("/<name>", "named", lambda name: "theirs")
    assert f"Sitemap: {BASE}/sitemap.xml" in web.get("/robots.txt").text
    assert (web.get("/sitemap-tips").text, finished.is_set()) == ("theirs", False)
    gate.set()
    assert "/tea" in web.get("/sitemap-articles.xml").text


def test_a_source_that_exits_is_tried_again(shop, until, caplog):
    entries = []
    web = shop(lambda: entries or sys.exit("no database"), refresh_every=0.1)
    assert (web.get("/map").status_code, "no database" in caplog.text) == (503, True)
    entries.append(Entry("/tea"))
    assert until(lambda: "/tea" in web.get("/map").text)


def test_static_files_at_the_root_stay_the_applications(shop, tmp_path, caplog):
    for name in ("static/robots.txt", "old/sitemap.xml"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("theirs")
    own, other = shop(flask={"static_url_path": ""}), shop()
    other.app.register_blueprint(Blueprint("old", "old", static_folder=tmp_path / "old", static_url_path=""))
    for web, path in ((own, "/robots.txt"), (other, "/sitemap.xml")):
        with web.get(path) as reply:
            assert (reply.text, web.get("/map").status_code) == ("theirs", 200)
    assert f"Sitemap: {BASE}/sitemap.xml" in caplog.text


def test_a_route_that_cannot_answer_hides_no_markdown_page(shop, site):
    web = shop(site=site({"contact.md": "# Write\n[Card](card.txt)", "card.txt": "Card", "a/b.md": "# B"}).root)
    web.app.add_url_rule("/contact/", "send", lambda: "sent", methods=["POST"])
    web.app.add_url_rule("/<name>/", "named", lambda name: abort(404))
    web.app.add_url_rule("/a/<name>/", "remove", lambda name: "gone", methods=["DELETE"])
    assert [web.get(path).status_code for path in ("/contact/", "/card.txt", "/a/b/", "/a/c/")] == [200, 200, 200, 405]
    assert web.post("/contact/").text == "sent"


@pytest.mark.parametrize("refuse", [lambda: abort(404), lambda: ("Nothing here", 404)])
def test_a_hook_that_hides_a_page_behind_a_404_is_obeyed(shop, site, refuse):
    web = shop(site=site({"inner.md": "# Secret"}).root)
    web.app.add_url_rule("/<name>/", "named", lambda name: abort(404))
    web.app.before_request(lambda: None if "staff" in request.args else refuse())
    assert [web.get(path).status_code for path in ("/inner/", "/inner/?staff")] == [404, 200]


def test_a_host_that_the_application_does_not_trust_gets_no_map(shop):
    web = shop([Entry("/tea")])
    web.app.config["TRUSTED_HOSTS"] = ["localhost"]
    assert [web.get("/map", headers={"Host": host}).status_code for host in ("localhost", "other.test")] == [200, 400]


def test_a_hook_can_rewrite_a_page_for_a_browser_that_takes_gzip(shop):
    web = shop([Entry("/tea", "Tea")])

    @web.app.after_request
    def shout(response):
        if response.mimetype == "text/html":
            response.set_data(response.get_data(as_text=True).replace("Tea", "TEA"))
        return response

    assert "TEA" in web.get("/map", headers={"Accept-Encoding": "gzip"}).text
    assert web.get("/sitemap.xml", headers={"Accept-Encoding": "gzip"}).content_encoding == "gzip"
