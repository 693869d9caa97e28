import os
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Event

import psutil
import pytest
from lxml import etree
from sites import page, snapshot

from twinmap import create_app
from twinmap.live.watch import Watcher
from twinmap.web.application import application, open_site

FILES = {"_index.md": "# Home", "a.md": "# First", "b/_index.md": "# B", "b/c.md": "# C"}
ARTICLES = "/sitemap-articles.xml"


def test_both_maps_follow_every_kind_of_change(site, serve):
    folder = site(FILES)
    server, content = serve(folder), folder.root / "content"
    folder.write({"a.md": page(title="Second", lastmod="2021-02-03")})
    assert server.shows("/a/", "Second")
    assert "Second" in server.get("/map").text
    assert "2021-02-03" in server.get(ARTICLES).text
    folder.write({"a.md.tmp": "# Third"})
    os.replace(content / "a.md.tmp", content / "a.md")
    assert server.shows("/a/", "Third")
    folder.write({"new/deep/d.md": "# D"})
    assert server.shows(ARTICLES, "/new/deep/d/")
    (content / "b").rename(content / "moved")
    assert server.shows("/map", "/moved/c/")
    assert server.get("/b/c/").status == 404
    folder.write({"moved/c.md": "# Edited after the move"})
    assert server.shows("/moved/c/", "Edited after the move")
    (content / "a.md").unlink()
    assert server.answers("/a/", 404)
    assert "/a/" not in server.get(ARTICLES).text
    folder.write({"new/_index.html": page(draft=True)})
    assert server.answers("/new/deep/d/", 404)
    folder.write({"new/_index.html": page(draft=False)})
    assert server.answers("/new/deep/d/", 200)


def test_settings_rules_templates_and_files_are_followed(site, serve):
    folder = site(FILES | {"../looks/404.html": "One", "d.md": "[x](x.txt)", "x.txt": "1"}, 'templates = "looks"')
    server = serve(folder)
    folder.write({"../robots.txt": "User-agent: *\nDisallow: /b/"})
    assert server.shows("/robots.txt", "Disallow: /b/")
    assert "/b/c/" not in server.get(ARTICLES).text
    assert (server.get("/nothing").text, server.get("/x.txt").text) == ("One", "1")
    folder.write({"../looks/404.html": "Two", "x.txt": "2"})
    assert server.get("/x.txt").text == "2"
    assert server.shows("/nothing", "Two")
    site({}, 'exclude = ["a.md"]', base_url="https://example.com")
    assert server.shows(ARTICLES, "https://example.com/d/")
    assert server.get("/a/").status == 404


def test_a_page_that_becomes_a_link_out_of_the_site_is_dropped(site, serve, tmp_path):
    folder = site(FILES | {"../../outside.md": "# SECRET"})
    server = serve(folder)
    (folder.root / "content/.link").symlink_to(tmp_path / "outside.md")
    os.replace(folder.root / "content/.link", folder.root / "content/a.md")
    assert server.answers("/a/", 404)
    assert "SECRET" not in server.get("/map").text


def test_a_scheduled_page_appears_when_its_time_comes(site, clock, until, monkeypatch):
    monkeypatch.setattr("twinmap.live.follow.SWEEP", 10**6)  # only the page's own date can prompt the refresh
    folder = site(FILES | {"soon.md": page(date=datetime.fromtimestamp(clock() + 3600, UTC).isoformat())})
    app = application(open_site(str(folder.root), None, clock=clock), str(folder.root))
    web, follower = app.test_client(), app.extensions["twinmap"]
    assert web.get("/soon/").status_code == 404
    assert until(lambda: follower.sweep_cost)
    clock.ahead = 3601
    assert until(lambda: web.get("/soon/").status_code == 200)
    follower.stop()


def test_a_commit_in_a_folder_above_moves_lastmod(site, serve, tmp_path):
    folder = site(FILES)
    folder.git("init", "-q", str(tmp_path))
    folder.commit("2020-01-01")
    server = serve(folder)
    folder.write({"a.md": "# Second"})
    assert server.shows("/a/", "Second")
    folder.commit("2021-05-06")
    assert server.shows(ARTICLES, "2021-05-06")


