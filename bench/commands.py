"""Each command on the sample site and on a large one."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import PROJECT, TWINMAP, remove, row, seconds
from sites import BASE_URL, make_site


def times(site: Path, page: str, runs: int) -> dict[str, float]:
    out = site.with_name(f"{site.name}-out")
    build = [TWINMAP, "build", site, "-o", out, "--base-url", BASE_URL]

    state = site.with_name(f"{site.name}-state")
    state.mkdir()
    add_maps = [TWINMAP, "map", out, "--site", state, "--base-url", BASE_URL, "--force"]

    def clean() -> None:
        remove(out, site / ".twinmap")

    return {
        "build --maps-only": seconds([*build, "--maps-only"], clean, runs),
        "build": seconds(build, clean, runs),
        "build, again": seconds(build, runs=runs),
        "check": seconds([TWINMAP, "check", site], lambda: remove(site / ".twinmap"), runs),
        "check, again": seconds([TWINMAP, "check", site], runs=runs),
        "explain": seconds([TWINMAP, "explain", page, "--site", site], runs=runs),
        "submit --dry-run": seconds([TWINMAP, "submit", site, "--dry-run", "--base-url", BASE_URL], runs=runs),
        "audit of the built folder": seconds([TWINMAP, "audit", out], runs=runs),
        "map of the built folder": seconds(add_maps, lambda: remove(state / ".twinmap"), runs),
        "map, again": seconds(add_maps, runs=runs),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        sample, large = Path(folder, "sample"), Path(folder, "large")
        shutil.copytree(PROJECT / "content", sample / "content")
        shutil.copy(PROJECT / "twinmap.toml", sample)
        last = make_site(large, 5_000, seed=9)[-1]
        for site in (sample, large):
            with (site / "twinmap.toml").open("a") as settings:
                settings.write('\n[indexnow]\nkey = "benchmark-key"\nendpoint = "http://127.0.0.1:9/unused"\n')
        row("Command", "Sample site, s", "5,000 pages, s")
        row("--help", seconds([TWINMAP, "--help"], runs=9), "")
        small, big = times(sample, "/about/", 5), times(large, last, 3)
        for name in small:
            row(name, small[name], big[name])
