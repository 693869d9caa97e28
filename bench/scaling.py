"""What ten times the pages costs, for the maps from nothing, in each shape of site."""

from pathlib import Path
from tempfile import TemporaryDirectory

from measure import TWINMAP, megabytes, remove, row, seconds
from sites import SHAPES, give_history, make_site

CASES = {
    **{shape: {"shape": shape} for shape in SHAPES},
    "10 languages": {"languages": 10},
    "git, 2,000 commits": {"lastmod": False},
}


def cost(pages: int, options: dict) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        site, out = Path(folder, "site"), Path(folder, "out")
        make_site(site, pages, seed=5, **options)
        settings = site / "twinmap.toml"
        settings.write_text(f'search = "titles"\n{settings.read_text()}')  # the same work at both sizes
        if "lastmod" in options:
            give_history(site, 2_000)
        command = [TWINMAP, "build", site, "-o", out, "--maps-only"]
        time = seconds(command, lambda: remove(out, site / ".twinmap"))
        remove(out, site / ".twinmap")
        return time, megabytes(command)


if __name__ == "__main__":
    row("Site", "2,000: s", "20,000: s", "Growth", "2,000: MB", "20,000: MB", "Growth")
    for name, options in CASES.items():
        (time, memory), (more_time, more_memory) = cost(2_000, options), cost(20_000, options)
        growth = f"{more_time / time:.1f}x", f"{more_memory / memory:.1f}x"
        row(name, time, more_time, growth[0], round(memory), round(more_memory), growth[1])
