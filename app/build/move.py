"""Moves staged files into the output folder, and removes stale ones, never through a symbolic link."""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..disk.record import digest_of_file

LAST = ("robots.txt", "sitemap.xml")  # moved last, so that neither ever names a file that is not there yet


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


def in_the_way(staged: Path, out: Path, prefix: str, stale: Container[str]) -> Iterator[str]:
    """Another's file where we need a folder, the reverse, or a symbolic link to a folder."""
    for entry in os.scandir(staged / prefix):
        name = prefix + entry.name
        if not os.path.lexists(target := out / name):
            continue
        if target.is_symlink() and target.is_dir():
            yield name
        elif entry.is_dir() and target.is_dir():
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
