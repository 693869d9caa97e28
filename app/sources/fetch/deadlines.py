"""HTTP connections that give up on an answer that never ends.

A socket's time-out starts again with each byte, so a server that trickles would outlast it.
"""

import time
from http.client import HTTPResponse
from io import BufferedReader, RawIOBase
from socket import socket
from typing import Any

from urllib3.connection import HTTPConnection, HTTPSConnection

HEADER_SECONDS = 30.0
BODY_SECONDS = 120.0


class TimedStream(RawIOBase):
    def __init__(self, stream: RawIOBase) -> None:
        self.stream = stream
        self.allow(HEADER_SECONDS, "the headers were")

    def allow(self, seconds: float, subject: str) -> None:
        self.deadline = time.monotonic() + seconds
        self.complaint = f"{subject} still arriving after {seconds:.0f} s"

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if time.monotonic() > self.deadline:
            raise TimeoutError(self.complaint)
        return self.stream.readinto(buffer)

    def close(self) -> None:
        self.stream.close()
        super().close()


class TimedResponse(HTTPResponse):
    def __init__(self, sock: socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.stream = TimedStream(self.fp.detach())
        self.fp = BufferedReader(self.stream)

    def begin(self) -> None:
        super().begin()
        self.stream.allow(BODY_SECONDS, "the body was")


class TimedHTTP(HTTPConnection):
    response_class = TimedResponse


class TimedHTTPS(HTTPSConnection):
    response_class = TimedResponse
