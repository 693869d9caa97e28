"""Runs git, and reads what commits did to the files that pages are made from."""

import os
import subprocess
from collections.abc import Iterator, Sequence

from msgspec import Struct

# These options keep git's configuration from changing the answer or running a program.
GIT = ("git", "--no-optional-locks", "-c", "core.fileMode=false", "-c", "core.fsmonitor=false")
# A git hook is given these, for a repository that may not be the one in which we ask.
NOT_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS")

Version = tuple[str, str]
"""A file's path from the repository's top folder, and its blob."""

Endings = tuple[str, ...]
"""In lower case: those of the names of pages, and of the files that pages include."""


class GitError(Exception):
    """What git said."""


class Commit(Struct, frozen=True):
    id: str
    seconds: int
    # Each file as the commit left it, with what it was in each parent. A blob of zeros means no file.
    changes: list[tuple[Version, list[Version]]]


def git(folder: str, *arguments: str, given: str = "") -> str:
    env = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    env["LC_ALL"] = "C"  # its messages are matched in English
    try:
        done = subprocess.run([*GIT, *arguments], cwd=folder, env=env, capture_output=True, input=os.fsencode(given))
    except OSError as fault:
        raise GitError(f"git cannot be run: {fault.strerror}") from None
    if done.returncode:
        raise GitError(os.fsdecode(done.stderr).strip().partition("\n")[0])
    return os.fsdecode(done.stdout)


def read_commits(top: str, ids: Sequence[str], ignored: tuple[str, ...], endings: Endings) -> Iterator[Commit]:
    """The commits, read in growing batches, since the caller often needs only the first few."""
    start, size = 0, 100
    while batch := ids[start : start + size]:
        start, size = start + size, min(size * 4, 2000)
        # Only in an ignored commit does it matter where an edited file was moved from, which is slow to find.
        passed_over = [commit for commit in batch if commit.startswith(ignored)]
        closely = {commit.id: commit for commit in diffs(top, passed_over, "-M", endings)} if passed_over else {}
        yield from (closely.get(commit.id, commit) for commit in diffs(top, batch, "-M100%", endings))


def diffs(top: str, ids: Sequence[str], moves: str, endings: Endings) -> list[Commit]:
    options = ("--stdin", "-r", "-z", "--raw", "--root", "-c", "--combined-all-paths", "--no-abbrev", moves)
    # Every file is asked for, since git takes twice as long to match names against a pattern.
    output = git(top, "diff-tree", *options, "--format=%H %at", given="\n".join((*ids, "")))
    commits: list[Commit] = []
    fields = iter(output.split("\0"))
    for field in fields:
        parts = field.split()
        if parts and parts[0][0] == ":":
            parents = parts[0].count(":")
            before = [(next(fields), blob) for blob in parts[parents + 1 : -2]]
            path = next(fields) if parents > 1 or parts[-1][0] == "R" else before[0][0]
            if path.lower().endswith(endings):  # a file that was no page before it was renamed is new to the site
                earlier = [version if version[0].lower().endswith(endings) else (path, "0") for version in before]
                commits[-1].changes.append(((path, parts[-2]), earlier))
        elif parts:
            commits.append(Commit(parts[0], int(parts[1]) if parts[1:] else 0, []))
    return commits
