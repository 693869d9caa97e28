"""Measures the Flask extension on a large source, beside xml-sitemap-writer: python bench/source.py [ENTRIES]"""

import gzip
import math
import re
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from flask import Flask
from flask.testing import FlaskClient
from lxml import etree, html
from measure import row
from sites import BASE_URL
from xml_sitemap_writer import XMLSitemap

from twinmap import Entry, Twinmap

DAYS = [str(date(2020, 1, 1) + timedelta(number)) for number in range(1500)]


def products(count: int) -> Iterator[tuple[str, str]]:
    return ((f"/shop/aisle-{number % 40}/product-{number}", DAYS[number % 1500]) for number in range(count))


def listed_in(data: bytes) -> int:
    urls = len(etree.fromstring(data))
    assert urls <= 50_000 and len(data) <= 52_428_800
    return urls


def walk_map(web: FlaskClient) -> tuple[int, int]:
    """The pages that the map leads to, and the most clicks to one."""
    level, seen, pages, clicks = {"/map/"}, {"/map/"}, 0, 0
    while level:
        links = [
            html.fromstring(web.get(path).data).xpath("//main//a/@href[not(starts-with(., '#'))]") for path in level
        ]
        assert max(map(len, links)) <= 100
        pages += sum(not link.startswith("/map/") for own in links for link in own)
        level = {link.partition("#")[0] for own in links for link in own if link.startswith("/map/")} - seen
        seen |= level
        clicks += 1
    return pages, clicks


def main(count: int, folder: Path) -> None:
    app = Flask("shop", root_path=str(folder), instance_path=str(folder / "instance"))
    maps, web = Twinmap(app, base_url=BASE_URL), app.test_client()

    @maps.source
    def entries() -> Iterator[Entry]:
        for number, (path, day) in enumerate(products(count)):
            yield Entry(path, f"Product {number}", f"What product {number} is, and who would want it.", day)

    start = time.perf_counter()
    maps.refresh(wait=True)
    assert web.get("/map").status_code == 200
    loaded = time.perf_counter() - start
    files = re.findall(f"<loc>{BASE_URL}(.*?)</loc>", web.get("/sitemap.xml").text)
    for file in files:
        (folder / f"{file[1:]}.gz").write_bytes(web.get(file, headers={"Accept-Encoding": "gzip"}).data)
    written = time.perf_counter() - start - loaded
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    assert sum(listed_in(gzip.decompress(file.read_bytes())) for file in folder.glob("*.gz")) == count + 1

    start = time.perf_counter()
    with XMLSitemap(str(folder), BASE_URL) as sitemap:
        for path, day in products(count):
            sitemap.add_url(path, lastmod=day)
    theirs = time.perf_counter() - start

    pages, clicks = walk_map(web)
    assert pages == count and clicks <= max(2, math.ceil(math.log(count, 32)))
    row("Entries", "To a live map, s", "Gzipped sitemaps, s", "Peak MB", "Clicks", "xml-sitemap-writer, s")
    row(*["---"] * 6)
    row(f"{count:,}", loaded, written, round(peak), clicks, theirs)
    print(f"\nWriting is {theirs / written:.1f}x as fast; with the tree and map, {theirs / (loaded + written):.1f}x.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(temporary))
