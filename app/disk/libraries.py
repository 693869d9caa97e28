"""Tells which releases of our dependencies are installed. importlib.metadata would take 16 ms to import alone."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

OPTIONAL = ("mmdr",)  # pages change when one is installed
REQUIREMENT = re.compile(rb"\nRequires-Dist: *([\w.-]++)(?![^\n]*\bextra *==)")


def library_versions() -> list[str]:
    """The records, such as lxml-5.3.0.dist-info, of all that Twinmap declares, and of all that those declare.

    Where Twinmap is run without being installed nothing is declared, and so every library counts.
    """
    installed = installed_records()
    wanted, seen = ["twinmap", *OPTIONAL] if "twinmap" in installed else list(installed), set[str]()
    while wanted:
        if (name := wanted.pop()) in installed and name not in seen:
            seen.add(name)
            wanted += requirements(installed[name])
    return sorted(os.path.basename(installed[name]) for name in seen)


def installed_records() -> dict[str, str]:
    """Each library's record, by its name. Of two, the first on the path is the one that is imported."""
    records: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for name in sorted(os.listdir(folder)):
                if name.endswith((".dist-info", ".egg-info")) and name != "twinmap.egg-info":  # a checkout's leftover
                    records.setdefault(normalized(name.partition("-")[0]), os.path.join(folder, name))
    return records


def requirements(record: str) -> list[str]:
    with suppress(OSError):
        return [normalized(name.decode()) for name in REQUIREMENT.findall(Path(record, "METADATA").read_bytes())]
    return []


def normalized(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")