def test_a_checkout_of_many_files_never_shows_its_draft_section(site, serve):
    folder = site(FILES)
    first = folder.commit("2020-01-01")
    folder.write({f"{top}/{n}.md": f"# Page {n}" for top in ("open", "plans") for n in range(1000)})
    folder.write({"plans/index.md": page(draft="true")})
    second = folder.commit("2020-02-02")
    folder.git("checkout", "-q", first)
    server, done = serve(folder), Event()

    def visit():
        seen = set()
        while not done.is_set():
            seen |= {server.get(f"/plans/{n}/").status for n in (0, 999)}
        return seen

    with ThreadPoolExecutor() as pool:
        visitor = pool.submit(visit)
        try:
            for commit, status in ((second, 200), (first, 404)):
                folder.git("checkout", "-q", commit)
                assert server.answers("/open/999/", status)
        finally:
            done.set()
    assert visitor.result() == {404}


def test_a_content_folder_that_vanishes_and_returns_is_followed_again(site, serve):
    folder = site(FILES | {"../README.md": "# Private notes"})
    server = serve(folder)
    shutil.rmtree(folder.root / "content")
    assert server.says("the content folder is not there")
    assert [server.get(path).status for path in ("/a/", "/b/c/", "/map", "/robots.txt")] == [200] * 4
    assert "Private" not in server.get("/").text
    folder.write(FILES | {"a.md": "# Back"})
    assert server.shows("/a/", "Back")
    folder.write({"b/c.md": "# Still followed"})
    assert server.shows("/b/c/", "Still followed")


def test_a_folder_that_is_replaced_under_the_same_inode_is_watched_again(site, until, monkeypatch):
    monkeypatch.setattr("twinmap.live.follow.SWEEP", 999)
    folder = site(FILES)
    content = str(folder.root.resolve() / "content")
    monkeypatch.setattr("twinmap.live.follow.folders_to_watch", lambda settings: {content: ("content", 1)})
    app = create_app(folder.root)
    web, follower = app.test_client(), app.extensions["twinmap"]
    assert web.get("/a/").status_code == 200
    assert until(lambda: follower.sweep_cost)
    shutil.rmtree(content)
    for title in ("Second", "Third", "Fourth"):
        folder.write(FILES | {"a.md": f"# {title}"})
        assert until(lambda: title in web.get("/a/").text)  # noqa: B023
    assert until(lambda: not follower.is_polling)
    follower.stop()


def test_a_watch_that_the_system_refuses_is_known_to_have_failed(tmp_path, until):
    """The library has one switch for all refusals, and the limit on watches cannot be reached from a test."""
    watcher = Watcher({str(tmp_path / "nothing"): ("content", 1)}, lambda changed, written: None)
    assert until(lambda: watcher.fault)
    watcher.stop()


def test_no_thread_starts_before_the_first_request_which_sees_the_files_as_they_are(site):
    folder, before = site(FILES), set(threading.enumerate())
    app = create_app(folder.root)
    assert set(threading.enumerate()) <= before
    site({"b/c.md": page(draft="true")}, 'exclude = ["a.md"]')
    assert [app.test_client().get(path).status_code for path in ("/a/", "/b/c/", "/b/")] == [404, 404, 200]
    app.extensions["twinmap"].stop()


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_forked_child_that_serves_nothing_starts_no_thread(site):
    code = (
        "import os, sys, threading, twinmap\n"
        "app = twinmap.create_app(sys.argv[1])\n"
        "app.test_client().get('/')\n"
        "if not os.fork(): os._exit(threading.active_count())\n"
        "print(os.waitstatus_to_exitcode(os.wait()[1]))"
    )
    assert subprocess.run([sys.executable, "-c", code, site(FILES).root], capture_output=True).stdout == b"1\n"


@pytest.mark.parametrize("events", ["refused", "lost"])
def test_changes_show_even_without_events_from_the_system(site, until, monkeypatch, events):
    def watch(*folders, stop_event, **options):
        if events == "refused":
            raise OSError("OS file watch limit reached")
        stop_event.wait()
        yield from ()

    monkeypatch.setattr("watchfiles.watch", watch)
    monkeypatch.setattr("twinmap.live.follow.SWEEP", 0.2 if events == "lost" else 999)
    folder = site(FILES)
    app = create_app(folder.root)
    assert "First" in app.test_client().get("/a/").text
    for title in ("Second", "Third"):
        folder.write({"a.md": f"# {title}"})
        assert until(lambda: title in app.test_client().get("/a/").text)  # noqa: B023
    app.extensions["twinmap"].stop()


