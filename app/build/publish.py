"""Moves staged files into the output folder, and removes the stale ones that are ours."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from ..disk.record import digest_in, digest_of_file, load_marks, mark, name_hash, name_hash_in, save_record
from ..disk.state import BUILD_FOLDER
from ..model.problems import Failure, Problem, error
from ..model.urls import file_of

LAST = ("robots.txt", "sitemap.xml")  # moved last, so that neither ever names a file that is not there yet


class Permissions(Struct, frozen=True):
    """What a build may do to files that are not its own. Names are from the output folder."""

    force: bool = False
    merged: frozenset[str] = frozenset()  # its own version keeps all that these hold, so they need no force
    borrowed: frozenset[str] = frozenset()  # the same, but they stay the owner's and are never removed
    replaced: frozenset[str] = frozenset()  # others' sitemaps, which go with force
    keeps: Callable[[str], bool] | None = None  # the files that are no part of this job, even if Twinmap wrote them


def publish(out: Path, staged: Path, marks: Mapping[str, str], changed: Mapping[str, str], may: Permissions) -> int:
    """`marks` has every address of the site, and `changed` what each staged file replaces. Gives the number removed."""
    in_order = load_marks(out)
    before, after = set(in_order), set(marks.values())
    gone = names_gone(out, before, after)
    if may.keeps:
        kept = {name_hash(name) for name in gone if may.keeps(name)}
        gone = [name for name in gone if name_hash(name) not in kept]
        after.update(entry for entry in before if name_hash_in(entry) in kept)
    digests = {name: digest_of_file(f"{out}/{name}") for name in gone}
    stale = {name: digest for name, digest in digests.items() if mark(name, digest) in before}
    if may.borrowed:
        after -= {entry for url, entry in marks.items() if file_of(url) in may.borrowed}
    # Whatever has touched a withdrawn page since, such as a minifier, its text must not stay public.
    withdrawn = {} if may.keeps else {name: digest for name, digest in digests.items() if name not in stale}
    dropped = may.replaced.difference(map(file_of, marks)) if may.replaced else ()
    others = withdrawn | {name: digest_of_file(f"{out}/{name}") for name in dropped}
    foreign = [name for name in not_ours(changed, before) if name not in may.merged | may.borrowed]
    stale |= others
    problems = [] if may.force else list(needs_force(out, foreign, withdrawn, others.keys() - withdrawn))
    for name in in_the_way(staged, out, "", stale):
        problems.append(error("foreign-file", str(out / name), "this is in the way of the site's own", "move it"))
    if problems:
        raise Failure(*problems)
    if new := after - before:
        in_order = sorted([*in_order, *new])  # which is quick, as most are in order already
        save_record(out, in_order)  # if this build is killed, the next still knows every file as ours
    respelt = respell(out, stale, map(file_of, marks)) if stale else ()
    move(str(staged), str(out), is_top=True)
    for name in stale.keys() - respelt:
        remove(out, name, stale[name])
    if len(in_order) > len(after):
        save_record(out, filter(after.__contains__, in_order))
    return len(stale)


def not_ours(changed: Mapping[str, str], record: set[str]) -> list[str]:
    """The files that would be replaced, and that no build wrote."""
    doubtful = [name for name, old in changed.items() if old and mark(name, old) not in record]
    # By its bytes alone: on a disk that ignores letter case, our own file may answer to another name.
    ours = set(map(digest_in, record)) if doubtful else set()
    return [name for name in doubtful if changed[name] not in ours]


def needs_force(
    out: Path, foreign: Iterable[str], withdrawn: Iterable[str], sitemaps: Iterable[str]
) -> Iterator[Problem]:
    for names, message, hint in (
        (
            foreign,
            "Twinmap did not write this file, and would overwrite it",
            "pass --force to replace it (rules in robots.txt are kept), or build into another folder",
        ),
        (
            withdrawn,
            "the site no longer publishes this file, but something else has changed it since the last build",
            "pass --force to remove it, or move it away",
        ),
        (
            sorted(sitemaps),
            "this sitemap would disagree with the new ones",
            "pass --force to remove it, or name it in extra under [sitemap] to keep it",
        ),
    ):
        yield from (error("foreign-file", str(out / name), message, hint) for name in islice(names, 20))


def names_gone(out: Path, before: set[str], after: set[str]) -> list[str]:
    """The files that a build wrote and the site no longer has. The record holds only hashes, so this takes a walk."""
    gone = set(map(name_hash_in, before - after)).difference(map(name_hash_in, after - before))
    if gone:  # a killed build leaves a name in the record twice
        gone.difference_update(map(name_hash_in, after))
    names, top = list[str](), os.path.join(out, "")
    for folder, folders, found in os.walk(top) if gone else ():
        folders[:] = [name for name in folders if name not in (BUILD_FOLDER, ".git")]
        prefix = os.path.join(folder, "")[len(top) :].replace(os.sep, "/")
        names += (prefix + name for name in found if name_hash(prefix + name) in gone)
    return names


def respell(out: Path, stale: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """Where the disk ignores letter case, a stale name may be a wanted file's old spelling: rename, never remove."""
    spellings = {name.casefold(): name for name in wanted}
    found = []
    for old in stale:
        if (new := spellings.get(old.casefold())) and is_one_entry(out / old, out / new):
            found.append(old)
            folder = out
            for before, after in zip(old.split("/"), new.split("/"), strict=True):
                if before != after:
                    os.rename(folder / before, folder / after)
                folder /= after
    return found


def is_one_entry(first: Path, second: Path) -> bool:
    return os.path.lexists(second) and os.path.samestat(first.lstat(), second.lstat())


def in_the_way(staged: Path, out: Path, prefix: str, stale: Mapping[str, str]) -> Iterator[str]:
    """Another's file where we need a folder, or the reverse."""
    for entry in os.scandir(staged / prefix):
        name = prefix + entry.name
        if not os.path.lexists(target := out / name):
            continue
        if entry.is_dir() and target.is_dir():
            yield from in_the_way(staged, out, f"{name}/", stale)
        elif entry.is_dir() and name not in stale:
            yield name
        elif target.is_dir():
            inside = (file.relative_to(out).as_posix() for file in target.rglob("*") if not file.is_dir())
            yield from [name] if any(file not in stale for file in inside) else []


def move(source: str, target: str, is_top: bool = False) -> None:
    """Every rename is atomic, and a folder that is wholly new moves in one."""
    with os.scandir(source) as found:
        entries = sorted(found, key=lambda entry: (is_top and entry.name in LAST, entry.name == LAST[-1]))
    for entry in entries:
        path = os.path.join(target, entry.name)
        if entry.is_dir() and os.path.isdir(path):
            move(entry.path, path)
            continue
        if os.path.isdir(path):  # holds only stale files of ours
            from shutil import rmtree

            rmtree(path)
        elif entry.is_dir() and os.path.lexists(path):
            os.remove(path)
        os.replace(entry.path, path)


def remove(out: Path, name: str, digest: str) -> None:
    if digest_of_file(f"{out}/{name}") == digest:
        (out / name).unlink()
    with suppress(OSError):  # stops at the first folder that holds anything
        for folder in list(Path(name).parents)[:-1]:
            (out / folder).rmdir()
