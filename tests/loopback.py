"""A server on loopback that answers as a test tells it to, or from a folder as a static host would."""

import mimetypes
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

NOT_FOUND = (404, {}, "")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.routes.get(self.path, self.server.otherwise)
        answer = answer(self) if callable(answer) else answer
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        types = {"xml": "application/xml", "txt": "text/plain", "gz": "application/gzip"}
        etag = f'W/"{zlib.crc32(body)}"'
        headers = {"Content-Type": types.get(self.path.rpartition(".")[2], "text/html"), "ETag": etag, **headers}
        if status == 200 and self.headers["If-None-Match"] and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.server.statuses.append((self.path, status))
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Loopback(ThreadingHTTPServer):
    """An answer is a body, a tuple of status, headers and body, None to hang up, or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.otherwise, self.asked, self.statuses = {}, NOT_FOUND, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def host(self, folder):
        """Serves a folder's files wherever no route is set. One with an .htaccess asks for a password."""

        def answer(request):
            path, sign, query = request.path.partition("?")
            file = folder / (unquote(path[1:]) + "index.html" * path.endswith("/"))
            if any((above / ".htaccess").exists() for above in file.parents if above.is_relative_to(folder)):
                return 401, {"WWW-Authenticate": 'Basic realm="staff"'}, ""
            if file.is_dir():
                return 301, {"Location": f"{path}/{sign}{query}"}, ""
            kind, packing = mimetypes.guess_type(file.name)
            headers = {"Content-Type": "application/gzip" if packing else kind or "application/octet-stream"}
            return (200, headers, file.read_bytes()) if file.is_file() else NOT_FOUND

        self.otherwise = answer
        return self

    def publish(self, pages):
        """Serves these pages, a sitemap of them and a robots.txt that names it."""
        urls = "".join(f"<url><loc>{self.url}{path}</loc></url>\n" for path in pages)
        self.routes["/robots.txt"] = f"Sitemap: {self.url}/sitemap.xml\n"
        self.routes["/sitemap.xml"] = (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{urls}</urlset>\n'
        )
        self.routes.update(pages)

    def handle_error(self, request, address):
        """A crawler hangs up on answers that it has seen enough of."""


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
