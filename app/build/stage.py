"""Renders outputs into a staging folder, keeping only those that differ from what is published."""

import os
import shutil
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from ..disk.read import unreadable
from ..disk.record import digest_of_file
from ..model.problems import Failure, Problem, error
from ..model.urls import file_of
from ..outputs import File, Outputs
from ..workers import batches


class Staged(Struct, frozen=True, array_like=True, gc=False):
    name: str
    digest: str
    published: str  # the digest of the file that is there now, or ""
    inputs: int  # a fingerprint of what it was made from, or 0


class Staging(Struct, frozen=True):
    outputs: Outputs
    out: str
    folder: str
    is_empty: bool  # nothing is published yet, so there is nothing to compare with


def stage(staging: Staging, urls: Sequence[str]) -> tuple[list[Staged], list[Problem]]:
    """Render these addresses and write those that changed. Raises OSError."""
    files, problems = list[Staged](), list[Problem]()
    # Each step runs for several pages in a row, so that its code stays in the processor's cache: a quarter faster.
    for few in batches(urls, 25):
        staging.outputs.read_ahead(few)
        for name, content, inputs in list(rendered(staging.outputs, few, problems)):
            try:
                files.append(Staged(*write(staging, name, content), inputs))
            except Failure as failure:
                problems += failure.problems
    return files, problems


def rendered(outputs: Outputs, urls: Sequence[str], problems: list[Problem]) -> Iterator[tuple[str, bytes | File, int]]:
    for url in urls:
        output = outputs.get(url)
        assert output, url
        try:
            if isinstance(output, File):
                yield file_of(url), output, 0
            else:
                result = output.render()
                problems += result.problems
                yield file_of(url), result.data, outputs.fingerprint_of(output)
        except Failure as failure:
            problems += failure.problems


def write(staging: Staging, name: str, content: bytes | File) -> tuple[str, str, str]:
    """Gives the name, the digest, and the digest of the published file."""
    published = "" if staging.is_empty else digest_of_file(f"{staging.out}/{name}")
    if isinstance(content, bytes):
        if (digest := xxh3_64_hexdigest(content)) != published:
            with create(staging.folder, name) as file:
                file.write(content)
        return name, digest, published
    source = os.path.join(staging.outputs.site.settings.origin.root, content.path)
    try:
        os.close(os.open(source, os.O_RDONLY))
    except OSError as fault:
        raise unreadable(content.path, fault) from None
    if published and digest_of_file(source) == published:
        return name, published, published
    with create(staging.folder, name) as file, open(source, "rb") as original:
        shutil.copyfileobj(original, file)
    return name, digest_of_file(f"{staging.folder}/{name}"), published


def create(folder: str, name: str) -> BinaryIO:
    path = f"{folder}/{name}"
    try:
        parent = path[: path.rfind("/")]
        try:
            os.mkdir(parent)
        except FileNotFoundError:
            os.makedirs(parent, exist_ok=True)
        except FileExistsError:
            pass
        return open(path, "xb")
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        # The tree has settled every clash that all disks share.
        message = "two addresses need this one name on disk, perhaps because they differ only in letter case"
        raise Failure(error("clash", name, message, "rename one of the two pages or files")) from None
