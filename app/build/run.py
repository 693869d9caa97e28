"""Builds a site into a folder. What writes it is loaded only while the workers read."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..disk.paths import is_within, relative
from ..disk.record import NAME
from ..disk.state import BUILD_FOLDER, code_version
from ..load.built_settings import forget_mapped
from ..load.settings import missing_base_url
from ..load.site import load_site
from ..model.names import is_page
from ..model.problems import Failure, Problem, error
from ..model.settings import Settings
from ..model.site import Options
from ..render.language import language_for
from ..render.theme import MAP_TEMPLATES, PAGE_TEMPLATES, Theme
from ..sources.markdown.drafts import Drafts, kept_drafts
from ..sources.robots import read_published_robots
from ..workers import Advance
from .publish import Permissions
from .target import opened

if TYPE_CHECKING:
    from .write import Built


def build(
    settings: Settings,
    *,
    maps_only: bool = False,
    now: float | None = None,
    force: bool = False,
    advance: Advance | None = None,
) -> "Built":
    """Build into `settings.origin.output`. Raises Failure."""
    out = Path(settings.origin.output)
    if faults := list(refusals(settings, maps_only)):
        raise Failure(*faults)
    theme = Theme(settings)
    if maps_only:
        reading = preparing(theme, advance, MAP_TEMPLATES, "..sources.markdown.record")
    else:
        reading = preparing(theme, advance, (*MAP_TEMPLATES, *PAGE_TEMPLATES), "..render.page.text")
    with writing_into(out), opened(settings) as target, drafts_for(settings, maps_only) as drafts:
        options = Options(maps_only, owners_robots=read_published_robots(target.record)[0])
        site = load_site(settings, options, reading, now, target.deferred, drafts)
        from .write import write_site

        built = write_site(site, theme, target, Permissions(force), advance, drafts=drafts)
    forget_mapped(settings)
    return built


def drafts_for(settings: Settings, maps_only: bool) -> AbstractContextManager[Drafts | None]:
    def translator(language: str) -> Callable[[str], str]:
        return language_for(settings.of_language(language).code or language).gettext

    return nullcontext() if maps_only else kept_drafts(translator)


def preparing(
    theme: Theme, advance: Advance | None, templates: Iterable[str] = MAP_TEMPLATES, *modules: str
) -> Advance:
    """While the workers read, this process loads what each later worker would have to."""

    def while_reading(stage: str, done: int, total: int) -> None:
        if done == 1 and total > 1:
            code_version()
            theme.load_ahead(templates)
            for module in (".write", *modules):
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
