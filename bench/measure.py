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


def cost(command: Command, status: int = 0) -> tuple[float, float]:
    """The wall time of one run, and the processor time of all its processes."""
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    wall, after = time.perf_counter() - start, os.times()
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stderr[-2000:]}")
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def in_turn(
    commands: Sequence[Command], prepare: Callable[[], object] = lambda: None, runs: int = 3, status: int = 0
) -> list[tuple[float, ...]]:
    """Each command's median cost. They take turns, so that other load falls on all. `prepare` starts each round."""
    rounds = []
    for _ in range(runs):
        prepare()
        rounds.append([cost(command, status) for command in commands])
    return [tuple(map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def seconds(command: Command, prepare: Callable[[], object] = lambda: None, runs: int = 3, status: int = 0) -> float:
    return in_turn([command], prepare, runs, status)[0][0]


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
