"""What git knows of the pages in a work tree: when each last changed, and which are not committed."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ..model.names import SOURCE_ENDINGS
from .commits import Endings, GitError, git
from .history import committed_dates, is_text

PAGES = tuple(f":(top,icase)*{ending}" for ending in SOURCE_ENDINGS)


class History(Struct, frozen=True):
    """Paths are from the repository's top folder."""

    changed: dict[str, int]  # seconds since 1970, or 0 beyond a shallow clone's boundary
    uncommitted: set[str]


class Status(Struct, frozen=True):
    head: str  # "" before the first commit
    differing: set[str]  # the pages on disk that may differ from it
    replaced: dict[str, str]  # the blob there of each page that is now changed or gone


def repository_of(folder: str) -> str | None:
    """The top folder of the work tree that holds `folder`."""
    start = Path(folder).resolve()
    return next((str(above) for above in (start, *start.parents) if os.path.exists(above / ".git")), None)


def read_history(top: str, folders: list[str], site: str, endings: Endings) -> History:
    """The history of the pages in `folders`, which are given from `top`. Raises GitError."""
    status = read_status(top, folders, endings)
    if not status.head:
        return History({}, status.differing)
    replaced = status.replaced
    if status.differing - replaced.keys() and "." not in folders:  # a new page may have come from elsewhere
        replaced = replaced | removed_outside(top, folders)
    moves = unedited(top, status.differing, replaced) if replaced and status.differing else {}
    outside = sorted(set(moves.values()) - status.replaced.keys())
    changed = committed_dates(top, status.head, [*folders, *outside], site, endings)
    kept = {path: changed[origin] for path, origin in moves.items() if origin in changed}
    return History(changed | kept, status.differing - kept.keys())


def is_treeless(top: str) -> bool:
    """Such a clone fetches each commit's folders from its remote as they are needed."""
    with suppress(GitError):  # no such key
        return " tree:" in git(top, "config", "--get-regexp", r"^remote\..*\.partialclonefilter$")
    return False


def read_status(top: str, folders: list[str], endings: Endings) -> Status:
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all")
    within = (f":(literal){folder}" for folder in folders)
    head, differing, replaced = "", set(), {}
    for line in git(top, "status", *options, "--ignore-submodules=all", "--", *within).split("\0"):
        if line.startswith("# branch.oid "):
            head = line.split()[2].removeprefix("(initial)")
        elif line.startswith("1 ") and line.lower().endswith(endings):
            _, state, _, _, _, _, blob, _, path = line.split(" ", 8)
            if blob.strip("0"):
                replaced[path] = blob
            if "D" not in state:
                differing.add(path)
        elif line.startswith(("? ", "u ")) and line.lower().endswith(endings):
            differing.add(line.split(" ", 1 if line[0] == "?" else 10)[-1])
    return Status(head, differing, replaced)


def removed_outside(top: str, folders: list[str]) -> dict[str, str]:
    others = (*PAGES, *(f":(exclude,literal){folder}" for folder in folders))
    fields = git(top, "diff-index", "-z", "--diff-filter=D", "HEAD", "--", *others).split("\0")
    return {path: about.split()[2] for about, path in zip(fields[::2], fields[1::2], strict=False) if is_text(path)}


def unedited(top: str, paths: set[str], replaced: dict[str, str]) -> dict[str, str]:
    """Those of `paths` that hold a committed page's very text, each with that page's path: a move is no change."""
    origins = {blob: path for path, blob in sorted(replaced.items())}
    asked = [path for path in paths if "\n" not in path]
    with suppress(GitError):  # a file went away meanwhile
        blobs = git(top, "hash-object", "--stdin-paths", given="".join(f"./{path}\n" for path in asked)).split()
        found = zip(asked, blobs, strict=True)
        return {path: path if replaced.get(path) == blob else origins[blob] for path, blob in found if blob in origins}
    return {}
