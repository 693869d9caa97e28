"""Renders every output as a build would, keeps none of them, and follows the links to places in pages."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import unescape
from typing import Any
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from ..disk.read import unreadable
from ..model.problems import Failure, Problem, warning
from ..model.site import Page, Site
from ..outputs import File, Outputs
from ..render.page.text import Fragment, Text
from ..workers import Advance, batches, spread
from .hints import Hints
from .spelling import closest_name

URLS_A_JOB = 200
ID_IN_TAG = re.compile(rb' id="([^"]*)"[^<>]*>')
MOST_ANCHORS_COMPARED = 2000


class Findings(Struct):
    problems: list[Problem] = []
    anchors: dict[str, str] = {}  # a page's url -> its ids, a line each, which is far smaller than a set
    fragments: list[tuple[str, list[Fragment]]] = []  # with the file that holds them


class Trial(Outputs):
    """Outputs that keep each page's text as it passes, so that one rendering serves every check."""

    passed: tuple[Page, Text] | None = None

    def __reduce__(self) -> tuple[type["Trial"], Any]:
        return Trial, super().__reduce__()[1]

    def text(self, page: Page, *, thorough: bool = True) -> Text | None:
        text = super().text(page, thorough=thorough)
        self.passed = (page, text) if text else None
        return text

    @cached_property
    def hints(self) -> Hints:
        return Hints(self.links)


def try_outputs(trial: Trial, advance: Advance | None = None) -> list[Problem]:
    urls = [] if trial.site.options.maps_only else list(trial.page_urls())
    found = Findings()
    try:
        urls += trial.map_urls()
    except Failure as failure:
        found.problems += failure.problems
    jobs = batches(urls, URLS_A_JOB)
    for done, part in enumerate(spread(try_batch, trial, jobs), 1):
        found.problems += part.problems
        found.anchors |= part.anchors
        found.fragments += part.fragments
        if advance:
            advance("Checking", done, len(jobs))
    return [*found.problems, *dead_anchors(trial.site, found)]


def try_batch(trial: Trial, urls: Sequence[str]) -> Findings:
    found = Findings()
    for url in urls:
        trial.passed, data = None, b""
        try:
            data = try_one(trial, url)
        except Failure as failure:
            found.problems += failure.problems
        if trial.passed:
            note_text(trial, *trial.passed, data, found)
    return found


def try_one(trial: Trial, url: str) -> bytes:
    output = trial.get(url)
    assert output, url
    if not isinstance(output, File):
        return output.render().data
    try:
        os.close(os.open(os.path.join(trial.site.settings.origin.root, output.path), os.O_RDONLY))
    except OSError as fault:
        raise unreadable(output.path, fault) from None
    return b""


def note_text(trial: Trial, page: Page, text: Text, html: bytes, found: Findings) -> None:
    for problem in text.problems:
        if problem.kind != "link-to-draft" and problem in text.dead:
            problem = replace(problem, hint=trial.hints.for_link(page, text.dead[problem]) or problem.hint)
        found.problems.append(problem)
    if text.fragments:
        found.fragments.append((page.record.path, text.fragments))
    # What another tool's shortcode stands for may hold any heading, and the shortcode has a warning of its own.
    if not any(problem.kind == "unknown-shortcode" for problem in text.problems):
        in_template = unescape(b"\n".join(ID_IN_TAG.findall(html)).decode())
        found.anchors[page.url] = "\n".join({*text.body.anchors, *in_template.split("\n")})


def dead_anchors(site: Site, found: Findings) -> Iterator[Problem]:
    by_target: dict[str, list[tuple[str, Fragment]]] = {}
    for file, fragments in found.fragments:
        for fragment in fragments:
            if fragment.url in found.anchors:
                by_target.setdefault(fragment.url, []).append((file, fragment))
    for url, links in by_target.items():
        anchors, target = set(found.anchors[url].split("\n")), site.pages[url].record.path
        for file, fragment in links:
            name = fragment.name.partition(":~:")[0]  # what follows is text for the browser to look for
            if name and name not in anchors and name.lower() != "top":
                meant = closest_name(normalize("NFC", name), anchors) if len(anchors) < MOST_ANCHORS_COMPARED else None
                hint = f"did you mean #{meant}?" if meant else "use a heading's words in lower case, joined by dashes"
                message = f"there is no #{name} in {'this page' if file == target else target}"
                yield warning("dead-anchor", file, message, hint, fragment.line)
