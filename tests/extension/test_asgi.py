import asyncio
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event, get_ident

import pytest
from frameworks import BASE, listed
from sites import PROJECT, run
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.testclient import TestClient

from twinmap import Entry
from twinmap.asgi import Twinmap
from twinmap.live.snapshot import Snapshot


@pytest.fixture
def framework():
    return "fastapi"


@pytest.fixture
def starlette(tmp_path, monkeypatch):
    """A client with no lifespan for a Starlette application, whose async source gives /tea."""
    monkeypatch.chdir(tmp_path)
    made = []

    async def source():
        await asyncio.sleep(0.1)
        yield Entry("/tea")

    def make(base_url=BASE, **options):
        made.append(maps := Twinmap(app := Starlette(**options), base_url=base_url))
        maps.source(source)
        return TestClient(app)

    yield make
    for maps in made:
        maps.close()


def test_an_async_source_runs_on_the_applications_loop():
    from fastapi_shop import app, maps

    with TestClient(app) as web:
        assert web.get("/sitemap-articles.xml").text.count("/products/") == 300
        assert 'href="/map/"' in web.get("/").text
    maps.close()


def test_a_coroutine_may_return_its_entries(shop):
    async def source():
        return [Entry("/tea")]

    assert "/tea" in listed(shop(source))


def test_an_async_source_outlives_the_loop_of_the_request_that_started_it(starlette):
    web = starlette()
    assert (web.get("/other").status_code, "/tea" in web.get("/map").text) == (404, True)


def test_requests_that_wait_for_a_source_hold_up_no_other(shop):
    gate, running = Event(), Event()
    web = shop(lambda: (running.set(), gate.wait(30)) and [Entry("/tea")], {"/ping": "pong"})
    with ThreadPoolExecutor(50) as crawlers:  # more than the application has threads
        waiting = [crawlers.submit(web.get, "/sitemap.xml") for _ in range(50)]
        assert running.wait(30) and web.get("/ping").text == "pong"
        assert not any(each.done() for each in waiting)
        gate.set()
    assert {each.result().status_code for each in waiting} == {200}


def test_nothing_is_rendered_on_the_event_loop(shop, site, monkeypatch):
    threads, render = set(), Snapshot.render
    monkeypatch.setattr(Snapshot, "render", lambda *given: threads.add(get_ident()) or render(*given))
    web = shop([Entry("/tea")], site=site({"a.md": "# A"}).root)

    @web.app.post("/thread")
    async def thread():
        return get_ident()

    assert {web.get(path).status_code for path in ("/map", "/sitemap.xml", "/map/search.json", "/a/")} == {200}
    assert threads and int(web.post("/thread").text) not in threads


def test_a_refresh_that_would_stop_the_loop_is_refused_with_the_way_to_wait(shop):
    paths = ["/first"]

    async def source():
        yield Entry(paths[-1])

    web = shop(source)

    @web.app.post("/save")
    async def save():
        paths.append("/second")
        with pytest.raises(RuntimeError, match="to_thread"):
            web.maps.refresh(wait=True)
        await asyncio.to_thread(web.maps.refresh, wait=True)

    assert "/first" in listed(web)
    web.post("/save")
    assert set(listed(web)) == {"/map/", "/second"}


def test_the_applications_middleware_comes_first(starlette):
    web = starlette(middleware=[Middleware(TrustedHostMiddleware, ["good.test"])])
    assert [web.get("/map", headers={"Host": host}).status_code for host in ("good.test", "bad.test")] == [200, 400]


@pytest.mark.parametrize("has_rules", [False, True])
def test_static_files_at_the_root_keep_their_robots_txt_and_hide_no_map(starlette, tmp_path, caplog, has_rules):
    (tmp_path / ("robots.txt" if has_rules else "index.html")).write_text("Disallow: /theirs")
    web = starlette(routes=[Mount("/", StaticFiles(directory=tmp_path, html=True))])
    assert ("/theirs" in web.get("/robots.txt").text, "add this line" in caplog.text) == (has_rules, has_rules)
    assert "/tea" in web.get("/sitemap-articles.xml").text


def test_a_route_with_variables_is_not_asked_for_robots_txt(starlette):
    assert "Sitemap:" in starlette(routes=[Route("/{slug}", lambda request: 1 / 0)]).get("/robots.txt").text


def test_a_mounted_application_answers_below_its_folder(starlette):
    inner = starlette(f"{BASE}/shop", routes=[Route("/own", PlainTextResponse("own"))]).app
    web = TestClient(Starlette(routes=[Mount("/shop", inner)]))
    assert f"<loc>{BASE}/shop/tea</loc>" in web.get("/shop/sitemap-articles.xml").text
    assert web.get("/shop/own").text == "own"


def test_the_application_passes_an_audit_under_uvicorn(launch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", "--port", port, "fastapi_shop:app"]
    server = launch(command, cwd=PROJECT / "tests", env=os.environ | {"BASE_URL": f"http://127.0.0.1:{port}"})
    audit = run("audit", server.url)
    assert (audit.exit_code, "/products/7<" in server.get("/sitemap-articles.xml").text) == (0, True), audit.output
