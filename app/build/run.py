"""Builds a site into a folder: all of it, or on any error none of it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from msgspec import Struct

from ..disk.paths import is_within, relative
from ..disk.record import NAME
from ..disk.state import BUILD_FOLDER, code_version, locked
from ..load.built_settings import forget_mapped
from ..load.settings import missing_base_url
from ..load.site import load_site
from ..model.names import is_page
from ..model.problems import Failure, Problem, error, has_errors
from ..model.settings import Settings
from ..model.site import Options, Site
from ..outputs import Outputs
from ..render.sitemap.robots import robots_notes
from ..render.theme import Theme
from ..sources.robots import read_foreign_rules
from ..workers import Advance, batches, share_with_one_worker, spread
from .cache import BuildCache
from .publish import Permissions, publish
from .stage import Staged, Staging, stage

PAGES_A_JOB = 200
MAP_PAGES_A_JOB = 20


class Built(Struct, frozen=True):
    outputs: Outputs
    written: int
    unchanged: int
    removed: int
    problems: list[Problem]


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
        site = load_site(settings, options, preparing(theme, advance), now)
        built = write_site(site, theme, Permissions(force), advance)
    forget_mapped(settings)
    return built


def preparing(theme: Theme, advance: Advance | None) -> Advance:
    """This process is idle while the workers read, so it then does what it will need later."""

    def while_reading(stage: str, done: int, total: int) -> None:
        if done == 1 and total > 1:
            theme.compile_map()
            code_version()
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
        cache, staging = BuildCache(outputs, out), Staging(outputs, str(out), str(folder), is_empty(out))
        files = render_all(staging, cache, problems, advance)
        if has_errors(problems):
            raise Failure(*problems)
        removed = publish(out, folder, files, may)
        cache.save(files)
    written = sum(file.digest != file.published for file in files)
    return Built(outputs, written, len(files) - written, removed, problems)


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


def render_all(staging: Staging, cache: BuildCache, problems: list[Problem], advance: Advance | None) -> list[Staged]:
    outputs = staging.outputs
    known = {url: cache.unchanged(url) for url in outputs.map_urls()}
    files = [file for file in known.values() if file]
    stale = [url for url, file in known.items() if not file]
    pages = [] if outputs.site.options.maps_only else list(outputs.page_urls())
    map_jobs: list[Sequence[str]] = [stale]
    if len(stale) > MAP_PAGES_A_JOB:
        map_pages = [url for url in stale if url.endswith("/")]
        map_jobs = [*batches(map_pages, MAP_PAGES_A_JOB), [url for url in stale if not url.endswith("/")]]
    page_jobs = batches(pages, min(len(pages) // 16 + 10, PAGES_A_JOB))
    results = chain(share_with_one_worker(stage, staging, map_jobs), spread(stage, staging, page_jobs))
    for done, (staged, found) in enumerate(results, 1):
        files += staged
        problems += found
        if advance:
            advance("Writing", done, len(map_jobs) + len(page_jobs))
    return files
