"""Writes a Site into its output folder: all of it, or on any error none of it."""

import os
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..disk.state import BUILD_FOLDER
from ..model.problems import Failure, Problem, has_errors
from ..model.site import Site
from ..outputs import Outputs
from ..render.search.index import IS_PART, SEARCH_INDEX
from ..render.sitemap.robots import robots_notes
from ..render.theme import Theme
from ..sources.markdown.drafts import Drafts
from ..workers import Advance, batches, spread, tapering
from .departures import Departure, departures
from .publish import Permissions, Staged, publish
from .stage import BATCH, Batch, Job, Staging, stage
from .target import Target

PAGES_A_JOB = 200
MOST_PLANNED_AHEAD = 15_000  # pages
PAGES_WORTH_WORKERS = 50
PAGES_WORTH_MAP_WORKERS = 200


class Built(Struct, frozen=True):
    outputs: Outputs
    map_pages: int
    written: int
    unchanged: int
    removed: int
    problems: list[Problem]
    departures: list[Departure]


def write_site(
    site: Site,
    theme: Theme,
    target: Target,
    may: Permissions,
    advance: Advance | None,
    before_moving: Callable[[], None] = lambda: None,
    drafts: Drafts | None = None,
) -> Built:
    out, memory, problems = target.out, target.memory, [*site.problems, *robots_notes(site.settings)]
    if has_errors(problems):
        raise Failure(*problems)
    outputs = Outputs(site, theme, drafts=drafts)
    page_urls = [] if site.options.maps_only else list(outputs.page_urls())
    own, jobs = plan_jobs(outputs, page_urls)
    outputs.addresses  # noqa: B018  # once, for the workers that are forked
    memory.forget(target.altered)
    urls, staged = stage_all(
        Staging(outputs, memory, str(out), str(target.staging), is_empty(out)),
        own,
        jobs,
        target.deferred.close,
        advance,
    )
    if staged.problems:
        raise Failure(*problems, *staged.problems)
    notes = memory.updated(urls, staged.written)
    problems += (problem for note in notes.values() for problem in note.problems)
    if has_errors(problems):
        raise Failure(*problems)
    marks, maps = {url: note.mark for url, note in notes.items()}, notes.keys() - page_urls
    may = replace(may, replaced=(*may.replaced, *unrecorded_search_files(site, target)))
    removed = publish(target, Staged(marks, maps, staged.replaces, not site.options.maps_only), may, before_moving)
    memory.save(outputs, notes)
    left = departures(outputs, out)
    map_pages = sum(url.startswith(site.settings.map.path) and url.endswith("/") for url in maps)
    return Built(outputs, map_pages, len(staged.replaces), len(notes) - len(staged.replaces), removed, problems, left)


def unrecorded_search_files(site: Site, target: Target) -> Iterator[str]:
    """Those of an index whose record is lost, which hold the text of pages that may have been withdrawn since."""
    if target.record.maps:
        return
    top = target.out / site.settings.map.path[1:]
    for index in (*top.glob(SEARCH_INDEX), *top.glob(f"*/{SEARCH_INDEX}")):  # of any language, also a former one
        parts = [file for file in sorted(index.parent.glob("search/*")) if IS_PART(file.name)]
        yield from (file.relative_to(target.out).as_posix() for file in (*parts, index) if parts)


def is_empty(out: Path) -> bool:
    return os.listdir(out) == [BUILD_FOLDER]


def plan_jobs(outputs: Outputs, page_urls: list[str]) -> tuple[list[Job], list[Job]]:
    """The jobs for this process, and those for the workers."""
    size, maps_only = len(outputs.site.pages), outputs.site.options.maps_only
    # The departures need the sitemaps' plan too, and the index needs the text that this process has put aside.
    own: list[Job] = [Outputs.text_search_urls, Outputs.crawler_urls]
    jobs: list[Job] = [*batches(list(outputs.site.redirects), PAGES_A_JOB)] if maps_only else []
    if size <= MOST_PLANNED_AHEAD:  # planning is quick, and each file can be made alone
        jobs += [Outputs.title_search_urls, *batches(list(outputs.map_page_urls()), 20)]
    else:  # each worker ends up with its own copy of the Site, 130 MB at 100,000 pages, so the maps alone get one
        own.append(Outputs.title_search_urls)
        jobs.append(Outputs.map_page_urls)
    jobs += tapering(page_urls, min(size // 8 + 40, PAGES_A_JOB))
    is_small = size < (PAGES_WORTH_MAP_WORKERS if maps_only else PAGES_WORTH_WORKERS)
    return (own + jobs, []) if is_small else (own, jobs)


def stage_all(
    staging: Staging, own: list[Job], jobs: list[Job], meanwhile: Callable[[], None], advance: Advance | None
) -> tuple[list[str], Batch]:
    """Gives every address, and what was staged for those that are stale."""
    staged = Batch()
    for done, batch in enumerate(map(BATCH.decode, spread(stage, staging, jobs, own, meanwhile)), 1):
        staged.planned.extend(batch.planned)
        staged.written.update(batch.written)
        staged.replaces.update(batch.replaces)
        staged.problems.extend(batch.problems)
        if advance:
            advance("Writing", done, len(own) + len(jobs))
    return [*staged.planned, *chain.from_iterable(job for job in (*own, *jobs) if not callable(job))], staged
