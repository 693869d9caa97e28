"""The record of what `build` wrote into a folder. The folder is public, so the record holds only hashes."""

from collections.abc import Iterable
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from ..disk.state import BUILD_FOLDER, Versioned, load_versioned, save_versioned

FORMAT = 1
NAME = f"{BUILD_FOLDER}/record.json"


class BuildRecord(Versioned, frozen=True):
    files: list[str]  # "NAME:BYTES", both hashed. During a build, a name is there with its old and its new bytes


def name_hash(name: str) -> str:
    return xxh3_64_hexdigest(name.encode(errors="replace"))


def mark(name: str, digest: str) -> str:
    return f"{name_hash(name)}:{digest}"


def load_record(out: Path) -> set[str]:
    remedy = "delete it, and build with --force"
    record = load_versioned(out / NAME, str(out / NAME), BuildRecord, FORMAT, remedy)
    return set(record.files) if record else set()


def save_record(out: Path, marks: Iterable[str]) -> None:
    save_versioned(out / NAME, BuildRecord(FORMAT, sorted(marks)))
