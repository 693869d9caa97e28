"""Measures how soon a save shows in the page and both maps, and memory in a crawl: python bench/live.py [PAGES...]"""

import http.client
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
from lxml import html
from measure import row
from serving import get, running, settle
from sites import BASE_URL, make_site


def text_delays(site: Path, port: int, url: str) -> list[float]:
    """From the save of a new paragraph until the page has been fetched with it."""
    file, times = site / f"content{url.rstrip('/')}.md", []
    text = file.read_text()
    for number in range(10):
        start = time.perf_counter()
        file.write_text(f"{text}\n\nSave number {number}.\n")
        while f"Save number {number}.".encode() not in get(port, url):
            assert time.perf_counter() < start + 30, "the save never showed"
            time.sleep(0.002)
        times.append(time.perf_counter() - start)
        time.sleep(1)
    return times[1:]


def delays(site: Path, port: int, name: str, is_new: bool) -> list[float]:
    """From the save until the page, /map and the sitemap that lists the page have all been fetched changed."""
    times, sitemap = [], ""
    for number in range(6):
        stem = f"{name}-{number}" if is_new else name
        title, day = f"Saved {stem} {number}", f"2001-0{1 + is_new}-0{number + 1}"
        start = time.perf_counter()
        (site / f"content/{stem}.md").write_text(f"---\ntitle: {title}\nlastmod: {day}\nweight: -1\n---\nText.\n")
        while title.encode() not in get(port, f"/{stem}/"):
            assert time.perf_counter() < start + 30, "the save never showed"
            time.sleep(0.01)
        path = "/map"
        while title.encode() not in (shown := get(port, path)):  # on a large site the page lies in the first range
            path = html.fromstring(shown).xpath("//main//a/@href[starts-with(., '/map/')]")[0].partition("#")[0]
            assert time.perf_counter() < start + 30, "the save is not on the map"
        waited = time.perf_counter() - start
        # Finding the right file is the benchmark's trouble, so only that file's own fetch counts.
        for address in re.findall(r"<loc>(.*?)</loc>", get(port, "/sitemap.xml").decode()):
            start, sitemap = time.perf_counter(), address.removeprefix(BASE_URL)
            if f"/{stem}/</loc><lastmod>{day}".encode() in get(port, sitemap):
                times.append(waited + time.perf_counter() - start)
                break
        else:
            sys.exit("the save is in no sitemap")
        time.sleep(0.3)
    return times[1:]


def megabytes(process: psutil.Process) -> int:
    return round(max(member.memory_info().rss for member in process.children()) / 1e6)


def measure(site: Path, urls: list[str]) -> None:
    start = time.perf_counter()
    with running(site) as (port, process):
        ready = time.perf_counter() - start
        settle(process)
        text = text_delays(site, port, urls[-1])
        edit, new = delays(site, port, "edited", False), delays(site, port, "added", True)
        memory = [megabytes(process)]
        start = time.perf_counter()
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as crawler:
            for half in (urls[::2], urls[1::2]):
                for url in half:
                    crawler.request("GET", url, headers={"Accept-Encoding": "gzip"})
                    response = crawler.getresponse()
                    assert response.read() and response.status == 200, url
                memory.append(megabytes(process))
        pace = round(len(urls) / (time.perf_counter() - start))
        saves = (f"{statistics.median(times):.3f} (worst {max(times):.2f})" for times in (text, edit, new))
        row(f"{len(urls):,}", ready, *saves, pace, ", ".join(map(str, memory)))


if __name__ == "__main__":
    saves = "New text, s", "New title, s", "New page, s"
    row("Pages", "Start, s", *saves, "First visits a second", "MB before, half through, after a crawl")
    row(*["---"] * 7)
    for pages in map(int, sys.argv[1:] or (1_000, 10_000)):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), make_site(Path(folder), pages))
