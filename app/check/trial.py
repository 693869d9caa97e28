"""Renders every output as a build would, keeps none of them, and follows the links to places in pages."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from html import unescape
from typing import Any
from unicodedata import normalize

from msgspec import msgpack
from msgspec.structs import replace

from ..disk.read import unreadable
from ..memory import Memory, Receipt, receipt_fields
from ..model.problems import Failure, Problem, warning
from ..model.site import Page, Site
from ..outputs import File, Outputs, Rendered
from ..render.page.text import Fragment, Text
from ..workers import Advance, spread, tapering
from .hints import Hints
from .spelling import closest_name

URLS_A_JOB = 200
ID_IN_TAG = re.compile(rb' id="([^"]*)"[^<>]*>')
MOST_ANCHORS_COMPARED = 2000


class Tried(Receipt, frozen=True, array_like=True, gc=False):
    dead: tuple[tuple[Problem, str], ...] = ()  # the problems that are about a link, each with the link as written
    anchors: str | None = None  # a page's ids, a line each, which is far smaller than a set
    fragments: tuple[Fragment, ...] = ()


TRIED = msgpack.Decoder(dict[str, Tried])


class Trial(Outputs):
    """Outputs that keep each page's text as it passes, so that one rendering serves every check."""

    passed: Text | None = None

    def __reduce__(self) -> tuple[type["Trial"], Any]:
        return Trial, super().__reduce__()[1]

    def text(self, page: Page, *, thorough: bool = True) -> Text | None:
        text = super().text(page, thorough=thorough)
        self.passed = text
        return text

    @cached_property
    def hints(self) -> Hints:
        return Hints(self.links)


def try_outputs(trial: Trial, advance: Advance | None = None) -> list[Problem]:
    """Only the outputs whose inputs have changed since the last trial are rendered."""
    urls, problems = [] if trial.site.options.maps_only else list(trial.page_urls()), list[Problem]()
    try:
        urls += (*trial.map_page_urls(), *trial.crawler_urls())  # the search index can have no fault
    except Failure as failure:
        problems += failure.problems
    memory, tried = Memory(trial.site.settings.origin.state, "check", None, Tried), dict[str, Tried]()
    jobs = tapering([url for url in urls if not memory.current(trial, url)], URLS_A_JOB)
    for done, part in enumerate(spread(try_batch, trial, jobs), 1):
        tried |= TRIED.decode(part)
        if advance:
            advance("Checking", done, len(jobs))
    tried = memory.updated(urls, tried)
    memory.save(trial, tried)
    for url, note in tried.items():
        if note.problems:
            problems += with_hints(trial, url, note)
    return [*problems, *dead_anchors(trial, tried)]


def try_batch(trial: Trial, urls: Sequence[str]) -> bytes:
    return msgpack.encode({url: try_one(trial, url) for url in urls})


def try_one(trial: Trial, url: str) -> Tried:
    output, trial.passed = trial.get(url), None
    assert output, url
    try:
        if isinstance(output, File):
            try_opening(trial.site, output.path)
            return Tried(0, None, ())
        rendered = output.render()
        inputs, lookups, problems = receipt_fields(trial, output, rendered)
    except Failure as failure:
        rendered, inputs, lookups, problems = Rendered(b""), 0, None, failure.problems
    if not (text := trial.passed):
        return Tried(inputs, lookups, problems)
    anchors = None
    # What another tool's shortcode stands for may hold any heading, and the shortcode has a warning of its own.
    if not any(problem.kind == "unknown-shortcode" for problem in text.problems):
        in_template = unescape(b"\n".join(ID_IN_TAG.findall(rendered.data)).decode())
        anchors = "\n".join({*text.body.anchors, *in_template.split("\n")})
    problems = tuple(dict.fromkeys((*problems, *text.problems)))
    return Tried(inputs, lookups, problems, tuple(text.dead.items()), anchors, tuple(text.fragments))


def try_opening(site: Site, path: str) -> None:
    try:
        os.close(os.open(os.path.join(site.settings.origin.root, path), os.O_RDONLY))
    except OSError as fault:
        raise unreadable(path, fault) from None


def with_hints(trial: Trial, url: str, note: Tried) -> Iterator[Problem]:
    """A hint names other pages and files, so it is found afresh each time."""
    dead = dict(note.dead)
    for problem in note.problems:
        if problem.kind != "link-to-draft" and problem in dead and (page := trial.page_shown_at(url)):
            yield replace(problem, hint=trial.hints.for_link(page, dead[problem]) or problem.hint)
        else:
            yield problem


def dead_anchors(trial: Trial, tried: Mapping[str, Tried]) -> Iterator[Problem]:
    by_target: dict[str, list[tuple[str, Fragment]]] = {}
    for url, note in tried.items():
        if note.fragments and (page := trial.page_shown_at(url)):
            for fragment in note.fragments:
                by_target.setdefault(fragment.url, []).append((page.record.path, fragment))
    for url, links in by_target.items():
        if url not in tried or (ids := tried[url].anchors) is None:
            continue
        anchors, target = set(ids.split("\n")), trial.site.pages[url].record.path
        for file, fragment in links:
            name = fragment.name.partition(":~:")[0]  # what follows is text for the browser to look for
            if name and name not in anchors and name.lower() != "top":
                meant = closest_name(normalize("NFC", name), anchors) if len(anchors) < MOST_ANCHORS_COMPARED else None
                hint = f"did you mean #{meant}?" if meant else "use a heading's words in lower case, joined by dashes"
                message = f"there is no #{name} in {'this page' if file == target else target}"
                yield warning("dead-anchor", file, message, hint, fragment.line)
