"""Moves staged files into the output folder, and removes the stale ones that are ours."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..disk.state import BUILD_FOLDER
from ..model.problems import Failure, error
from .record import load_record, mark, name_hash, save_record
from .stage import Staged, digest_of_file

LAST = ("robots.txt", "sitemap.xml")  # moved last, so that neither ever names a file that is not there yet


def publish(out: Path, staged: Path, files: Sequence[Staged], force: bool) -> int:
    """Returns how many files were removed."""
    before = load_record(out)
    after = {mark(file.name, file.digest) for file in files}
    stale = stale_files(out, before, after)
    changed = {file.name: file.published for file in files if file.digest != file.published}
    # By its bytes alone: on a disk that ignores letter case, our own file may answer to another name.
    ours = {entry[17:] for entry in before} if any(changed.values()) else set()
    foreign = [name for name, published in changed.items() if published and published not in ours]
    blocked = list(in_the_way(staged, out, "", stale))
    if (foreign and not force) or blocked:
        message = "Twinmap did not write this file, and would overwrite it"
        hint = "pass --force to replace it (rules in robots.txt are kept), or build into another folder"
        raise Failure(
            *(error("foreign-file", str(out / name), message, hint) for name in ([] if force else foreign[:20])),
            *(
                error("foreign-file", str(out / name), "this is in the way of the site's own", "move it")
                for name in blocked
            ),
        )
    if after != before:
        save_record(out, before | after)  # if this build is killed, the next still knows every file as ours
    respelt = respell(out, stale, [file.name for file in files]) if stale else ()
    move(str(staged), str(out), is_top=True)
    for name in stale.keys() - respelt:
        remove(out, name, stale[name])
    if not before <= after:
        save_record(out, after)
    return len(stale)


def stale_files(out: Path, before: set[str], after: set[str]) -> dict[str, str]:
    """Our files that the site no longer has, with their digests. One that someone has since replaced is theirs."""
    gone = {entry[:16] for entry in before - after}
    if gone:
        gone -= {entry[:16] for entry in after}
    stale = {}
    for folder, folders, names in os.walk(out) if gone else ():
        folders[:] = [name for name in folders if name not in (BUILD_FOLDER, ".git")]
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(out).parts)
        for name in (prefix + name for name in names):
            if name_hash(name) in gone and mark(name, digest := digest_of_file(f"{out}/{name}")) in before:
                stale[name] = digest
    return stale


def respell(out: Path, stale: Iterable[str], wanted: Collection[str]) -> list[str]:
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
