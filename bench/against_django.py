"""Crawls all sitemaps of the tests' Django project, ours and Django's own: python bench/against_django.py [ROWS]"""

import gzip
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from measure import PROJECT, row

OPENER = build_opener(ProxyHandler({}))


def crawl(origin: str, index: str) -> tuple[float, int]:
    """The seconds that it takes to fetch an index and all that it lists, and the number of posts there."""

    def get(path: str) -> bytes:
        with OPENER.open(Request(origin + path, headers={"Accept-Encoding": "gzip"})) as reply:
            return gzip.decompress(reply.read()) if reply.headers["Content-Encoding"] else reply.read()

    start = time.perf_counter()
    files = [urlsplit(loc) for loc in re.findall("<loc>(.*?)</loc>", get(index).decode())]
    bodies = [get(file.path + (file.query and f"?{file.query}")) for file in files]
    return time.perf_counter() - start, sum(body.count(b"/blog/") for body in bodies)


def main(count: int, folder: str) -> None:
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "django_blog.settings", "BLOG_FOLDER": folder}
    place = {"cwd": PROJECT / "tests", "env": env}
    subprocess.run([sys.executable, "-m", "django", "migrate", "--run-syncdb", "-v0"], check=True, **place)
    with closing(sqlite3.connect(f"{folder}/blog.db")) as database, database:
        days = (f"{2015 + number % 10}-{1 + number % 12:02}-{1 + number % 28:02}" for number in range(count))
        posts = ((f"post-{n}", f"Post {n}", f"{day} 09:{n // 60 % 60:02}:{n % 60:02}") for n, day in enumerate(days))
        columns = "slug, title, updated, summary, is_draft"
        database.executemany(f"INSERT INTO django_blog_post ({columns}) VALUES (?, ?, ?, '', FALSE)", posts)
    row("Sitemaps", "First crawl, s", "The next, s")
    row(*["---"] * 3)
    for name, index in (("Django's view", "/django/sitemap.xml"), ("Twinmap", "/sitemap.xml")):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            command = [sys.executable, "-m", "gunicorn", "--log-level=error", "--timeout=300"]
            command += [f"--bind=fd://{listener.fileno()}", "django.core.wsgi:get_wsgi_application()"]
            with subprocess.Popen(command, pass_fds=[listener.fileno()], **place) as server:
                try:
                    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
                    OPENER.open(origin).close()  # starts Django, and no source
                    (first, listed), (second, again) = crawl(origin, index), crawl(origin, index)
                finally:
                    server.terminate()
        assert listed == again == count
        row(name, first, f"{second:.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000, temporary)
