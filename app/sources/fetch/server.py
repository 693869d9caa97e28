"""Asks one web server, and no other, with time-outs and with regard for Retry-After and Crawl-delay."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader

from ...model.addresses import origin
from ...model.robots import OUR_AGENT
from .deadlines import TimedHTTP, TimedHTTPS
from .pace import Pace
from .source import CHUNK, CONNECTIONS, Halted, Reply, Unreadable, spooled, unpacked

SILENCE_SECONDS = 15.0
LONGEST_WAIT_SECONDS = 60.0
TRIES = 3
FAILURES_IN_A_ROW = 8


class Server:
    """The server at `asked`, which holds the pages of `public`: the same origin, unless it is a staging copy."""

    is_served = True

    def __init__(self, asked: str, public: str) -> None:
        self.asked, self.public = asked, public
        self.headers = {"User-Agent": f"{OUR_AGENT} (site map)"}
        self.pool, self.pace, self.failures = pool_for(asked), Pace(), 0

    @property
    def has_halted(self) -> bool:
        return bool(self.pace.reason)

    @property
    def reason(self) -> str:
        return self.pace.reason

    def slow_down(self, delay: float) -> None:
        """Leave this many seconds between requests, counting from now."""
        if delay > LONGEST_WAIT_SECONDS:
            self.pace.halt(f"robots.txt asks for {delay:,.0f} s between requests, over the limit of 60")
        self.pace.delay = delay
        self.pace.pause(delay)

    def hang_up(self) -> None:
        """Processes that are forked after this make their own connections."""
        self.pool.close()
        self.pool = pool_for(self.asked)

    def close(self) -> None:
        self.pace.halt("the run ended")
        self.pool.close()

    def holds(self, url: str) -> bool:
        return url.startswith((self.public + "/", self.asked + "/"))

    def name(self, url: str) -> str:
        return self.asked + url.removeprefix(origin(url))

    @contextmanager
    def open(self, url: str, limit: int, headers: Mapping[str, str] = {}, wanted: str = "") -> Iterator[Reply]:
        with ExitStack() as stack:
            try:
                reply = self._fetch(url.removeprefix(origin(url)), limit, {**self.headers, **headers}, wanted, stack)
            except HTTPError as failure:
                self.failures += 1
                if self.failures >= FAILURES_IN_A_ROW:
                    self.pace.halt("the server stopped answering")
                raise Unreadable(f"no answer: {failure.__cause__ or failure}") from None
            self.failures = 0
            yield reply

    def _fetch(self, path: str, limit: int, headers: Mapping[str, str], wanted: str, stack: ExitStack) -> Reply:
        for tries in range(1, TRIES + 1):
            self.pace.wait_for_turn()
            try:
                reply = self._request(path, limit, headers, wanted, stack)
            except urllib3.exceptions.ProtocolError:
                # A server may drop a kept connection just as it is used again.
                if tries == TRIES:
                    raise
                continue
            if reply.status != 429 and not (reply.status == 503 and "retry-after" in reply.headers):
                return reply
            wait = _retry_after(reply, default=tries)
            if wait > LONGEST_WAIT_SECONDS:
                self.pace.halt(f"the server asks for a wait of {wait:,.0f} s")
            self.pace.pause(wait)
        if reply.status == 429:
            self.pace.halt("the server keeps answering 429, too many requests")
        if self.has_halted:
            raise Halted(self.reason)
        return reply

    def _request(self, path: str, limit: int, headers: Mapping[str, str], wanted: str, stack: ExitStack) -> Reply:
        response = self.pool.urlopen(
            "GET", path, headers=headers, redirect=False, assert_same_host=False, preload_content=False
        )
        fields = {name.lower(): value for name, value in response.headers.itermerged()}
        if wanted not in fields.get("content-type", wanted).lower():
            limit = min(limit, CHUNK)
        try:
            body = stack.enter_context(spooled(partial(response.read1, decode_content=False), limit))
        finally:
            # A body read to its end has given its connection back already; any other is cut off.
            response.close()
            response.release_conn()
        for name in fields.keys() & {"location", "link"}:  # browsers take raw UTF-8 there
            fields[name] = fields[name].encode("latin-1").decode(errors="replace")
        # Each X-Robots-Tag line may address its own crawler, so they must stay apart.
        fields["x-robots-tag"] = "\n".join(response.headers.getlist("x-robots-tag"))
        if limit > CHUNK and "gzip" in fields.get("content-encoding", ""):
            body = stack.enter_context(unpacked(body, limit))
        return Reply(response.status, body, fields)


def pool_for(site: str) -> urllib3.HTTPConnectionPool:
    """A pool is bound to one host and port, and is only ever given paths."""
    pool = urllib3.connection_from_url(site, maxsize=CONNECTIONS, block=True, timeout=SILENCE_SECONDS, retries=False)
    pool.ConnectionCls = TimedHTTPS if site.startswith("https:") else TimedHTTP
    return pool


def _retry_after(reply: Reply, default: float) -> float:
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("retry-after", ""))
    except (InvalidHeader, ValueError, OverflowError):
        return default
