"""Runs the audit command on small files, folders and a loopback server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from twinmap.commands.audit import audit as command

HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<{} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"'
    ' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
    ' xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
    ' xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">\n'
)


class Xml:
    """Sitemaps with one entry to a line, starting on line 3. An entry is a URL, or markup."""

    def urlset(self, *entries, root="urlset", name="url"):
        lines = [entry if entry.startswith("<") else f"<{name}><loc>{entry}</loc></{name}>" for entry in entries]
        return HEAD.format(root) + "".join(f"{line}\n" for line in lines) + f"</{root}>\n"

    def index(self, *entries):
        return self.urlset(*entries, root="sitemapindex", name="sitemap")


class Outcome:
    def __init__(self, result):
        self.status = result.exit_code
        self.report = json.loads(result.stdout)
        self.problems = self.report["problems"]
        self.found = [(problem["kind"], problem["line"]) for problem in self.problems]
        self.kinds = [problem["kind"] for problem in self.problems]
        self.text = "\n".join(f"{problem['message']} {problem['hint']}" for problem in self.problems)
        self.checks = {check["name"]: check["status"] for check in self.report["checklist"]}
        self.counts = self.report["counts"]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.routes.get(self.path, (404, {}, ""))
        answer = answer(self) if callable(answer) else answer
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        types = {"xml": "application/xml", "txt": "text/plain", "gz": "application/gzip"}
        headers = {"Content-Type": types.get(self.path.rpartition(".")[2], "text/html"), "ETag": 'W/"1"', **headers}
        if self.headers["If-None-Match"] and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Loopback(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.asked = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def publish(self, pages):
        """Serves these pages, a sitemap of them and a robots.txt that names it."""
        self.routes["/robots.txt"] = f"Sitemap: {self.url}/sitemap.xml\n"
        self.routes["/sitemap.xml"] = Xml().urlset(*(self.url + path for path in pages))
        self.routes.update(pages)

    def handle_error(self, request, address):
        """The audit hangs up on answers that it has seen enough of."""


def serving():
    with Loopback() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server():
    yield from serving()


@pytest.fixture
def other_server():
    yield from serving()


@pytest.fixture
def xml():
    return Xml()


@pytest.fixture
def audit():
    def run(*arguments):
        return Outcome(CliRunner().invoke(command, [*map(str, arguments), "--format", "json"], catch_exceptions=False))

    return run


@pytest.fixture
def folder(tmp_path):
    def make(files, root="out"):
        for name, content in files.items():
            path = tmp_path / root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / root

    return make


@pytest.fixture
def site(folder, xml):
    """A folder of these files, with a sitemap of these paths and a robots.txt that names it."""

    def make(paths, files, base="https://example.org", name="out"):
        sitemap = xml.urlset(*(base + path for path in paths))
        return folder({"robots.txt": f"Sitemap: {base}/sitemap.xml\n", "sitemap.xml": sitemap} | files, name)

    return make


@pytest.fixture
def audit_file(audit, folder):
    return lambda content, *options: audit(folder({"sitemap.xml": content}) / "sitemap.xml", *options)
