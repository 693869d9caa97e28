"""Measures `twinmap audit` on full-sized sitemaps and on a gzip bomb: python bench/audit_files.py"""

import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from twinmap.model.protocol import IMAGE_NS, MAX_URLS, SITEMAP_NS, XHTML_NS

COMMAND = [sys.executable, "-c", "from twinmap.commands.audit import audit; audit()"]
RUNS = 5


def url(language: str, number: int) -> str:
    return f"https://example.org/{language}/section-{number % 50}/a-page-about-things-{number}/"


def sitemap(*, rich: bool) -> Iterator[bytes]:
    yield f'<urlset xmlns="{SITEMAP_NS}" xmlns:xhtml="{XHTML_NS}" xmlns:image="{IMAGE_NS}">\n'.encode()
    for number in range(MAX_URLS // 2):
        links = "".join(
            f'<xhtml:link rel="alternate" hreflang="{code}" href="{url(language, number)}"/>'
            for code, language in (("en", "en"), ("ru", "ru"), ("x-default", "en"))
        )
        for loc in (url("en", number), url("ru", number)):
            images = "".join(f"<image:image><image:loc>{loc}{name}.png</image:loc></image:image>" for name in "ab")
            yield (
                f"<url><loc>{loc}</loc><lastmod>2025-03-{number % 28 + 1:02}T03:04:05Z</lastmod>"
                f"<changefreq>weekly</changefreq><priority>0.5</priority>{links + images if rich else ''}</url>\n"
            ).encode()
    yield b"</urlset>\n"


def run(path: Path) -> tuple[float, int, int]:
    """Seconds, peak memory in kB as Linux counts it, and the exit status."""
    start = time.perf_counter()
    with subprocess.Popen([*COMMAND, path], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status)


def main() -> None:
    cases = {
        "50,000 URLs": sitemap(rich=False),
        "50,000 URLs, each with 3 language links and 2 images": sitemap(rich=True),
        "gzip that unpacks to 10 GiB": iter([gzip.compress(b" " * (1 << 20))] * 10240),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sitemap")
        for name, chunks in cases.items():
            with path.open("wb") as file:
                file.writelines(chunks)
            seconds, memory, statuses = zip(*(run(path) for _ in range(RUNS)), strict=True)
            size, median = path.stat().st_size / 1e6, statistics.median(seconds)
            print(f"{name} ({size:.0f} MB): {median:.2f} s, {max(memory) >> 10} MB, exit {statuses[0]}")


if __name__ == "__main__":
    main()
