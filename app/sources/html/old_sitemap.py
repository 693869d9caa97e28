"""Reads the sitemaps that a generator left in its folder, and remembers what they said once ours replace them."""

import gzip
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from zlib import error as ZlibError

from msgspec import Struct, json

from ...disk.paths import is_within
from ...disk.record import name_hash
from ...disk.state import BUILD_FOLDER, Versioned, load_versioned, replace_file
from ...model.protocol import MAX_BYTES
from .links import Files, bases_in, link_of

FORMAT = 1
NAME = f"{BUILD_FOLDER}/sitemap.json"
MAIN = "sitemap.xml"
NAMED_LIKE_ONE = re.compile(r"sitemap[\w.-]*\.xml(?:\.gz)?", re.I).fullmatch


class OldSitemap(Struct):
    files: list[str] = []  # from the folder
    links: list[str] = []  # the full address of each page that they list
    is_list: bool = False  # sitemap.xml is a list of pages, not an index
    mtime: float = 0


class Choices(Versioned, frozen=True):
    """What the generator's sitemap decided. The folder is public, so names are kept only as hashes."""

    listed: frozenset[str] = frozenset()  # paths, as it spelled them
    omitted: frozenset[str] = frozenset()  # files that the owner left out of it
    is_list: bool = False
    has_gzip_twin: bool = False

    def lists(self, path: str) -> bool:
        return bool(self.listed) and name_hash(path) in self.listed

    def omits(self, file: str) -> bool:
        return bool(self.omitted) and name_hash(file) in self.omitted


def load_choices(folder: str) -> Choices:
    path = Path(folder, NAME)
    return load_versioned(path, str(path), Choices, FORMAT, "run the site's generator again") or Choices(FORMAT)


def save_choices(folder: str, choices: Choices) -> None:
    if choices != Choices(FORMAT):
        replace_file(Path(folder, NAME), [json.encode(choices, order="deterministic"), b"\n"], durable=True)
    else:
        Path(folder, NAME).unlink(missing_ok=True)


def read_old_sitemap(folder: str, pages: Files, ours: Collection[str], kept: Iterable[str]) -> OldSitemap:
    """Those at the top of the folder and those that they list, apart from `ours` and the addresses in `kept`."""
    old, spared = OldSitemap(), tuple(url.rpartition("/")[2] for url in kept)
    queue = [name for name in sorted(os.listdir(folder)) if NAMED_LIKE_ONE(name) and name not in (*ours, *spared)]
    for name in queue:
        is_index, links = read_locs(Path(folder, name))
        # One that lists another site's pages, or an application's, is not the generator's.
        if name.startswith(MAIN) or is_index or any(any(bases_in(link, pages)) for link in links[:100]):
            old.files.append(name)
            old.mtime = max(old.mtime, os.stat(Path(folder, name)).st_mtime)
            old.is_list |= name == MAIN and not is_index
            if is_index:
                children = (child_file(folder, link) for link in links)
                queue += (child for child in dict.fromkeys(children) if child and child not in (*queue, *ours))
            else:
                old.links += links
    old.links = list(dict.fromkeys(old.links))
    return old


def child_file(folder: str, link: str) -> str:
    """The longest ending of a sitemap's address that is a file in the folder."""
    parts = link.split("/")[3:]
    for name in ("/".join(parts[start:]) for start in range(len(parts))):
        path = os.path.join(folder, name)
        if name.endswith((".xml", ".xml.gz")) and os.path.isfile(path) and is_within(os.path.realpath(path), folder):
            return name
    return ""


def read_locs(path: Path) -> tuple[bool, list[str]]:
    """Whether it is an index, and its addresses. One that cannot be read lists nothing."""
    from lxml import etree

    with suppress(OSError, EOFError, ZlibError, etree.XMLSyntaxError):
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            root = etree.fromstring(
                file.read(MAX_BYTES).lstrip(), etree.XMLParser(recover=True, resolve_entities=False)
            )
        if root is not None:
            links = (link_of(entry.findtext("{*}loc") or "", "") for entry in root.iterchildren(etree.Element))
            return str(root.tag).endswith("sitemapindex"), [link for link in links if link]
    return False, []
