"""How quickly, and in how much memory, `build` refuses input past each limit."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import TWINMAP, megabytes, row, seconds
from sites import BASE_URL

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
CASES = {
    "a page of 200 MB": ("a.md", "word " * 40_000_000),
    "9 MB of front matter": ("a.md", "---\n" + "key: value\n" * 800_000 + "---\n"),
    "YAML aliases that double 60 times": ("a.md", f"---\n{ALIASES}---\n"),
    "YAML nested 30,000 deep": ("a.md", f"---\na: {'[' * 30_000}{']' * 30_000}\n---\n"),
    "quotes nested 5,000,000 deep": ("a.md", "> " * 5_000_000 + "a"),
    "quotes nested 5,000 deep": ("a.md", "> " * 5_000 + "a"),
    "HTML nested 1,000,000 deep": ("a.md", "<div>" * 1_000_000),
    "9 MB of binary data": ("a.md", "\0\1\2" * 3_000_000),
    "folders nested 200 deep": ("a/" * 200 + "a.md", "# A"),
    "an address of 6,000 characters": ("a.md", f"---\nurl: /{'я/' * 900}\n---\n"),
}

if __name__ == "__main__":
    row("Input", "s", "MB", "Says")
    for name, (path, text) in CASES.items():
        with TemporaryDirectory() as folder:
            file = Path(folder, "content", path)
            file.parent.mkdir(parents=True)
            file.write_text(text, encoding="utf-8")
            command = [TWINMAP, "build", folder, "-o", Path(folder, "out"), "--base-url", BASE_URL]
            said = subprocess.run(command, capture_output=True, text=True).stderr.partition("error: ")[2]
            row(name, seconds(command, status=1), round(megabytes(command)), said.partition("\n")[0])
