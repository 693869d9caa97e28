"""Builds a site into a folder: all of it, or on any error none of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain
from pathlib import Path

from msgspec import Struct

from ..disk.paths import is_within, relative
from ..disk.record import NAME
from ..disk.state import BUILD_FOLDER, code_version, locked
from ..load.built_settings import forget_mapped
from ..load.settings import missing_base_url
from ..load.site import load_site
from ..memory import Memory
from ..model.names import is_page
from ..model.problems import Failure, Problem, error, has_errors
from ..model.settings import Settings
from ..model.site import Options, Site
from ..model.urls import file_of
from ..outputs import Outputs
from ..render.search.index import MOST_WHOLE
from ..render.sitemap.robots import robots_notes
from ..render.theme import MAP_TEMPLATES, PAGE_TEMPLATES, Theme
from ..sources.robots import read_foreign_rules
from ..workers import Advance, batches, spread
from .departures import Departure, departures
from .publish import Permissions, publish
from .stage import BATCH, Batch, Job, Staging, Written, stage

PAGES_A_JOB = 200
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


def build(
    settings: Settings,
    *,
    maps_only: bool = False,
    now: float | None = None,
    force: bool = False,
    advance: Advance | None = None,
) -> Built:
    """Build into `settings.origin.output`. Raises Failure."""
    out = Path(settings.origin.output)
    if faults := list(refusals(settings, maps_only)):
        raise Failure(*faults)
    theme = Theme(settings)
    with writing_into(out):
        options = Options(maps_only, foreign_rules=read_foreign_rules(str(out)))
        site = load_site(settings, options, preparing(theme, advance, maps_only), now)
        built = write_site(site, theme, Permissions(force), advance)
    forget_mapped(settings)
    return built


def preparing(theme: Theme, advance: Advance | None, maps_only: bool = True) -> Advance:
    """This process is idle while the workers read, so it then loads what each later worker would have to."""

    def while_reading(stage: str, done: int, total: int) -> None:
        if done == 1 and total > 1:
            code_version()
            theme.load_ahead(MAP_TEMPLATES if maps_only else (*MAP_TEMPLATES, *PAGE_TEMPLATES))
            for module in () if maps_only else ("..render.page.html", "..render.page.text", "babel.dates"):
                import_module(module, __package__)
        if advance:
            advance(stage, done, total)

    return while_reading


@contextmanager
def writing_into(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        name = Path(os.fsdecode(fault.filename or out)).as_posix().replace(f"{BUILD_FOLDER}/staging/", "")
        hint = "every published file is whole; mend the cause and build again"
        raise Failure(error("write", name, f"cannot be written: {fault.strerror}", hint)) from None


def write_site(site: Site, theme: Theme, may: Permissions, advance: Advance | None) -> Built:
    out, problems = Path(site.settings.origin.output), [*site.problems, *robots_notes(site.settings)]
    if has_errors(problems):
        raise Failure(*problems)
    outputs = Outputs(site, theme)
    with staging_folder(out) as folder:
        memory = Memory(outputs, "build", os.fsencode(out), Written)  # a path may not be text
        urls, staged = stage_all(Staging(outputs, memory, str(out), str(folder), is_empty(out)), advance)
        if staged.problems:
            raise Failure(*problems, *staged.problems)
        notes = memory.updated(urls, staged.written)
        problems += (problem for note in notes.values() for problem in note.problems)
        if has_errors(problems):
            raise Failure(*problems)
        digests = {file_of(url): note.digest for url, note in notes.items()}
        removed = publish(out, folder, digests, staged.replaces, may)
        memory.save(notes)
        left = departures(outputs, out)
    map_pages = sum(url.startswith(site.settings.map.path) and url.endswith("/") for url in urls)
    return Built(outputs, map_pages, len(staged.replaces), len(notes) - len(staged.replaces), removed, problems, left)


def is_empty(out: Path) -> bool:
    return os.listdir(out) == [BUILD_FOLDER]


def refusals(settings: Settings, maps_only: bool) -> Iterator[Problem]:
    origin = settings.origin
    if not settings.base_url:
        yield missing_base_url(settings)
    if maps_only:
        yield from origin.unsupported
    sources = ("", *settings.content_folders(), settings.static, settings.templates)
    if any(is_within(os.path.realpath(os.path.join(origin.root, folder)), origin.output) for folder in sources):
        yield error(
            "output",
            origin.output,
            "the output folder holds the site's own sources",
            "build into a folder of its own, such as -o public",
        )
    elif os.path.exists(origin.output) and not os.path.isdir(origin.output):
        yield error("output", origin.output, "the output is a file, not a folder", "give -o a folder")
    elif holds_content(settings):
        message = "the output folder holds some of the site's pages"
        yield error("output", origin.output, message, "build into a folder of its own, such as -o public")


def holds_content(settings: Settings) -> bool:
    """Building into a folder of the content would take its pages out of the site, and publish their sources."""
    origin = settings.origin
    inner = relative(origin.output, origin.root) + "/"
    if not any(inner.startswith(folder) and not inner.startswith("../") for folder in settings.content_folders()):
        return False
    if Path(origin.output, NAME).exists():
        return False
    return any(is_page(name) for _, _, names in os.walk(origin.output) for name in names)


@contextmanager
def staging_folder(out: Path) -> Iterator[Path]:
    """Inside the output folder, so that files move from it by rename. One build has it at a time."""
    own = out / BUILD_FOLDER
    folder = own / "staging"
    is_new = not out.exists()
    own.mkdir(parents=True, exist_ok=True)
    with locked(own / "lock"):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed build left
        for leftover in own.glob("*.tmp"):
            leftover.unlink()
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            if not (out / NAME).exists():  # a first build that failed leaves nothing
                with suppress(OSError):
                    (own / "lock").unlink()
                    own.rmdir()
                    if is_new:
                        out.rmdir()


def plan_jobs(outputs: Outputs) -> tuple[list[Job], list[Job]]:
    """The jobs for this process, and those for the workers."""
    size, maps_only = len(outputs.site.pages), outputs.site.options.maps_only
    own: list[Job] = [Outputs.crawler_urls]  # the departures need the sitemaps' plan too
    jobs: list[Job] = []
    if size <= MOST_WHOLE:  # planning is quick, and each file can be made alone
        jobs += batches(list(outputs.search_urls()), 40)
        jobs += batches(list(outputs.map_page_urls()), 20)
    else:  # each worker ends up with its own copy of the Site, 130 MB at 100,000 pages, so the maps alone get one
        jobs.append(Outputs.map_page_urls)
        (own if maps_only else jobs).append(Outputs.search_urls)
    if not maps_only:
        jobs += batches(list(outputs.page_urls()), min(size // 16 + 40, PAGES_A_JOB))
    is_small = size < (PAGES_WORTH_MAP_WORKERS if maps_only else PAGES_WORTH_WORKERS)
    return (own + jobs, []) if is_small else (own, jobs)


def stage_all(staging: Staging, advance: Advance | None) -> tuple[list[str], Batch]:
    """Gives every address, and what was staged for those that are stale."""
    own, jobs = plan_jobs(staging.outputs)
    staging.memory.addresses  # noqa: B018  # once, for all the workers
    staged = Batch()
    for done, batch in enumerate(map(BATCH.decode, spread(stage, staging, jobs, own)), 1):
        staged.planned.extend(batch.planned)
        staged.written.update(batch.written)
        staged.replaces.update(batch.replaces)
        staged.problems.extend(batch.problems)
        if advance:
            advance("Writing", done, len(own) + len(jobs))
    return [*staged.planned, *chain.from_iterable(job for job in (*own, *jobs) if not callable(job))], staged
