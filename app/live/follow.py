"""Keeps a live site up to date from a thread of its own, in each process that serves it."""

import atexit
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Lock, Thread
from weakref import WeakSet

from .site import LiveSite, log
from .watch import ChangedPaths, Watcher, folders_to_watch, git_folders, is_git_at_work, is_read, stamp_loose_files

TICK = 0.1
SWEEP = 5.0  # seconds between looks at every file, for the events that never came; more on a large site


class Follower:
    def __init__(self, live: LiveSite, site: str | None) -> None:
        """`site` is the folder to watch, if any."""
        self.live, self.site = live, site
        self.pid = 0
        self.lock = Lock()

    def start(self, *, catch_up: bool = False) -> None:
        """Call it for each request, so that only the processes that serve have threads. The first call starts them."""
        if self.pid == os.getpid():
            return
        with self.lock:
            if self.pid == os.getpid():
                return
            if catch_up:
                with suppress(Exception):  # the thread will meet it again, and log it
                    self.live.catch_up()
            self.wake, self.stopped = Event(), Event()
            self.changed: set[str] | None = set()
            self.watcher: Watcher | None = None
            self.repositories: list[Path] = []
            self.seen: object = None
            self.swept, self.sweep_cost, self.is_polling = self.live.clock(), 0.0, False
            self.thread = Thread(target=self.run, name="twinmap-follow", daemon=True)
            self.pid = os.getpid()
            self.thread.start()
            FOLLOWERS.add(self)

    def stop(self, wait: float = 5) -> None:
        if self.pid == os.getpid():
            self.stopped.set()
            if wait:
                self.thread.join(wait)

    def notice(self, changed: set[str] | None, written: set[str]) -> None:
        site = self.live.snapshot.site
        if site.options.preview and not written.union(changed or ()).isdisjoint(
            (*site.files.values(), *site.static.values())
        ):
            self.live.touches += 1
        with self.lock:
            if changed is None or self.changed is None:
                self.changed = None
            else:
                self.changed |= changed | set(filter(partial(is_read, site.settings), written))
        self.wake.set()

    def run(self) -> None:
        while not self.stopped.is_set():
            try:
                self.step()
            except Exception:
                log.exception("the site could not be brought up to date, and stays as it was")
                self.notice(None, set())
                self.stopped.wait(SWEEP)
            self.wake.wait(0.001 if self.live.pending_work else TICK)
            self.wake.clear()
        if self.watcher:
            self.watcher.stop()

    def step(self) -> None:
        live, started = self.live, self.live.clock()
        seen = self.check_watches(self.site) if self.site else None
        if is_git_at_work(self.repositories):
            return
        with self.lock:
            changed, self.changed = self.changed, set()
        rest = max(0.3, 3 * self.sweep_cost) if self.is_polling else max(SWEEP, 50 * self.sweep_cost)
        if changed is None or (self.site and started > self.swept + rest):
            live.refresh()
            self.swept = live.clock()
            self.sweep_cost = self.swept - started
        elif changed or seen != self.seen or started >= live.due:
            if seen != self.seen or started >= live.due or not live.take_edits(changed):
                live.refresh(ChangedPaths(changed))
        elif live.pending_work:
            live.do_pending_work(0.02)
        self.seen = seen

    def check_watches(self, site: str) -> object:
        folders = folders_to_watch(self.live.inputs.settings)
        if not self.watcher or self.watcher.is_blind or folders != self.watcher.folders:
            if self.watcher:
                self.watcher.stop()
                self.notice(None, set())
            self.watcher, self.is_polling = Watcher(folders, self.notice), False
            self.repositories = list(git_folders(folders))
        if self.watcher.fault and not self.is_polling:
            self.is_polling = True
            log.warning("the system will not report changes (%s), so the files are polled", self.watcher.fault)
        included = self.live.reader.included if self.live.reader else ()
        return stamp_loose_files(site, self.live.inputs, self.repositories, included)


FOLLOWERS: WeakSet[Follower] = WeakSet()
_paused: list[Follower] = []


def _before_fork() -> None:
    """A child must not inherit a Site half made."""
    for follower in list(FOLLOWERS):
        if not follower.stopped.is_set():
            follower.live.lock.acquire()
            _paused.append(follower)


def _after_fork_in_parent() -> None:
    while _paused:
        _paused.pop().live.lock.release()


def _after_fork_in_child() -> None:
    """Threads do not survive a fork, and the locks that they held would never be released."""
    while _paused:
        follower = _paused.pop()
        follower.lock = Lock()
        for holder in (follower.live, follower.live.snapshot.maps, follower.live.snapshot.pages):
            holder.renew_locks()


@atexit.register
def _stop_all() -> None:
    """The interpreter must not end under a thread that is in native code."""
    for follower in list(FOLLOWERS):
        follower.stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child)
