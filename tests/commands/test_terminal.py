"""What a terminal shows while a command works."""

import io
import re

from twinmap.commands.terminal import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_bar_follows_each_stage_and_a_total_that_grows_and_then_goes(monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with progress() as advance:
        for step in (("Reading", 1, 1), ("Reading", 2, 8), ("Writing", 1, 2)):
            advance(*step)
    shown = terminal.getvalue()
    steps = re.findall(r"([A-Z][a-z]+) +\[[#-]+\] +(\d+/\d+)", shown)
    assert steps == [("Reading", "1/1"), ("Reading", "2/8"), ("Writing", "1/2")]
    assert shown.endswith("\x1b[A\x1b[2K")
