"""Asks each git repository that holds some of the pages, a submodule too, when they last changed."""

import os
import posixpath
import shlex
from collections.abc import Container, Mapping
from functools import cache

from msgspec import Struct

from ..disk.paths import relative
from ..model.names import SOURCE_ENDINGS, is_source
from ..model.problems import Problem, warning
from .commits import GitError
from .git import is_treeless, read_history, repository_of


class GitDates(Struct):
    committed: dict[str, int] = {}  # seconds since 1970, or 0 beyond a shallow clone's boundary
    uncommitted: set[str] = set()  # new or edited since the last commit
    unreadable: set[str] = set()  # in a repository that git would not read
    problems: list[Problem] = []


def git_dates(root: str, folders: Container[str], files: Mapping[str, str], state: str) -> GitDates:
    """`files` gives each page's real path from `root`. `folders` are the highest that hold pages, as "" or "a/"."""
    found = GitDates()
    included = (posixpath.basename(path).lower() for path in files.values() if not is_source(path))
    endings = (*SOURCE_ENDINGS, *sorted({posixpath.splitext(name)[1] or name for name in included}))
    for top, (asked, pages) in by_repository(root, folders, files).items():
        try:
            history = read_history(top, sorted(asked), state, endings)
        except GitError as fault:
            found.unreadable.update(pages)
            found.problems.append(refusal(top, fault))
            continue
        if not history.changed:  # the folder only happens to lie within a repository
            continue
        found.uncommitted.update(page for page, name in pages.items() if name in history.uncommitted)
        known = history.changed.keys() - history.uncommitted
        dates = {page: history.changed[name] for page, name in pages.items() if name in known}
        found.committed |= dates
        if beyond := sum(not seconds for seconds in dates.values()):
            message = f"this is a shallow clone, so git has no date for {beyond:,} of the pages"
            hint = "run git fetch --unshallow; in CI, set fetch-depth: 0"
            found.problems.append(warning("git", ".git", message, hint))
        elif is_treeless(top):
            message = "this is a treeless clone, so git fetches each commit to find the pages' dates, which is slow"
            found.problems.append(warning("git", ".git", message, "clone with --filter=blob:none, or with no filter"))
    return found


def refusal(top: str, fault: GitError) -> Problem:
    hint = "pages without a date of their own get none from git until this is mended"
    if "dubious ownership" in str(fault):
        hint = f"if you trust this folder, run git config --global --add safe.directory {shlex.quote(top)}"
    return warning("git", ".git", f"the history cannot be read, so it gives no dates: {fault}", hint)


def by_repository(
    root: str, folders: Container[str], files: Mapping[str, str]
) -> dict[str, tuple[set[str], dict[str, str]]]:
    """For each repository: the folders to ask about, and each page's name there."""

    @cache
    def place(folder: str) -> tuple[str, str, str] | None:
        """The repository, the folder's path within it, and the path of the highest folder that holds pages."""
        above, name = posixpath.split(folder)
        if folder and f"{folder}/" not in folders and name != ".." and not os.path.exists(f"{root}/{folder}/.git"):
            if found := place(above):
                return found[0], f"{found[1]}{name}/", found[2]
            return None
        if not (top := repository_of(os.path.join(root, folder))):
            return None
        inner = relative(os.path.realpath(os.path.join(root, folder)), top)
        return top, "" if inner == "." else f"{inner}/", inner

    found: dict[str, tuple[set[str], dict[str, str]]] = {}
    for page, path in files.items():
        folder, _, name = path.rpartition("/")
        if where := place(folder):
            if where[0] not in found:
                found[where[0]] = set(), {}
            asked, pages = found[where[0]]
            asked.add(where[2])
            pages[page] = where[1] + name
    return found
