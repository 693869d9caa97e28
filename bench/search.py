"""Times the map's search in Chromium, from a keystroke to the list laid out: python bench/search.py [PAGES]"""

import gzip
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright
from sites import make_site

TYPE = """async (query) => {
  const input = document.querySelector(".finder input"), started = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await null;
  document.querySelector(".matches").offsetHeight;
  return performance.now() - started;
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


def queries_for(index: bytes) -> list[str]:
    """Ten titles as they are typed, letter by letter, and words that match nothing, which cost two passes."""
    pages = json.loads(index)["pages"]
    titles = [page[0] for page in pages[:: max(len(pages) // 10, 1)]]
    return [title[:end] for title in titles for end in range(1, len(title) + 1)] + ["qqqqqq", "a e i o u qqqqqq"]


def measure(out: Path, queries: list[str]) -> tuple[float, list[float]]:
    """Milliseconds to the first answer, and for each query after it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(out))) as server, sync_playwright() as tool:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tab = tool.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(f"http://127.0.0.1:{server.server_port}/map/")
        started = time.perf_counter()
        tab.fill(".finder input", queries[0])
        tab.wait_for_selector("[role=option]")
        first = (time.perf_counter() - started) * 1000
        times = [tab.evaluate(TYPE, query) for query in queries]
        server.shutdown()
    return first, times


def main() -> None:
    pages = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as scratch:
        site, out = Path(scratch, "site"), Path(scratch, "out")
        make_site(site, pages)
        subprocess.run([sys.executable, "-m", "twinmap", "build", site, "-o", out, "--maps-only"], check=True)
        index = (out / "map" / "search.json").read_bytes()
        first, times = measure(out, queries_for(index))
    print(f"index         {len(index) / 1e6:.1f} MB, {len(gzip.compress(index, 6)) / 1e6:.1f} MB gzipped")
    print(f"first answer  {first:.0f} ms, with fetching the index")
    print(f"{len(times)} queries   median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