def test_the_servers_own_state_does_not_wake_it(site, until, monkeypatch):
    monkeypatch.setattr("twinmap.live.follow.SWEEP", 999)
    folder = site(FILES, 'content = "."')
    app = create_app(folder.root)
    follower, refreshes = app.extensions["twinmap"], []
    follower.start()
    assert until(lambda: follower.sweep_cost)
    monkeypatch.setattr(follower.live, "refresh", refreshes.append)
    folder.write({"../.twinmap/anything.md": "x"})
    folder.write({"marker.md": "x"})  # events come in order, so once this one is seen, the other has been
    assert until(lambda: refreshes)
    follower.stop()
    assert {path for changed_paths in refreshes for path in changed_paths.paths} == {"content/marker.md"}


def test_rapid_and_broken_saves_under_load_end_as_a_fresh_build_would(site, serve, until):
    names = [f"s{number % 3}/p{number}.md" for number in range(30)]
    folder = site({name: page("Text.", title=name) for name in names} | {"hid.md": page("SECRET", draft="true")})
    server, done, rng = serve(folder), Event(), random.Random(3)
    worker = max(psutil.Process(server.process.pid).children(), key=lambda child: child.memory_info().rss)

    def visit():
        count = 0
        while not done.is_set():
            count += 1
            for path in ("/map", "/robots.txt", "/sitemap.xml", ARTICLES, f"/{names[count % 30][:-3]}/"):
                reply = server.get(path, Accept_Encoding="gzip")
                assert reply.status == 200, path
                if path.endswith(".xml"):
                    assert len(etree.fromstring(reply.text.encode())) == (30 if path == ARTICLES else 2)
            assert server.get("/hid/").status == 404
        return count

    with ThreadPoolExecutor() as pool:
        visitors, memory = [pool.submit(visit) for _ in range(2)], []
        try:
            for number in range(200):
                good = page(f"Edit {number}.", title=f"T{number}")
                text = rng.choice([good, good, good[:9], "", page(title="a: b: c"), page(weight="x")])
                folder.write({rng.choice(names): text, "hid.md": page(f"SECRET {number}", draft="true")})
                memory.append(worker.memory_info().rss)
                time.sleep(rng.random() / 30)
            folder.write({name: page("Last.", title=name) for name in names})
        finally:
            done.set()
    assert all(visitor.result() for visitor in visitors)
    assert memory[-1] - memory[100] < 15e6
    assert until(lambda: server.get("/map").text.count("Last.") == 30)
    built = {name: data for name, data in snapshot(folder.build().out).items() if not name.startswith(".")}
    assert until(lambda: built == {name: server.get("/" + name.removesuffix("index.html")).data for name in built})
    assert "Traceback" not in server.said


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn needs fork")
@pytest.mark.parametrize("options", [[], ["--preload"]])
def test_every_gunicorn_worker_follows_the_files(site, launch, until, options):
    folder = site(FILES)
    (folder.root / "wsgi.py").write_text(
        "import os, twinmap\napp = twinmap.create_app('.')\n"
        "app.after_request(lambda response: response.headers.set('Worker', os.getpid()) or response)\n"
    )
    command = [sys.executable, "-m", "gunicorn", "-w", 2, "-b", "127.0.0.1:0", *options, "wsgi:app"]
    server = launch(command, cwd=folder.root, env=os.environ | {"HOME": str(folder.root.parent)})

    def all_show(words):
        workers = set()
        with ThreadPoolExecutor(4) as pool:

            def both():
                workers.update(r.headers["Worker"] for r in pool.map(server.get, ["/a/"] * 8) if words in r.text)
                return len(workers) == 2

            return until(both)

    assert all_show("First")
    folder.write({"a.md": "# Second"})
    assert all_show("Second")
    folder.write({"a.md": page(title="a: b: c")})
    assert server.says("content/a.md:2")
    assert all_show("Second")
    assert "Traceback" not in server.said
