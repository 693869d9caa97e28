"""What `--preview` adds to each page: a mark on drafts, the problems, and a script that reloads it."""

import os
from collections.abc import Sequence
from importlib.resources import files
from wsgiref.types import WSGIEnvironment

from markupsafe import Markup
from werkzeug.wrappers import Response

from ..disk.state import fingerprint
from ..live.answer import Answer
from ..live.site import LiveSite
from ..live.snapshot import Snapshot
from ..model.problems import Problem, place
from ..model.visibility import Visibility
from ..model.wording import counted
from ..outputs import ASSET_TYPES, TEXT
from .routes import readings

SHOWN = 8
NEVER = 2**37  # a time of last change so far ahead that If-Modified-Since never matches
TAGS = Markup(
    '<link rel="stylesheet" href="{0}preview.css"><script src="{0}preview.js" data-version="{1}" defer></script>'
)
MARK = Markup('<p class="twinmap-draft">Not published: only this preview shows it</p>')
ITEM = Markup('<li class="twinmap-{}"><code>{}</code> {}<small>{}</small></li>')
LIST = Markup("<details{}><summary>{}</summary><ul>{}</ul></details>")
PANEL = Markup('<aside class="twinmap-preview" aria-label="Preview" lang="en" dir="ltr">{}</aside>')
UNLISTED = Markup('<template id="twinmap-drafts">{}</template>')


def version(live: LiveSite, snapshot: Snapshot) -> str:
    return f"{fingerprint(os.getpid(), snapshot.number, live.touches, list(live.problems)):x}"


def preview_response(live: LiveSite, environ: WSGIEnvironment) -> Response | None:
    """The preview's own files, which lie beside the map's."""
    snapshot, headers = live.snapshot, {"Cache-Control": "no-store"}
    for path in readings(snapshot, environ):
        name = path.removeprefix(snapshot.settings.map.path)
        if name == "preview.txt":
            return Response(version(live, snapshot), headers=headers, content_type=TEXT)
        if name in ("preview.css", "preview.js"):
            data = files("twinmap.static").joinpath(name).read_bytes()
            return Response(data, headers=headers, content_type=ASSET_TYPES[name.rpartition(".")[2]])
    return None


def with_overlay(live: LiveSite, snapshot: Snapshot, url: str, answer: Answer, own: Sequence[Problem]) -> Answer:
    """Every error and what a rename broke are shown on every page, and any other warning on the page it is about."""
    if not answer.media_type.startswith("text/html"):
        return answer
    page = snapshot.site.pages.get(url)
    path = page.record.path if page else ""
    problems = [problem for problem in live.problems if problem.severity == "error" or problem.file == path]
    problems += (*own, *(problem for problem in live.renames.problems if problem.kind != "gone" or not page))
    problems = sorted(dict.fromkeys(problems), key=lambda problem: (problem.severity, problem.file != path))
    panel = MARK if page and page.visibility is Visibility.PREVIEW else Markup()
    if problems:
        items = (ITEM.format(p.severity, place(p), p.message, p.hint) for p in problems[:SHOWN])
        title = counted(len(problems), "problem")
        if len(problems) > SHOWN:
            title += ": twinmap check lists them all"
        panel += LIST.format(" open" if problems[0].severity == "error" else "", title, Markup().join(items))
    overlay = TAGS.format(snapshot.base_path + snapshot.settings.map.path, version(live, snapshot))
    if page is None or page.children:  # the script marks the links to these
        drafts = (other.href for other in snapshot.site.pages.values() if other.visibility is Visibility.PREVIEW)
        overlay += UNLISTED.format(" ".join(snapshot.base_path + href for href in drafts))
    if panel:
        overlay += PANEL.format(panel)
    before, end, after = answer.data.rpartition(b"</body>")
    data = before + overlay.encode() + end + after if end else after + overlay.encode()
    return Answer(data, answer.media_type, NEVER)
