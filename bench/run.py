"""Runs the benchmarks that are named, or all of them, one after another."""

import subprocess
import sys
from pathlib import Path

SUPPORT = ("measure", "run", "sites")

if __name__ == "__main__":
    scripts = {file.stem: file for file in sorted(Path(__file__).parent.glob("*.py")) if file.stem not in SUPPORT}
    if unknown := set(sys.argv[1:]) - scripts.keys():
        sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(scripts)}")
    for name in sys.argv[1:] or scripts:
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, scripts[name]], check=True)
