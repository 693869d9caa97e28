"""When each file's text last changed, from one pass over git's history."""

import os
import subprocess
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from ..state import load_cache, save_cache

# The user's own configuration must not change the answer, nor a repository's run a program.
GIT = (
    *("git", "--no-optional-locks", "-c", "core.fileMode=false", "-c", "core.fsmonitor=false"),
    *("-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "diff.relative=false"),
)
PAGES = (":(top,icase)*.md", ":(top,icase)*.markdown")


class GitError(Exception):
    """What git said."""


class History(Struct, frozen=True):
    """Paths are from the repository's top folder."""

    top: str
    changed: dict[str, int]  # seconds since 1970, or 0 beyond a shallow clone's boundary
    uncommitted: set[str]


def git(folder: str, *arguments: str, given: str = "") -> str:
    try:
        done = subprocess.run([*GIT, *arguments], cwd=folder, capture_output=True, input=os.fsencode(given))
    except OSError as fault:
        raise GitError(f"git cannot be run: {fault.strerror}") from None
    if done.returncode:
        raise GitError(os.fsdecode(done.stderr).strip().partition("\n")[0])
    return os.fsdecode(done.stdout)


def repository_of(folder: str) -> str | None:
    """The top folder of the work tree that holds `folder`."""
    start = Path(folder).resolve()
    return next((str(above) for above in (start, *start.parents) if (above / ".git").exists()), None)


def read_history(top: str, folders: list[str], site: str) -> History:
    """The history of the pages in `folders`, which are given from `top`. Raises GitError."""
    within = [f":(literal){folder}" for folder in folders]
    head, changes = read_status(top, within)
    changed = committed_dates(top, head, folders, site) if head else {}
    uncommitted = {path for path, gone in changes.items() if not gone}
    # A file that was only moved, and not yet committed, keeps its date.
    removed = {blob: path for path, blob in changes.items() if blob and path in changed}
    if removed and (added := [path for path in uncommitted - changed.keys() if "\n" not in path]):
        with suppress(GitError):  # a file went away meanwhile
            blobs = git(top, "hash-object", "--stdin-paths", given="\n".join(added)).split()
            for path, blob in zip(added, blobs, strict=True):
                if blob in removed:
                    changed[path] = changed[removed[blob]]
                    uncommitted.remove(path)
    return History(top, changed, uncommitted)


def read_status(top: str, within: list[str]) -> tuple[str, dict[str, str]]:
    """HEAD, and the files that differ from it: a deleted one with its last blob, any other with ""."""
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all")
    head, changes = "", {}
    for line in git(top, "status", *options, "--ignore-submodules=all", "--", *within).split("\0"):
        if line.startswith("# branch.oid "):
            head = line.split()[2].removeprefix("(initial)")
        elif line.startswith("1 "):
            _, state, _, _, _, _, blob, _, path = line.split(" ", 8)
            changes[path] = blob if "D" in state else ""
        elif line.startswith(("? ", "u ")):
            changes[line.split(" ", 1 if line[0] == "?" else 10)[-1]] = ""
    return head, {path: blob for path, blob in changes.items() if path.lower().endswith((".md", ".markdown"))}


def committed_dates(top: str, head: str, folders: list[str], site: str) -> dict[str, int]:
    shallow_file = git(top, "rev-parse", "--git-path", "shallow").strip()
    boundary = commits_in(Path(top, shallow_file))
    ignored = commits_in(Path(top, ".git-blame-ignore-revs")) | commits_in(Path(site, ".git-blame-ignore-revs"))
    name, key = f"git-{len(top)}-{os.path.basename(top)[:40]}", (head, folders, sorted(boundary), sorted(ignored))
    for dates in load_cache(site, name, key, dict[str, int]):
        return dates
    wanted: dict[tuple[str, str], list[str]] = {}
    for line in git(top, "ls-tree", "-r", "-z", head, "--", *folders).split("\0"):
        about, _, path = line.partition("\t")
        if path.lower().endswith((".md", ".markdown")) and path == path.encode(errors="replace").decode():
            wanted[path, about.rpartition(" ")[2]] = [path]
    dates = trace(top, head, wanted, boundary, tuple(ignored))
    save_cache(site, name, key, [dates])
    return dates


def commits_in(file: Path) -> set[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig", errors="replace").lower().splitlines()
    except OSError:
        return set()
    return {commit for line in lines if len(commit := line.partition("#")[0].strip()) >= 7}


def trace(
    top: str, head: str, wanted: dict[tuple[str, str], list[str]], boundary: set[str], ignored: tuple[str, ...]
) -> dict[str, int]:
    """Walk back to the commit that gave each (path, blob) its text, passing over changes that a merge dropped."""
    dates: dict[str, int] = {}
    written: dict[str, int] = {}  # blob -> when, for a file that one branch moved while another edited it
    with closing(log(top, head)) as changes:
        for commit, seconds, old_path, old_blob, path, blob in changes:
            if not wanted:
                break
            is_change = blob != old_blob and not (old_blob.strip("0") and commit.startswith(ignored))
            seconds = 0 if commit in boundary else seconds
            if is_change:
                written.setdefault(blob, seconds)
            if pages := wanted.pop((path, blob), None):
                if is_change:
                    dates.update(dict.fromkeys(pages, seconds))
                else:
                    wanted.setdefault((old_path, old_blob), []).extend(pages)
    for (_, blob), pages in wanted.items():
        dates.update(dict.fromkeys(pages, written.get(blob, 0)))
    return dates


def log(top: str, head: str) -> Generator[tuple[str, int, str, str, str, str], None, None]:
    """Each change, newest first: commit, time, path and blob before, path and blob after."""
    options = ("-z", "--raw", "--root", "--no-abbrev", "-M", "-c", "--full-history", "--date-order", "--no-color")
    command = [*GIT, "log", *options, "--format=%H %at", head, "--", *PAGES]
    with subprocess.Popen(command, cwd=top, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            fields = fields_of(process)
            commit, seconds = "", 0
            for field in fields:
                parts = field.split()
                if field.lstrip().startswith(":"):
                    path = old_path = next(fields)
                    parents = parts[0].count(":")
                    if parents == 1 and parts[-1][0] in "RC":
                        path = next(fields)
                    yield commit, seconds, old_path, parts[parents + 1], path, parts[-2]
                elif parts:
                    commit, seconds = parts[0], int(parts[1]) if parts[1:] else 0
            if process.wait():
                raise GitError("git could not read the history")
        finally:
            process.kill()


def fields_of(process: "subprocess.Popen[bytes]") -> Iterator[str]:
    rest = b""
    while process.stdout and (block := process.stdout.read(1 << 16)):
        whole, _, rest = (rest + block).rpartition(b"\0")
        yield from os.fsdecode(whole).split("\0") if whole else ()
