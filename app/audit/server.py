"""Asks one web server, and no other, with time-outs and with regard for Retry-After."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Event

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader

from .deadlines import TimedHTTP, TimedHTTPS
from .sources import Reply, Unreadable, spooled, unpacked
from .urls import origin

CONNECTIONS = 4
SILENCE_SECONDS = 15.0
LONGEST_WAIT_SECONDS = 60.0
TRIES = 3
FAILURES_IN_A_ROW = 8
HEADERS = {"User-Agent": "Twinmap (sitemap audit)"}


class Halted(Unreadable):
    """The server is being left alone, so nothing was learnt about this URL."""


class Server:
    """The server at `asked`, which holds the pages of `public`: the same origin, unless it is a staging copy."""

    def __init__(self, asked: str, public: str) -> None:
        self.asked, self.public = asked, public
        # A pool is bound to one host and port, and is only ever given paths.
        self.pool = urllib3.connection_from_url(
            asked, maxsize=CONNECTIONS, block=True, timeout=SILENCE_SECONDS, retries=False
        )
        self.pool.ConnectionCls = TimedHTTPS if asked.startswith("https:") else TimedHTTP
        self.resume_at = 0.0
        self.failures = 0
        self.halted = Event()
        self.reason = "the audit ended"

    def close(self) -> None:
        self.halted.set()
        self.pool.close()

    def holds(self, url: str) -> bool:
        return url.startswith((self.public + "/", self.asked + "/"))

    def name(self, url: str) -> str:
        return self.asked + url.removeprefix(origin(url))

    @contextmanager
    def open(self, url: str, limit: int, headers: Mapping[str, str] = {}) -> Iterator[Reply]:
        with ExitStack() as stack:
            try:
                reply = self._fetch(url.removeprefix(origin(url)), limit, {**HEADERS, **headers}, stack)
            except HTTPError as failure:
                self.failures += 1
                if self.failures >= FAILURES_IN_A_ROW:
                    self._halt("the server stopped answering")
                raise Unreadable(f"no answer: {failure.__cause__ or failure}") from None
            self.failures = 0
            yield reply

    def _fetch(self, path: str, limit: int, headers: Mapping[str, str], stack: ExitStack) -> Reply:
        for tries in range(1, TRIES + 1):
            while (pause := self.resume_at - time.monotonic()) > 0 and not self.halted.is_set():
                self.halted.wait(pause)
            if self.halted.is_set():
                raise Halted(self.reason)
            try:
                reply = self._request(path, limit, headers, stack)
            except urllib3.exceptions.ProtocolError:
                # A server may drop a kept connection just as it is used again.
                if tries == TRIES:
                    raise
                continue
            if reply.status != 429 and not (reply.status == 503 and "retry-after" in reply.headers):
                return reply
            wait = _retry_after(reply, default=tries)
            if wait > LONGEST_WAIT_SECONDS:
                self._halt(f"the server asks for a wait of {wait:,.0f} s")
            self.resume_at = max(self.resume_at, time.monotonic() + wait)
        if reply.status == 429:
            self._halt("the server keeps answering 429, too many requests")
        if self.halted.is_set():
            raise Halted(self.reason)
        return reply

    def _request(self, path: str, limit: int, headers: Mapping[str, str], stack: ExitStack) -> Reply:
        response = self.pool.urlopen(
            "GET", path, headers=headers, redirect=False, assert_same_host=False, preload_content=False
        )
        try:
            body = stack.enter_context(spooled(partial(response.read1, decode_content=False), limit))
        finally:
            # A body read to its end has given its connection back already; any other is cut off.
            response.close()
            response.release_conn()
        fields = {name.lower(): value for name, value in response.headers.itermerged()}
        # Each X-Robots-Tag line may address its own crawler, so they must stay apart.
        fields["x-robots-tag"] = "\n".join(response.headers.getlist("x-robots-tag"))
        if limit and "gzip" in fields.get("content-encoding", ""):
            body = stack.enter_context(unpacked(body, limit))
        return Reply(response.status, body, fields)

    def _halt(self, reason: str) -> None:
        if not self.halted.is_set():
            self.reason = reason
            self.halted.set()


def _retry_after(reply: Reply, default: float) -> float:
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("retry-after", ""))
    except (InvalidHeader, ValueError, OverflowError):
        return default
