import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from sites import TWINMAP, page

FILES = {"_index.md": "# Home", "a.md": "# A", "b/я.md": "# Ya", "draft.md": page("Unseen words.", draft="true")}


def refusal(folder, *options):
    done = subprocess.run(
        [*TWINMAP, "serve", folder.root, *map(str, options)], capture_output=True, text=True, timeout=60
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stderr


def test_a_real_crawler_finds_exactly_the_indexable_pages(site, serve):
    from usp.tree import sitemap_tree_for_homepage

    server = serve(site(FILES | {"n.md": page(noindex="true")}, "[sitemap]\ngzip = true", base_url=""))
    assert f"{server.url}/map\n" in server.said
    found = [found.url for found in sitemap_tree_for_homepage(server.url, use_known_paths=False).all_pages()]
    assert sorted(found) == [server.url + path for path in ("/", "/a/", "/b/", "/b/%D1%8F/", "/map/")]


def test_without_base_url_a_proxied_request_is_told_the_setting(site, serve):
    server = serve(site(FILES, base_url=""))
    for headers in ({"X_Forwarded_For": "10.0.0.1"}, {"Host": "example.org"}, {"Forwarded": "proto=https"}):
        reply = server.get("/robots.txt", **headers)
        assert (reply.status, "base_url" in reply.text, "127.0.0.1" in reply.text) == (421, True, False)
    with socket.create_connection(("127.0.0.1", server.port)) as plain_nginx:
        plain_nginx.sendall(b"GET /map HTTP/1.0\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")
        assert b" 421 " in plain_nginx.recv(100)
    assert server.get("/map", Host=f"localhost:{server.port}").status == 200


def test_a_port_in_use_is_a_clear_error(site, serve):
    folder = site(FILES)
    port = serve(folder).port
    status, said = refusal(folder, "--port", port)
    assert (status, f"port {port} is already in use" in said) == (1, True)


def test_a_server_can_start_again_on_the_port_that_it_just_left(site, serve):
    folder = site(FILES)
    first = serve(folder)
    assert first.get("/a/", Connection="close").status == 200
    first.process.terminate()
    first.process.wait(20)
    assert serve(folder, "--port", first.port).get("/a/").status == 200


def test_a_site_that_cannot_be_served_is_a_clear_error(site):
    status, said = refusal(site({}), "--port", 0)
    assert (status, "has no pages" in said) == (1, True)
    status, said = refusal(site(FILES, "titel = 1"), "--port", 0)
    assert (status, "twinmap.toml:2" in said) == (1, True)


def test_beyond_loopback_there_is_no_preview_and_no_stand_in_address(site):
    folder = site(FILES, base_url="")
    assert refusal(folder, "--host", "0.0.0.0", "--preview")[0] == 2
    status, said = refusal(folder, "--host", "0.0.0.0", "--port", 0)
    assert (status, "base_url is not set" in said) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_server_leaves_no_process_behind(site, serve, until, how):
    server = serve(site(FILES))
    children = psutil.Process(server.process.pid).children(recursive=True)
    (os.killpg if how == "SIGINT" else os.kill)(server.process.pid, getattr(signal, how))
    assert server.process.wait(20) == (-9 if how == "SIGKILL" else 0)

    def is_over(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert children
    assert until(lambda: all(map(is_over, children)))
    assert server.said.endswith("stops the server.\n")


def test_the_preview_shows_drafts_marked_and_problems_as_text(site, serve):
    folder = site(FILES)
    server = serve(folder, "--preview")
    draft = server.get("/draft/").text
    assert all(words in draft for words in ("Unseen words.", "Not published", "noindex"))
    assert "Not published" not in server.get("/a/").text
    assert "/draft/" not in server.get("/sitemap-articles.xml").text
    assert server.get("/draft/", Host="example.org").status == server.get("/draft/", Via="1.1 proxy").status == 421
    folder.write({"a.md": page(weight="<b>heavy")})
    assert server.shows("/a/", "content/a.md:2")
    assert "&lt;b&gt;heavy" in server.get("/a/").text


def test_the_preview_reloads_the_browser_on_a_save(site, serve):
    from playwright.sync_api import Error, expect, sync_playwright

    folder = site(FILES | {"_index.md": "# Home\n\n[A link](/draft/)"})
    server = serve(folder, "--preview")
    with sync_playwright() as playwright:
        try:
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        except Error:
            pytest.skip("Chromium is not installed")
        complaints = []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.goto(server.url)
        expect(tab.locator(".twinmap-unpublished")).to_have_text(["A link"])
        tab.goto(f"{server.url}/map")
        expect(tab.locator(".draft, .twinmap-unpublished")).to_have_count(1)
        folder.write({"a.md": "# Fresh title"})
        expect(tab.locator("main")).to_contain_text("Fresh title", timeout=30_000)
        assert complaints == []
        tab = tab.context.browser.new_page()  # the first may reload once more, for the page's new date
        tab.goto(f"{server.url}/a/", wait_until="commit")
        expect(tab.locator("main")).to_contain_text("Fresh title")
        site({"a.md": "# After the move"}, '[map]\npath = "/contents/"')
        expect(tab.locator("main")).to_contain_text("After the move", timeout=30_000)


def test_importing_the_package_loads_nothing_else():
    code = "import sys, twinmap; print([name for name in sys.modules if name.startswith(('flask', 'twinmap.'))])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
