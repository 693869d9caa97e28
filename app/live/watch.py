"""Notices changes on disk: by the system's events within the site's folders, and by polling a few files outside."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import watchfiles

from ..disk.stamps import stamp_of
from ..lastmod.git import repository_of
from ..load.inputs import HOST_FILES, Inputs
from ..model.names import is_other_index, is_page
from ..model.settings import Settings
from ..sources.walk import STATIC_DOT_NAMES

MOST_POLLED = 1_000  # included files, ten times a second. Any more wait for the look at every file

Folders = dict[str, tuple[str, int]]
"""Each folder to watch, by its real path: its path from the site's folder, and its inode."""


class ChangedPaths:
    """The paths that events named, and all below those that may be folders."""

    def __init__(self, paths: Collection[str]) -> None:
        self.paths = paths
        self.folders = tuple(path and f"{path}/" for path in paths if not is_page(path))

    def __contains__(self, path: object) -> bool:
        return path in self.paths or len(self.folders) > 50 or str(path).startswith(self.folders)


class Watcher:
    """Calls `notice` with the paths that changed and those only written to, or with None if any may have."""

    def __init__(self, folders: Folders, notice: Callable[[set[str] | None, set[str]], None]) -> None:
        self.folders, self.notice = folders, notice
        self.stopped = Event()
        self.fault = ""  # why the system gives no events
        self.is_blind = False  # a folder has gone, and one that takes its name may get its inode too
        self.thread = Thread(target=self.run, name="twinmap-watch", daemon=True)
        self.thread.start()

    def run(self) -> None:
        try:
            batches = watchfiles.watch(
                *self.folders,
                watch_filter=None,
                debounce=120,
                step=20,
                stop_event=self.stopped,
                rust_timeout=100,
                yield_on_timeout=True,
                ignore_permission_denied=False,  # True would swallow every refusal, the limit on watches too
            )
            for count, batch in enumerate(batches):
                events = [(change, path) for change, file in batch if (path := self.path_of(file)) is not None]
                written = {path for change, path in events if change == watchfiles.Change.modified}
                self.is_blind |= any((watchfiles.Change.deleted, folder) in batch for folder in self.folders)
                if not count:  # what changed before the watch began
                    self.notice(None, written)
                elif events:
                    self.notice({path for change, path in events if change != watchfiles.Change.modified}, written)
        except (OSError, RuntimeError) as fault:
            self.is_blind |= isinstance(fault, FileNotFoundError) and not all(map(os.path.isdir, self.folders))
            self.fault = str(fault) or type(fault).__name__

    def path_of(self, file: str) -> str | None:
        for real, (folder, _) in self.folders.items():
            if file == real or file.startswith(real + os.sep):
                names = file[len(real) :].split(os.sep)[1:]
                if any(name[:1] == "." and name not in STATIC_DOT_NAMES for name in names) or "__pycache__" in names:
                    return None
                return "/".join(filter(None, (folder, *names)))
        return None

    def stop(self) -> None:
        self.stopped.set()
        self.thread.join(5)


def folders_to_watch(settings: Settings) -> Folders:
    """The inode tells a folder from another that took its name, which the old watch would not see into."""
    found = {}
    for folder in (*settings.content_folders(), *filter(None, (settings.templates, settings.static))):
        with suppress(OSError):
            real = os.path.realpath(os.path.join(settings.origin.root, folder))
            found[real] = folder.rstrip("/"), os.stat(real).st_ino
    return found


def is_read(settings: Settings, path: str) -> bool:
    """Whether a Site depends on what this file holds, and not just on its being there."""
    is_template = bool(settings.templates) and path.startswith(f"{settings.templates}/")
    has_rules = path.lower().endswith(("robots.txt", *HOST_FILES)) or is_other_index(os.path.basename(path))
    return is_page(path) or is_template or has_rules


def stamp_loose_files(site: str, inputs: Inputs, repositories: Collection[Path], included: Collection[str]) -> object:
    """A value that changes when the settings, robots rules, outline, lists, included files or git's state do."""
    settings, root = inputs.settings, os.path.realpath(site)
    names = [settings.origin.file, settings.stylesheet, settings.logo, *settings.entries]
    names += (outline.file for outline in inputs.outlines.values())
    with suppress(OSError):
        names += sorted(n for n in os.listdir(root) if n.lower().endswith((".toml", ".yml", ".yaml", "robots.txt")))
    if len(included) <= MOST_POLLED:
        names += included
    files = [os.path.join(root, name) for name in names if name]
    files += [os.path.join(git, name) for git in repositories for name in ("HEAD", "index", "logs/HEAD")]
    stamps = {}
    for file in files:
        with suppress(OSError, ValueError):
            stamps[file] = stamp_of(os.stat(file))
    return root, stamps


def git_folders(folders: Folders) -> Iterator[Path]:
    for top in {repository_of(folder) for folder in folders}:
        if top:
            git = Path(top, ".git")
            with suppress(OSError, UnicodeError):  # in a submodule or a linked work tree, .git is a pointer
                yield git if git.is_dir() else Path(top, git.read_text("utf-8").removeprefix("gitdir:").strip())


def is_git_at_work(repositories: Collection[Path]) -> bool:
    """Git holds this lock while it rewrites the files. An old one was left by a crash, or by an open editor."""
    for git in repositories:
        with suppress(OSError):
            if 0 <= time.time() - (git / "index.lock").stat().st_mtime < 10:
                return True
    return False
