"""Reads the HTML files of a folder on all cores, skipping those that have not changed."""

import os
import time
from collections.abc import Iterable, Sequence
from sys import intern

from msgspec import msgpack
from msgspec.structs import force_setattr, replace

from ...disk.read import read_file
from ...disk.stamps import settled_stamp, stamp_now
from ...disk.state import load_cache, save_cache
from ...disk.texts import put_aside, with_data
from ...model.problems import Failure
from ...model.urls import encode
from ...workers import Advance, batches, spread, tapering
from .links import FOLDER
from .page import HtmlPage, read_page

BATCH = 50
PAGES = msgpack.Decoder(list[HtmlPage])


def scan_html(
    folder: str, files: Iterable[str], state: str, zone: str, with_text: bool, advance: Advance | None = None
) -> dict[str, HtmlPage]:
    """Each page by its file. `state` is the folder that holds the state folder."""
    key = os.fsencode(folder), zone, with_text
    known: dict[str, HtmlPage] = {}
    for part in load_cache(state, "html", key, list[HtmlPage]):
        known |= by_file(part)
    pages = {file: known.get(file) or HtmlPage(file) for file in files}
    stale = [file for file, page in pages.items() if not page.stamp or page.stamp != stamp_now(f"{folder}/{file}")]
    has_changed = bool(stale) or len(pages) != len(known)
    del known
    jobs = tapering(stale, BATCH)
    for done, batch in enumerate(spread(read_batch, (folder, zone, with_text), jobs), 1):
        pages |= by_file(PAGES.decode(batch))
        if advance:
            advance("Reading", done, len(jobs))
    if has_changed and pages:
        save_cache(state, "html", key, (list(map(whole, few)) for few in batches(list(pages.values()), 200)))
    return pages


def make_small(pages: Sequence[HtmlPage]) -> None:
    """Put their text aside, and keep one string for each address, however many pages link to it."""
    put_aside(page.text for page in pages)
    for page in pages:
        force_setattr(page, "links", tuple(map(intern, page.links)))


def whole(page: HtmlPage) -> HtmlPage:
    """With its text, as a cache needs it."""
    return replace(page, text=with_data(page.text)) if page.text else page


def by_file(pages: list[HtmlPage]) -> dict[str, HtmlPage]:
    make_small(pages)
    return {page.file: page for page in pages}


def read_batch(shared: tuple[str, str, bool], files: Sequence[str]) -> bytes:
    folder, zone, with_text = shared
    pages = []
    for file in files:
        try:
            data, stat = read_file(folder, file)
            pages.append(read_page(data, FOLDER + encode(file), file, zone=zone, with_text=with_text))
            force_setattr(pages[-1], "stamp", settled_stamp(stat, time.time()))
        except Failure as failure:
            pages.append(HtmlPage(file, fault=failure.problems[0].message))
    return msgpack.encode(pages)
