"""Times whole commands, as a user would run them."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

Command = Sequence[str | Path]
PROJECT = Path(__file__).resolve().parent.parent
TWINMAP = Path(sys.executable).with_name("twinmap")


def seconds(command: Command, prepare: Callable[[], object] = lambda: None, runs: int = 3, status: int = 0) -> float:
    """The median wall time. `prepare` runs before each run, and is not timed."""
    times = []
    for _ in range(runs):
        prepare()
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode != status:
            sys.exit(f"{command} ended with {done.returncode}:\n{done.stderr[-2000:]}")
    return statistics.median(times)


def megabytes(command: Command) -> float:
    """The peak proportional set size of a process and its children, so that shared pages count once."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in (process, *process.children(recursive=True))))
            time.sleep(0.02)
    return peak / 1e6


def remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
