"""Runs the real Hugo and MkDocs on a small tree, to learn which address each gives to each Markdown file."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sites import Folder

SEARCH_PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
MARK = "made-from-a-markdown-file"
HUGO_LAYOUT = "{{ with .File }}" + MARK + "{{ end }}"


def tree(tmp_path, files):
    """A site without a twinmap.toml. Names are from the site's folder; a list stands for pages with any text."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    folder = Folder(tmp_path / "site", tmp_path / "out")
    return folder.write({f"../{name}": text or "Some text.\n" for name, text in files.items()})


def under(folder, files):
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    return {f"{folder}/{name}": text for name, text in files.items()}


def generate(folder, program):
    command = shutil.which(program, path=SEARCH_PATH) or pytest.skip(f"{program} is not installed")
    arguments = ["-d", folder.out] if program == "hugo" else ["build", "-q", "-d", folder.out]
    done = subprocess.run([command, *arguments], cwd=folder.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def written(folder, mark):
    """The files in the output that hold the mark."""
    files = (file for file in folder.out.rglob("*") if file.is_file() and mark.encode() in file.read_bytes())
    return {file.relative_to(folder.out).as_posix() for file in files}


def listed(folder, *options):
    """What --maps-only lists into an empty folder, where the generator's output cannot correct it."""
    apart = Folder(folder.root, folder.out.with_name("apart"), folder.base_url)
    return {path for path in apart.build("--maps-only", *options).entries if not path.startswith("/map/")}


def as_files(paths):
    return {path[1:] + "index.html" * path.endswith("/") for path in paths}
