"""Renders outputs into a staging folder, keeping only those that differ from what is published."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct, msgpack
from xxhash import xxh3_64_hexdigest

from ..disk.read import unreadable
from ..disk.record import digest_in, digest_of_file, mark
from ..disk.stamps import settled_stamp, stamp_now
from ..memory import Memory, ReceiptFields, receipt_fields
from ..model.problems import Failure, Problem, error
from ..model.urls import file_of
from ..outputs import File, Outputs
from ..workers import batches
from .target import Written, published_stamp

CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class Batch(Struct, frozen=True, array_like=True):
    planned: list[str] = []  # the addresses of a job that had to find them itself
    written: dict[str, Written] = {}  # by url
    replaces: dict[str, str] = {}  # the name of each staged file -> the digest of the one that is there now, or ""
    problems: list[Problem] = []  # of the outputs that failed


BATCH = msgpack.Decoder(Batch)
Job = Sequence[str] | Callable[[Outputs], Iterable[str]]


class Staging(Struct, frozen=True):
    outputs: Outputs
    memory: Memory[Written]
    out: str
    folder: str
    is_empty: bool  # nothing is published yet, so there is nothing to compare with


def is_up_to_date(staging: Staging, url: str) -> bool:
    """The memory holds only the files that are as they were published."""
    site, memory = staging.outputs.site, staging.memory
    if memory.current(staging.outputs, url):
        return True
    note, path = memory.notes.get(url), site.static.get(url) or site.files.get(url)
    return bool(note and note.inputs and path and note.inputs == stamp_now(f"{site.settings.origin.root}/{path}"))


def stage(staging: Staging, job: Job) -> bytes:
    """Render the job's stale addresses and write those that changed. Gives a Batch, encoded. Raises OSError."""
    batch = Batch(list(job(staging.outputs))) if callable(job) else Batch()
    urls = [url for url in (batch.planned if callable(job) else job) if not is_up_to_date(staging, url)]
    # Each step runs for several pages in a row, so that its code stays in the processor's cache: a quarter faster.
    for few in batches(urls, 50):
        staging.outputs.read_ahead(few)
        for url, name, made in list(rendered(staging.outputs, few, batch.problems)):
            published = "" if staging.is_empty else digest_of_file(f"{staging.out}/{name}")
            try:
                if isinstance(made, File):
                    note = copy(staging, name, made, published)
                else:
                    note = Written(*made[1], *write(staging, name, made[0], published))
            except Failure as failure:
                batch.problems.extend(failure.problems)
                continue
            batch.written[url] = note
            if digest_in(note.mark) != published:
                batch.replaces[name] = published
    return msgpack.encode(batch)


def rendered(
    outputs: Outputs, urls: Sequence[str], problems: list[Problem]
) -> Iterator[tuple[str, str, File | tuple[bytes, ReceiptFields]]]:
    """Each address and its file's name, with the file to copy, or else the bytes and what they were made from."""
    for url in urls:
        output = outputs.get(url)
        assert output, url
        if isinstance(output, File):
            yield url, file_of(url), output
            continue
        try:
            result = output.render()
            yield url, file_of(url), (result.data, receipt_fields(outputs, output, result))
        except Failure as failure:
            problems += failure.problems


def write(staging: Staging, name: str, data: bytes, published: str) -> tuple[str, int]:
    """Gives the mark, and the stamp that the published file will have."""
    digest = xxh3_64_hexdigest(data)
    if digest == published:
        return mark(name, digest), published_stamp(os.stat(f"{staging.out}/{name}"))
    file = create(staging.folder, name)
    try:
        done = os.write(file, data)
        while done < len(data):
            done += os.write(file, data[done:])
        return mark(name, digest), published_stamp(os.fstat(file))
    finally:
        os.close(file)


def copy(staging: Staging, name: str, source: File, published: str) -> Written:
    path = os.path.join(staging.outputs.site.settings.origin.root, source.path)
    try:
        original = open(path, "rb")  # noqa: SIM115  # only a fault in opening it is the source's
    except OSError as fault:
        raise unreadable(source.path, fault) from None
    with original:
        stamp, target = settled_stamp(os.fstat(original.fileno()), time.time()), f"{staging.out}/{name}"
        if not published or digest_of_file(path) != published:
            with open(create(staging.folder, name), "wb") as file:
                shutil.copyfileobj(original, file)
            target = f"{staging.folder}/{name}"
            published = digest_of_file(target)
    return Written(stamp, None, (), mark(name, published), published_stamp(os.stat(target)))


def create(folder: str, name: str) -> int:
    path = f"{folder}/{name}"
    try:
        parent = path[: path.rfind("/")]
        try:
            os.mkdir(parent)
        except FileNotFoundError:
            os.makedirs(parent, exist_ok=True)
        except FileExistsError:
            pass
        return os.open(path, CREATE, 0o666)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        # The tree has settled every clash that all disks share.
        message = "two addresses need this one name on disk, perhaps because they differ only in letter case"
        raise Failure(error("clash", name, message, "rename one of the two pages or files")) from None
