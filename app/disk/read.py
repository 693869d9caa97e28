"""Reads the files that people write, with a clear error where one cannot be read."""

import os

from ..model.problems import Failure, error

MAX_FILE_BYTES = 10 * 1024 * 1024
SAVE_AS_UTF8 = 'save it again, choosing "UTF-8" as the encoding'
READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # without a file object, a small file takes half the time


def read_file(root: str, path: str) -> tuple[bytes, os.stat_result]:
    """The bytes, and the file's state from before they were read, so that a save meanwhile shows next time."""
    try:
        file = os.open(f"{root}/{path}", READ)
        try:
            stat = os.fstat(file)
            if stat.st_size <= MAX_FILE_BYTES:
                data = os.read(file, stat.st_size)
                while len(data) < stat.st_size and (more := os.read(file, stat.st_size)):
                    data += more
                return data, stat
        finally:
            os.close(file)
    except OSError as fault:
        raise unreadable(path, fault) from None
    raise Failure(error("too-large", path, "the file is over the limit of 10 MB", "split it into several pages"))


def read_bytes(root: str, path: str) -> bytes:
    return read_file(root, path)[0]


def unreadable(path: str, fault: OSError) -> Failure:
    hint = "check that it exists, and that this user may read it"
    return Failure(error("unreadable", path, f"cannot be read: {fault.strerror}", hint))


def refuse_binary(data: bytes, path: str) -> None:
    if 0 in data:
        raise Failure(error("encoding", path, "the file is binary or UTF-16, not UTF-8 text", SAVE_AS_UTF8, 1))


def decode(data: bytes, path: str) -> str:
    """UTF-8 text with plain line ends."""
    refuse_binary(data, path)
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        raise Failure(error("encoding", path, "the file is not UTF-8 text", SAVE_AS_UTF8, line)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(root: str, path: str) -> str:
    return decode(read_bytes(root, path), path)
