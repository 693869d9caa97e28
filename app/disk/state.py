"""The state folder, SITE/.twinmap/: disposable caches, and the user's own data."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json, msgpack
from xxhash import xxh3_64_digest, xxh3_64_intdigest

from ..model.problems import Failure, error
from .libraries import library_versions
from .read import read_bytes

FOLDER = ".twinmap"

Kind = TypeVar("Kind")


class Versioned(Struct, frozen=True):
    """The base of every file that must stay readable in later releases."""

    format: int


Data = TypeVar("Data", bound=Versioned)


def fingerprint(*values: object) -> int:
    return xxh3_64_intdigest(msgpack.encode(values))


@cache
def code_version() -> int:
    """Changes with Twinmap and its libraries, so that no cache outlives the code that filled it.

    Our own version is a hash of the source, since every checkout between two releases has the same number.
    """
    sources = {}
    for at, folders, names in os.walk(Path(__file__).parents[1]):
        folders[:] = set(folders) - {"__pycache__"}
        sources.update({(at, name): read_bytes(at, name) for name in names if name.endswith((".py", ".po"))})
    return fingerprint([sources[file] for file in sorted(sources)], library_versions())


def replace_file(path: Path, parts: Iterable[bytes], *, durable: bool = False) -> None:
    """Write beside `path` and rename, so that a reader never sees half a file."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def state_folder(root: str) -> Path:
    folder = Path(root, FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    ignore = folder / ".gitignore"
    if not ignore.exists():
        replace_file(ignore, [b"*\n"])
    return folder


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for, and hold, a lock between processes. The system releases it if the holder is killed."""
    from fasteners import InterProcessLock

    with InterProcessLock(path):
        yield


def save_cache(root: str, name: str, key: object, parts: Iterable[object]) -> None:
    """Each part has its own checksum, so that a large cache is never in memory twice."""
    salt = fingerprint(code_version(), key)

    def framed() -> Iterator[bytes]:
        for data in map(msgpack.encode, parts):
            yield len(data).to_bytes(4) + xxh3_64_digest(data, salt)
            yield data

    with suppress(OSError):  # a read-only site is only slower
        replace_file(state_folder(root) / f"{name}.cache", framed())


def load_cache(root: str, name: str, key: object, kind: type[Kind]) -> Iterator[Kind]:
    """The parts that were saved under this key, up to the first damaged one."""
    with suppress(OSError), Path(root, FOLDER, f"{name}.cache").open("rb") as file:
        salt, decoder = fingerprint(code_version(), key), msgpack.Decoder(kind)
        size = os.fstat(file.fileno()).st_size
        while head := file.read(12):
            data = file.read(min(int.from_bytes(head[:4]), size))
            if xxh3_64_digest(data, salt) != head[4:]:
                return
            yield decoder.decode(data)


def load_versioned(path: Path, name: str, kind: type[Data], newest: int, remedy: str) -> Data | None:
    """A file of the user's data, or None if there is none yet. One that cannot be read is never written over."""
    try:
        data = path.read_bytes()
        if json.decode(data, type=Versioned).format > newest:
            raise Failure(error("state", name, "a newer Twinmap wrote this file", "upgrade Twinmap"))
        return json.decode(data, type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, DecodeError, UnicodeError) as fault:
        raise Failure(error("state", name, f"the file cannot be read: {fault}", remedy)) from None


def save_versioned(path: Path, data: Versioned) -> None:
    replace_file(path, [json.encode(data), b"\n"], durable=True)


BUILD_FOLDER = ".twinmap-build"
"""Marks a folder that `build` wrote into."""
