"""Renders outputs into a staging folder, keeping only those that differ from what is published."""

import os
import shutil
from collections.abc import Sequence
from typing import BinaryIO

from msgspec import Struct
from xxhash import xxh3_64, xxh3_64_hexdigest

from ..outputs import File, Outputs
from ..problems import Failure, Problem, error
from ..sources import unreadable
from ..tree.urls import file_of


class Staging(Struct, frozen=True):
    outputs: Outputs
    out: str
    folder: str
    is_empty: bool  # nothing is published yet, so there is nothing to compare with


def digest_of_file(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            digest = xxh3_64()
            while block := file.read(1 << 16):
                digest.update(block)
            return digest.hexdigest()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""


def stage(staging: Staging, urls: Sequence[str]) -> tuple[list[tuple[str, str, str]], list[Problem]]:
    """Each file's name, its digest and that of the published one, with the problems met. Raises OSError."""
    files, problems = [], list[Problem]()
    root = staging.outputs.site.settings.origin.root
    for url in urls:
        name, output = file_of(url), staging.outputs.get(url)
        assert output, url
        try:
            if isinstance(output, File):
                source = os.path.join(root, output.path)
                try:
                    os.close(os.open(source, os.O_RDONLY))
                except OSError as fault:
                    raise unreadable(output.path, fault) from None
                data, digest = None, digest_of_file(source)
            else:
                rendered = output.render()
                problems += rendered.problems
                data, digest = rendered.data, xxh3_64_hexdigest(rendered.data)
            published = "" if staging.is_empty else digest_of_file(f"{staging.out}/{name}")
            if published != digest:
                with create(staging.folder, name) as file:
                    if data is None:
                        with open(source, "rb") as original:
                            shutil.copyfileobj(original, file)
                    else:
                        file.write(data)
            files.append((name, digest, published))
        except Failure as failure:
            problems += failure.problems
    return files, problems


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
        message = "two addresses need this one name on disk, perhaps because they differ only in letter case"
        raise Failure(error("clash", name, message, "rename one of the two pages or files")) from None
