"""Finds the markers that git leaves in a file when a merge conflicts."""

from ...model.problems import Problem, error

OURS, THEIRS = b"\n<<<<<<< ", b"\n>>>>>>> "


def find_conflict(data: bytes, path: str) -> Problem | None:
    """Markers within code are an example, as in a lesson on git."""
    if OURS[1] not in data or OURS[1:] not in data:  # one byte is found far sooner than eight
        return None
    data = b"\n" + data
    code, start = code_ranges(data), -1
    while (start := data.find(OURS, start + 1)) >= 0 and data.find(THEIRS, start) >= 0:
        if not any(start + 1 in block for block in code):
            hint = "keep one side, and delete the lines of <<<<<<<, ======= and >>>>>>>"
            return error("conflict", path, "git left a merge conflict here", hint, data.count(b"\n", 0, start + 1))
    return None


def code_ranges(data: bytes) -> list[range]:
    import pyromark

    blocks = []
    for event, place in pyromark.events_with_range(data.decode(errors="replace")):
        tag = event.get("Start") if isinstance(event, dict) else None
        is_pre = tag == "HtmlBlock" and data.startswith(b"<pre", place["start"])
        if is_pre or (isinstance(tag, dict) and "CodeBlock" in tag):
            blocks.append(range(place["start"], place["end"]))
    return blocks
