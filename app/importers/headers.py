"""Reads a page's front matter again, for the keys that only another generator's rules need."""

from functools import lru_cache
from typing import Any

from ..disk.read import read_bytes
from ..frontmatter.values import is_absent
from ..model.problems import Failure
from ..sources.markdown.read import digest_of, split_page

Header = dict[str, Any]


class FileChanged(Exception):
    """The file is no longer the one that was scanned."""


@lru_cache(maxsize=50_000)
def read_again(root: str, path: str, digest: int, only_with: bytes) -> Header:
    """Remembered, so that a server reads each version once, and keeps the last good one."""
    try:
        data = read_bytes(root, path)
    except Failure:
        raise FileChanged from None
    if digest_of(data) != digest:
        raise FileChanged
    return with_lower_keys(split_page(data, path).values) if not only_with or only_with in data.lower() else {}


def with_lower_keys(values: Any) -> Header:
    pairs = values.items() if isinstance(values, dict) else ()
    return {str(key).lower(): value for key, value in pairs if not is_absent(value)}


def header_text(header: Header, key: str) -> str:
    return str(header.get(key, "")).strip()
