"""Fixtures that serve a site: a real process, or a test client."""

import gzip
import http.client
import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from sites import TWINMAP

from twinmap.web.application import application, open_site


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def text(self):
        return (gzip.decompress(self.data) if self.headers["Content-Encoding"] else self.data).decode()


@dataclass
class Server:
    """A real process on loopback."""

    process: subprocess.Popen
    log: Path
    port: int = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def said(self):
        return self.log.read_text("utf-8")

    def get(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, path, headers={key.replace("_", "-"): value for key, value in headers.items()})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def shows(self, path, words):
        return wait_until(lambda: words in self.get(path).text)

    def answers(self, path, status):
        return wait_until(lambda: self.get(path).status == status)

    def says(self, words):
        return wait_until(lambda: words in self.said)


def wait_until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < end:
        time.sleep(0.02)
    return result


@pytest.fixture
def until():
    """Waits for a function to give something true, and gives that, or its last answer."""
    return wait_until


@pytest.fixture
def launch(tmp_path):
    """Starts a command that prints the loopback address that it listens on."""
    servers = []

    def start(command, **options):
        log = tmp_path / f"server-{len(servers)}.log"
        with log.open("wb") as file:
            process = subprocess.Popen(
                list(map(str, command)), stdout=file, stderr=file, start_new_session=True, **options
            )
        servers.append(server := Server(process, log))
        found = wait_until(
            lambda: (
                re.search(r"(?:map|at:|on) +http://127\.0\.0\.1:(\d+)\D", server.said) or process.poll() is not None
            ),
            60,
        )
        assert isinstance(found, re.Match), server.said
        server.port = int(found[1])
        return server

    yield start
    for server in servers:
        server.process.terminate()
        try:
            server.process.wait(20)
        except subprocess.TimeoutExpired:
            os.killpg(server.process.pid, signal.SIGKILL)
            raise


@pytest.fixture
def serve(launch):
    return lambda folder, *options, **more: launch([*TWINMAP, "serve", folder.root, "--port", 0, *options], **more)


class Clock:
    """The time as a server sees it. A test adds seconds to `ahead` in place of waiting."""

    ahead = 0

    def __call__(self):
        return time.time() + self.ahead


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def client(site, clock):
    """A site that is not followed, asked without a socket. `client.folder` is its folder."""

    def make(*arguments, preview=False, **options):
        folder = site(*arguments, **options)
        live = open_site(str(folder.root), None, preview=preview, clock=clock)
        made = application(live, None).test_client()
        made.folder, made.refresh = folder, live.refresh
        return made

    return make
