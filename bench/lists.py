"""Measures `twinmap map` on lists of pages: python bench/lists.py [ROWS ...]"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from measure import TWINMAP, megabytes, remove, row, seconds


def main(counts: list[int], folder: Path) -> None:
    row("Rows", "Time, s", "Peak MB")
    row(*["---"] * 3)
    file, out = folder / "pages.csv", folder / "out"
    for count in counts:
        rows = (
            f'https://example.org/shop/aisle-{n % 40}/product-{n},Product {n},"What {n} is, and who wants it.",'
            f"2025-{1 + n % 12:02}-{1 + n % 28:02}\n"
            for n in range(count)
        )
        file.write_text("url,title,description,lastmod\n" + "".join(rows))
        command, afresh = [TWINMAP, "map", file, "-o", out, "--site", folder], partial(remove, out, folder / ".twinmap")
        time = seconds(command, afresh)
        afresh()
        row(f"{count:,}", time, round(megabytes(command)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main([*map(int, sys.argv[1:])] or [5_000, 50_000, 500_000], Path(temporary))
