"""Decides which files a job may replace or remove, and publishes its own once all of that is allowed."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice

from msgspec import Struct

from ..disk.record import FolderRecord, digest_in, digest_of_file, files_named, mark, name_hash_in, save_record
from ..model.problems import Failure, Problem, error
from ..model.urls import file_of
from .move import in_the_way, move, remove, respell
from .target import Target

MOST_NAMED = 20


class Permissions(Struct, frozen=True):
    """What a job may do to files that are not as it wrote them. Names are from the output folder."""

    force: bool = False
    merged: Collection[str] = ("robots.txt",)  # its own version keeps all that these hold, so they need no force
    borrowed: Collection[str] = ()  # the same, but they stay the owner's and are never removed
    replaced: Collection[str] = ()  # maps that the new ones take the place of, which go with force, in this order
    is_protected: Callable[[str], bool] = lambda name: False  # even from force


class Staged(Struct, frozen=True):
    """What a job has staged."""

    marks: Mapping[str, str]  # of each address of the site
    maps: Collection[str]  # those addresses that are the maps'
    replaces: Mapping[str, str]  # the name of each staged file -> the digest of the one that is there now, or ""
    has_pages: bool  # if not, the pages that a build wrote are no part of this job


def publish(target: Target, staged: Staged, may: Permissions, before_moving: Callable[[], None]) -> int:
    """Gives the number of files removed. Raises Failure before it changes anything."""
    out, record = target.out, target.record
    after, maps = new_record(record, staged, may)
    gone = {name: digest_of_file(f"{out}/{name}") for name in names_gone(record, after)}
    stale = {name: digest for name, digest in gone.items() if mark(name, digest) in record.marks}
    # Whatever has touched a withdrawn file since, such as a minifier, its text must not stay public.
    touched = [name for name in gone if name not in stale and not may.is_protected(name)]
    wanted = set(map(file_of, staged.maps)) if may.replaced else ()
    dropped = [name for name in may.replaced if name not in wanted and name not in gone]
    foreign = [name for name in not_ours(staged.replaces, record) if name not in (*may.merged, *may.borrowed)]
    kept = [name for name in (*may.merged, *may.borrowed) if staged.replaces.get(name)]
    stale |= {name: digest_of_file(f"{out}/{name}") for name in (*touched, *dropped)}
    if problems := list(refusals(target, may, foreign, touched, dropped, stale, kept)):
        raise Failure(*problems)

    before_moving()
    for name in kept:
        os.chmod(target.staging / name, os.stat(out / name).st_mode)
    in_order = record.in_order
    if new := after - record.marks:
        in_order = sorted([*in_order, *new])  # which is quick, as most are in order already
        # If this job is killed, the next still knows every file as ours.
        save_record(out, in_order, maps | record.maps.difference(map(name_hash_in, new)))
    respelt = respell(out, stale, map(file_of, staged.marks)) if stale else ()
    move(str(target.staging), str(out), is_top=True)
    for name, digest in stale.items():
        if name not in respelt:
            remove(out, name, digest)
    if len(in_order) > len(after) or record.is_outdated:
        save_record(out, filter(after.__contains__, in_order), maps)
    return len(stale)


def new_record(record: FolderRecord, staged: Staged, may: Permissions) -> tuple[set[str], set[str]]:
    """The marks of all that will be ours, and the hashed names of the maps' files among them."""
    borrowed = {staged.marks[url] for url in staged.maps if file_of(url) in may.borrowed}
    after = set(staged.marks.values()) - borrowed
    maps = {name_hash_in(staged.marks[url]) for url in staged.maps if staged.marks[url] in after}
    if not staged.has_pages:
        own = maps | record.maps
        after.update(entry for entry in record.marks if name_hash_in(entry) not in own)
    return after, maps


def names_gone(record: FolderRecord, after: set[str]) -> Iterable[str]:
    """The files that this job wrote and no longer has. The record holds only hashes, so this takes a walk."""
    gone = set(map(name_hash_in, record.marks - after)).difference(map(name_hash_in, after - record.marks))
    if gone:  # a killed job leaves a name in the record twice
        gone.difference_update(map(name_hash_in, after))
    return files_named(record.out, gone) if gone else ()


def not_ours(replaces: Mapping[str, str], record: FolderRecord) -> list[str]:
    """The files that would be replaced, and that are not as we wrote them."""
    doubtful = [name for name, old in replaces.items() if old and mark(name, old) not in record.marks]
    # By its bytes alone: on a disk that ignores letter case, our own file may answer to another name.
    ours = set(map(digest_in, record.marks)) if doubtful else set()
    return [name for name in doubtful if replaces[name] not in ours]


def refusals(
    target: Target,
    may: Permissions,
    foreign: list[str],
    touched: list[str],
    dropped: list[str],
    stale: Collection[str],
    kept: list[str],
) -> Iterator[Problem]:
    def each(names: Iterable[str], message: str, hint: str) -> Iterator[Problem]:
        return (error("foreign-file", str(target.out / name), message, hint) for name in islice(names, MOST_NAMED))

    blocking = list(in_the_way(target.staging, target.out, "", stale))
    links = [name for name in blocking if (target.out / name).is_symlink()]
    links += (name for name in kept if (target.out / name).is_symlink())
    yield from each(links, "this is a symbolic link, and Twinmap writes nothing through one", "put a copy in its place")
    yield from each((name for name in blocking if name not in links), "this is in the way of the site's own", "move it")
    protected = list(filter(may.is_protected, foreign))
    yield from each(
        protected,
        "Twinmap did not write this file, and the maps need its address",
        "move it, or move the maps with path under [map] or split under [sitemap]",
    )
    if may.force:
        return
    yield from each(
        (name for name in foreign if name not in protected),
        "Twinmap did not write this file, and would overwrite it",
        "pass --force to replace it, or build into another folder",
    )
    yield from each(
        touched,
        "the site no longer publishes this file, but something else has changed it since the last build",
        "pass --force to remove it, or move it away",
    )
    yield from each(
        dropped,
        "this would disagree with the new maps",
        "pass --force to remove it; to keep a sitemap, name it in extra under [sitemap]",
    )
