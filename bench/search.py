"""Measures the search in Chromium, from keystroke to list: python bench/search.py [PAGES | BUILT_FOLDER]"""

import gzip
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright
from sites import make_site

TITLES = 10
TYPE = """async (query) => {
  const box = document.querySelector(".finder"), input = box.querySelector("input"), started = performance.now();
  const answered = new Promise((resolve) => {
    new MutationObserver(() => box.ariaBusy || resolve()).observe(box, { attributeFilter: ["aria-busy"] });
  });
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await answered;
  box.querySelector(".matches").offsetHeight;
  return performance.now() - started;
}"""


class Quiet(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def some_titles(out: Path) -> list[str]:
    files = sorted((out / "map" / "search").glob("pages-*.json"))
    return [json.loads(file.read_bytes())["data"]["titles"][-1] for file in files[:: len(files) // TITLES or 1]][
        :TITLES
    ]


def first_answer(browser: Browser, address: str, out: Path, query: str) -> tuple[float, float]:
    """Gzipped kilobytes and milliseconds, with the scripts, in a tab that has fetched only the page."""
    tab, fetched = opened(browser, address), list[str]()
    tab.on("request", lambda request: fetched.append(urlsplit(request.url).path))
    took = tab.evaluate(TYPE, query)
    tab.close()
    return sum(len(gzip.compress((out / path[1:]).read_bytes(), 6)) for path in fetched) / 1000, took


def opened(browser: Browser, address: str) -> Page:
    tab = browser.new_page()
    tab.goto(address, wait_until="networkidle")
    return tab


def measure(out: Path) -> None:
    sizes = [file.stat().st_size for file in (out / "map" / "search").iterdir()]
    print(f"the index has {len(sizes):,} files, of {sum(sizes) / 1e6:.0f} MB")
    titles = some_titles(out)
    longest = [max(title.split(), key=len) for title in titles]
    firsts = {
        "one word": longest,
        "three letters": [word[:3] for word in longest],
        "a whole title": titles,
        "a slip": [word[1] + word[0] + word[2:] for word in longest if word[1:]],
    }
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(out))) as server, sync_playwright() as tool:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = tool.chromium.launch(executable_path=shutil.which("chromium"))
        address = f"http://127.0.0.1:{server.server_port}/map/"
        for kind, queries in firsts.items():
            sizes, times = zip(*(first_answer(browser, address, out, query) for query in queries), strict=True)
            figures = f"median {statistics.median(sizes):.0f} kB, most {max(sizes):.0f} kB"
            print(f"first answer to {kind:14} {figures}, median {statistics.median(times):.0f} ms")
        tab = opened(browser, address)
        later = [tab.evaluate(TYPE, title[:end]) for title in titles for end in range(1, len(title) + 1)][1:]
        print(f"{len(later)} later keystrokes: median {statistics.median(later):.0f} ms, slowest {max(later):.0f} ms")
        server.shutdown()


def main() -> None:
    wanted = sys.argv[1] if sys.argv[1:] else "20000"
    if not wanted.isdigit():
        measure(Path(wanted))
        return
    with tempfile.TemporaryDirectory() as scratch:
        site, out = Path(scratch, "site"), Path(scratch, "out")
        make_site(site, int(wanted))
        settings = site / "twinmap.toml"
        settings.write_text(f'search = "text"\n{settings.read_text()}')
        subprocess.run([sys.executable, "-m", "twinmap", "build", site, "-o", out, "--maps-only"], check=True)
        measure(out)


if __name__ == "__main__":
    main()
