"""Measures requests a second against a bare Flask route, Django's sitemap view and other WSGI servers."""

import http.client
import os
import re
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date
from pathlib import Path

import psutil
from measure import TWINMAP, row
from sites import make_site

URLS = 10_000
THREADS = 3  # for the other servers, and the bare route; more threads only slow them
GRANIAN = f"granian --interface wsgi --http 1 --blocking-threads {THREADS} --factory --port {{port}} serving:"
OTHERS = {
    "Granian": f"{GRANIAN}ours",
    "waitress": f"waitress --threads {THREADS} --listen 127.0.0.1:{{port}} --call serving:ours",
    "gunicorn": f"gunicorn --threads {THREADS} --bind 127.0.0.1:{{port}} serving:ours()",
}


def ours():
    from twinmap import create_app

    return create_app(os.environ["SITE"])


def bare():
    """The same bytes from memory, with no validators, no compression and no security headers."""
    from flask import Flask, Response

    app, bodies = Flask("bare"), {file.name: file.read_bytes() for file in Path(os.environ["SITE"], "bytes").iterdir()}
    app.add_url_rule("/<name>", view_func=lambda name: Response(bodies[name]))
    return app


urlpatterns = []


def django():
    """The sitemap view over a list in memory, so that no database slows it."""
    from django.conf import settings
    from django.contrib.sitemaps import Sitemap, views
    from django.core.wsgi import get_wsgi_application
    from django.urls import path

    class Pages(Sitemap):
        def items(self):
            return range(URLS)

        def location(self, number):
            return f"/posts/post-{number}/"

        def lastmod(self, number):
            return date(2020, 1, 1 + number % 28)

    templates = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
    apps = ["django.contrib.sitemaps"]
    settings.configure(
        MIDDLEWARE=["django.middleware.common.CommonMiddleware"],
        ROOT_URLCONF=__name__,
        ALLOWED_HOSTS=["127.0.0.1"],
        INSTALLED_APPS=apps,
        TEMPLATES=templates,
    )
    urlpatterns.append(path("sitemap.xml", views.sitemap, {"sitemaps": {"pages": Pages}}))
    return get_wsgi_application()


@contextmanager
def running(site: Path, server: str = "") -> Iterator[tuple[int, psutil.Process]]:
    """`twinmap serve`, or the Python module that `server` names, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *server.format(port=port).split()]
    env = os.environ | {"SITE": str(site), "PYTHONPATH": str(Path(__file__).resolve().parent)}
    command = command if server else [TWINMAP, "serve", site, "--port", str(port)]
    with psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    get(port, "/robots.txt")
                    break
                time.sleep(0.02)
            yield port, process
        finally:
            process.terminate()


def get(port: int, path: str, **headers: str) -> bytes:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={key.replace("_", "-"): value for key, value in headers.items()})
        return connection.getresponse().read()


def rate(port: int, path: str, header: str = "", seconds: float = 0.5) -> float:
    """Over four kept-alive connections. The client only counts bytes, to leave the cores to the server."""
    request = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{header}\r\n".encode()
    buffer, done, left = bytearray(1 << 21), 0, {}
    with selectors.DefaultSelector() as selector, ExitStack() as stack:
        start = time.perf_counter()
        for _ in range(4):
            peer = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            selector.register(peer, selectors.EVENT_READ)
            peer.sendall(request)
            left[peer] = 0
        while left:
            for key, _ in selector.select():
                peer, size = key.fileobj, key.fileobj.recv_into(buffer)
                if not left[peer]:
                    assert size and buffer[9:12] == b"200", buffer[:100]
                    end = buffer.index(b"\r\n\r\n") + 4
                    left[peer] = end + int(re.search(rb"(?i)content-length: (\d+)", buffer[:end])[1])
                left[peer] -= size
                if not left[peer]:
                    done += 1
                    if time.perf_counter() < start + seconds:
                        peer.sendall(request)
                    else:
                        del left[peer]
        return done / (time.perf_counter() - start)


def medians(*targets: tuple) -> list[float]:
    """Taken in turns, so that a busy spell on the machine hits all alike."""
    rounds = [[rate(*target) for target in targets] for _ in range(3)]
    return [statistics.median(rates) for rates in zip(*rounds, strict=True)]


def main(site: Path) -> None:
    urls = make_site(site, URLS + 2, "flat", text="plain")
    gzip = "Accept-Encoding: gzip\r\n"
    cases = {
        "sitemap": ("/sitemap-articles.xml", ""),
        "sitemap, gzip": ("/sitemap-articles.xml", gzip),
        "map page": ("/map/", ""),
        "page": (urls[-1], ""),
    }
    with running(site) as (port, process):
        (site / "bytes").mkdir()
        for number, (path, header) in enumerate(cases.values()):
            (site / "bytes" / str(number)).write_bytes(get(port, path, Accept_Encoding="gzip" * bool(header)))
        settle(process)
        row("Requests a second", "kB", "twinmap serve", "Bare Flask", "Share")
        row(*["---"] * 5)
        found = {}
        with running(site, f"{GRANIAN}bare") as (bare_port, _):
            for number, (name, (path, header)) in enumerate(cases.items()):
                found[name], theirs = medians((port, path, header), (bare_port, f"/{number}"))
                size = (site / "bytes" / str(number)).stat().st_size // 1000
                row(name, size, round(found[name]), round(theirs), f"{found[name] / theirs:.0%}")
    with running(site, f"{GRANIAN}django") as (port, _):
        theirs = rate(port, "/sitemap.xml", seconds=2)
    times = [f"{found[name] / theirs:,.0f}x" for name in ("sitemap", "sitemap, gzip")]
    print(f"\nDjango's sitemap view: {theirs:.1f} a second. Twinmap's is {times[0]} that, and {times[1]} with gzip.\n")
    row("create_app on", *cases)
    row(*["---"] * 5)
    for name, server in OTHERS.items():
        with running(site, server) as (port, process):
            settle(process)
            row(name, *map(round, medians(*((port, *case) for case in cases.values()))))


def settle(process: psutil.Process) -> None:
    """Wait until the server has stored its sources, which it does in the background."""
    family, before = [process, *process.children(recursive=True)], -1.0
    while (spent := sum(sum(member.cpu_times()[:2]) for member in family)) > before + 0.05:
        before = spent
        time.sleep(0.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
