"""The record of what `build` wrote into a folder. The folder is public, so the record holds only hashes."""

import os
from collections.abc import Iterable
from pathlib import Path

from xxhash import xxh3_64, xxh3_64_hexdigest

from .state import BUILD_FOLDER, Versioned, load_versioned, save_versioned

FORMAT = 1
NAME = f"{BUILD_FOLDER}/record.json"


class BuildRecord(Versioned, frozen=True):
    files: list[str]  # "NAME:BYTES", both hashed. During a build, a name is there with its old and its new bytes


def name_hash(name: str) -> str:
    return xxh3_64_hexdigest(name.encode(errors="replace"))


def mark(name: str, digest: str) -> str:
    return f"{name_hash(name)}:{digest}"


def name_hash_in(mark: str) -> str:
    return mark[:16]


def digest_in(mark: str) -> str:
    return mark[17:]


def load_marks(out: Path) -> list[str]:
    remedy = "delete it, and build with --force"
    record = load_versioned(out / NAME, str(out / NAME), BuildRecord, FORMAT, remedy)
    return record.files if record else []


def load_record(out: Path) -> set[str]:
    return set(load_marks(out))


def save_record(out: Path, marks: Iterable[str]) -> None:
    save_versioned(out / NAME, BuildRecord(FORMAT, sorted(marks)))


def digest_of_file(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            digest = xxh3_64()
            while block := file.read(1 << 16):
                digest.update(block)
            return digest.hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        if os.path.isdir(path):  # which Windows reports as a denied permission
            return ""
        raise


def is_ours(out: Path, name: str, record: set[str]) -> bool:
    """Whether the file there is still the one that we wrote."""
    return bool(record) and mark(name, digest_of_file(f"{out}/{name}")) in record
