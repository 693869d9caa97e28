"""`map URL` on generated pages behind nginx: time and memory, by the number of pages and by their size."""

import socket
import subprocess
import time
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import PROJECT, TWINMAP, megabytes, remove, row, seconds

NGINX = """daemon off; master_process off; pid {0}/pid; events {{}}
http {{ access_log off; types {{ text/html html; }} server {{ listen 127.0.0.1:{1}; root {0}/public; }} }}"""
MANUAL = escape((PROJECT / "docs/architecture.md").read_text())
PARAGRAPHS = [text for text in MANUAL.split("\n\n") if text.startswith("**")]


def write_pages(public: Path, count: int, paragraphs: int) -> None:
    """A tree in which each page links to twenty others."""
    public.mkdir()
    for number in range(count):
        links = "".join(
            f'<li><a href="/p{n}.html">{n}</a>' for n in range(20 * number + 1, min(20 * number + 21, count))
        )
        text = "".join(f"<p>{number}: {PARAGRAPHS[(number + n) % len(PARAGRAPHS)]}</p>" for n in range(paragraphs))
        page = f"<title>Page {number}</title><main><h1>Page {number}</h1>{text}<ul>{links}</ul></main>"
        (public / (f"p{number}.html" if number else "index.html")).write_text(page)


def measure(folder: Path, count: int, paragraphs: int) -> None:
    write_pages(folder / "public", count, paragraphs)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.format(folder, port))
    site = folder / "site"
    site.mkdir()
    command = [TWINMAP, "map", f"http://127.0.0.1:{port}", "-o", site / "out", "--site", site]
    with subprocess.Popen(["nginx", "-e", folder / "log", "-c", folder / "nginx.conf"]) as server:
        try:
            time.sleep(0.5)
            memory = megabytes(command)
            first = seconds(command, lambda: remove(site / "out", site / ".twinmap"), runs=1)
            assert sum(file.read_text().count("<url>") for file in (site / "out").glob("*.xml")) > count
            size = sum(file.stat().st_size for file in (folder / "public").iterdir()) / 1e6
            row(f"{count:,}", f"{size:,.0f}", first, seconds(command, runs=1), f"{memory:.0f}")
        finally:
            server.terminate()


if __name__ == "__main__":
    row("Pages", "HTML, MB", "First run, s", "Second run, s", "Memory, MB")
    for count, paragraphs in ((10_000, 10), (50_000, 10), (50_000, 50)):
        with TemporaryDirectory() as folder:
            measure(Path(folder), count, paragraphs)
