"""Says when a server may next be asked, to all the threads and forked processes that ask it."""

import ctypes
import mmap
import multiprocessing
import threading
import time

from ...workers import forks_at_hand
from .source import Halted


class Shared(ctypes.Structure):
    _fields_ = (("resume_at", ctypes.c_double), ("requests", ctypes.c_int64), ("reason", ctypes.c_char * 200))


class Pace:
    def __init__(self) -> None:
        self.shared = Shared.from_buffer(mmap.mmap(-1, ctypes.sizeof(Shared)))
        self.lock = multiprocessing.get_context("fork").Lock() if forks_at_hand() else threading.Lock()
        self.delay = 0.0  # seconds between requests

    @property
    def requests(self) -> int:
        return int(self.shared.requests)

    @property
    def reason(self) -> str:
        """Why the server is being left alone, or "" while it is not."""
        return str(self.shared.reason.decode())

    def halt(self, reason: str) -> None:
        with self.lock:
            self.shared.reason = self.shared.reason or reason.encode()[:200]

    def pause(self, seconds: float) -> None:
        with self.lock:
            self.shared.resume_at = max(self.shared.resume_at, time.monotonic() + seconds)

    def wait_for_turn(self) -> None:
        """Raises Halted."""
        while not self.reason:
            with self.lock:
                if (wait := self.shared.resume_at - time.monotonic()) <= 0:
                    self.shared.requests += 1
                    self.shared.resume_at = time.monotonic() + self.delay
                    return
            time.sleep(min(wait, 0.2))
        raise Halted(self.reason)
