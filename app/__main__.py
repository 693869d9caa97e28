"""Runs the command as `python -m twinmap`."""

from .commands.cli import main

if __name__ == "__main__":
    main(prog_name="twinmap")
