"""Finds the commit that gave each page its text, reading only the history that is new since the last time."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from ..disk.state import fingerprint, load_cache, save_cache
from .commits import Commit, Endings, GitError, Version, git, read_commits

IGNORE_FILE = ".git-blame-ignore-revs"
Dated = dict[str, tuple[str, int]]
"""Each page's blob, and seconds since 1970, or 0 beyond a shallow clone's boundary."""


class Known(Struct, frozen=True):
    head: str
    places: list[str]
    pages: Dated


class Tracer:
    """Walks back through commits, following each page through moves to the change that wrote it."""

    def __init__(self, top: str, boundary: set[str], ignored: tuple[str, ...], blobs: dict[str, str]) -> None:
        self.top, self.boundary, self.ignored = top, boundary, ignored
        self.wanted = {(path, blob): [path] for path, blob in blobs.items()}
        self.dates: dict[str, int] = {}

    def settle(self, version: Version, seconds: int) -> None:
        for path in self.wanted.pop(version, ()):
            self.dates[path] = seconds

    def walk(self, commits: Iterable[Commit]) -> None:
        """Only a commit that wrote a wanted blob counts, so a change that a merge dropped is ignored."""
        for commit in commits:
            if found := [(after, before) for after, before in commit.changes if after in self.wanted]:
                self.step(commit, found)
            if not self.wanted:
                return

    def step(self, commit: Commit, found: list[tuple[Version, list[Version]]]) -> None:
        # git sees no move where the old name is taken at once, as when chapters are renumbered.
        displaced = {blob: (path, blob) for _, before in commit.changes for path, blob in before}
        is_ignored = commit.id.startswith(self.ignored)
        followed = []
        for after, before in found:
            earlier = next((version for version in before if version[1] == after[1]), displaced.get(after[1]))
            if not earlier and is_ignored and before[0][1].strip("0"):
                earlier = before[0]
            if earlier:
                followed.append((earlier, self.wanted.pop(after)))
            else:
                self.settle(after, 0 if commit.id in self.boundary else commit.seconds)
        for earlier, pages in followed:
            self.wanted.setdefault(earlier, []).extend(pages)

    def catch_up(self, known: Known, head: str, endings: Endings) -> None:
        """Reuse the cached date of each page that no commit between the cached head and this one has touched."""
        lines = git(self.top, "rev-list", "--date-order", "--parents", f"{known.head}...{head}", "--").splitlines()
        family = [line.split() for line in lines]
        ids = [commit for commit, *_ in family]
        commits = list(read_commits(self.top, ids, self.ignored, endings))
        touched: set[str] = set()
        if family == [list(pair) for pair in pairwise([*ids, known.head])]:  # a straight line on from it
            self.walk(commits)
        else:
            touched.update(
                path for commit in commits for after, before in commit.changes for path, _ in (after, *before)
            )
        for path, (blob, seconds) in known.pages.items():
            if path not in touched:
                self.settle((path, blob), seconds)


def committed_dates(top: str, head: str, places: list[str], site: str, endings: Endings) -> dict[str, int]:
    """For the pages at `head` in these folders or files, which are given from `top`."""
    boundary = commits_in(Path(top, git(top, "rev-parse", "--git-path", "shallow").removesuffix("\n")))
    ignored = tuple(sorted(commits_in(Path(top, IGNORE_FILE)) | commits_in(Path(site, IGNORE_FILE))))
    name = f"git-{fingerprint(Path(top).name.encode(errors='replace'), len(top)):x}"
    key = sorted(boundary), ignored, endings
    known = next(load_cache(site, name, key, Known), None)
    if known and (known.head, known.places) == (head, places):
        return {path: seconds for path, (_, seconds) in known.pages.items()}
    blobs = pages_at(top, head, places, endings)
    tracer = Tracer(top, boundary, ignored, blobs)
    if known:
        with suppress(GitError):  # that commit is no more
            tracer.catch_up(known, head, endings)
    if tracer.wanted:
        dates = tracer.dates
        tracer = Tracer(top, boundary, ignored, {path: blob for path, blob in blobs.items() if path not in dates})
        tracer.walk(read_commits(top, git(top, "rev-list", "--date-order", head, "--").split(), ignored, endings))
        tracer.dates |= dates
    pages = {path: (blobs[path], seconds) for path, seconds in tracer.dates.items()}
    save_cache(site, name, key, [Known(head, places, pages)])
    return tracer.dates


def pages_at(top: str, head: str, places: list[str], endings: Endings) -> dict[str, str]:
    within = [f"./{place}" for place in places] if len(places) < 100 else []  # a command line has its limit
    lines = (line.partition("\t") for line in git(top, "ls-tree", "-r", "-z", head, "--", *within).split("\0"))
    return {
        path: about.rpartition(" ")[2] for about, _, path in lines if path.lower().endswith(endings) and is_text(path)
    }


def is_text(path: str) -> bool:
    return path.isascii() or path == path.encode(errors="replace").decode()


def commits_in(file: Path) -> set[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig", errors="replace").lower().splitlines()
    except OSError:
        return set()
    return {commit for line in lines if len(commit := line.partition("#")[0].strip()) >= 7}
