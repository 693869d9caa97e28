"""Runs the command as `python -m twinmap`."""

from .commands.cli import run

if __name__ == "__main__":
    run()
