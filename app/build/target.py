"""Opens the output folder for one build: its lock, its staging folder, and what the last build left in it."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path

from msgspec import Struct

from ..disk.record import NAME, FolderRecord
from ..disk.state import BUILD_FOLDER, locked
from ..memory import Memory, Receipt
from ..model.settings import Settings
from ..model.urls import file_of
from ..workers import batches, forks_at_hand, started

FILES_A_JOB = 500
FILES_WORTH_WORKERS = 5000


class Written(Receipt, frozen=True, array_like=True, gc=False):
    """For a file that is copied, `inputs` is the stamp of its source."""

    mark: str  # as in the folder's record
    stamp: int  # of the file in the output folder


class Target(Struct, frozen=True):
    out: Path
    staging: Path  # inside the output folder, so that files move from it by rename
    record: FolderRecord
    memory: Memory[Written]
    altered: Iterator[str]  # the addresses whose files are not as the last build left them
    # Done as soon as the workers have begun to write, or else at the end: 0.3 s less at 100,000 pages.
    deferred: ExitStack


def published_stamp(stat: os.stat_result) -> int:
    """Without the ctime, which the move out of the staging folder changes."""
    return hash((stat.st_size, stat.st_mtime_ns, stat.st_ino))


@contextmanager
def opened(settings: Settings) -> Iterator[Target]:
    """Workers look at the published files while the caller reads the site.

    Each page has a folder of its own, so 100,000 that have left the system's cache take 3 s, much of it in waiting.
    """
    origin = settings.origin
    out = Path(origin.output)
    with staging_folder(out) as staging:
        memory = Memory(origin.state, "build", os.fsencode(out), Written)  # a path may not be text
        workers = forks_at_hand() if len(memory.notes) >= FILES_WORTH_WORKERS else 0
        jobs = batches(list(memory.notes), FILES_A_JOB)
        with started(workers, altered_among, (str(out), memory.notes), jobs) as found, ExitStack() as deferred:
            yield Target(out, staging, FolderRecord(out, settings), memory, chain.from_iterable(found), deferred)


def altered_among(shared: tuple[str, Mapping[str, Written]], urls: Sequence[str]) -> list[str]:
    (out, notes), altered = shared, []
    for url in urls:
        try:
            if notes[url].stamp != published_stamp(os.stat(f"{out}/{file_of(url)}")):
                altered.append(url)
        except OSError:
            altered.append(url)
    return altered


@contextmanager
def staging_folder(out: Path) -> Iterator[Path]:
    """One build has it at a time."""
    own = out / BUILD_FOLDER
    folder = own / "staging"
    new_folders = list(takewhile(lambda above: not above.exists(), (out, *out.parents)))
    own.mkdir(parents=True, exist_ok=True)
    with locked(own / "lock"):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed build left
        for leftover in own.glob("*.tmp"):
            leftover.unlink()
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            if not (out / NAME).exists():  # a first build that failed leaves nothing
                with suppress(OSError):
                    (own / "lock").unlink()
                    for made in (own, *new_folders):
                        made.rmdir()
