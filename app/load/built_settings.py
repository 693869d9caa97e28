"""Finds the settings for a folder of built HTML, which needs none, and remembers that folder for other commands."""

import os
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from ..disk.paths import is_within, relative
from ..disk.record import is_ours, load_record
from ..disk.state import FOLDER, Versioned, fingerprint, load_versioned, save_versioned, state_folder
from ..model.problems import Failure
from ..model.settings import Settings
from .settings import FILE, load_settings

FORMAT = 1
NAME = "built.json"
NOT_PAGES = ("404.html", "google", "yandex_")  # an error page and search engines' proofs of ownership


class LastMapped(Versioned, frozen=True):
    folder: str  # from the site's
    base_url: str


def built_settings(site: str, base_url: str | None, folder: str) -> Settings:
    try:
        settings = load_settings(site, base_url, folder)
    except Failure:  # perhaps only the generator's settings are at fault, and the pages can do without them
        settings = load_settings(site, base_url, folder, {"import_from": "none"})
    origin = settings.origin
    if not base_url and origin.file != FILE:  # the generator may have been run with another address than its file's
        origin = replace(origin, has_guessed_base_url=True)
    if is_within(origin.root, origin.output):
        origin = replace(origin, state_elsewhere=private_folder(origin.root))
    return replace(settings, origin=origin)


def private_folder(root: str) -> str:
    """For the state of a site whose own folder is published: it names the pages that were left out."""
    return os.path.join(click.get_app_dir("twinmap"), f"{fingerprint(os.fsencode(root)):016x}")


def holds_other_pages(folder: str, map_path: str) -> bool:
    """Whether another tool has built pages there."""
    if not os.path.isdir(folder):
        return False
    from ..sources.html.files import html_files

    out, record = Path(folder), None
    for file in html_files(os.path.realpath(folder), map_path):
        record = load_record(out) if record is None else record
        if not file.startswith(NOT_PAGES) and not is_ours(out, file, record):
            return True
    return False


def remember_mapped(settings: Settings) -> None:
    origin = settings.origin
    with suppress(OSError, UnicodeError):
        last = LastMapped(FORMAT, relative(origin.output, origin.root), settings.base_url)
        save_versioned(state_folder(origin.state) / NAME, last)


def forget_mapped(settings: Settings) -> None:
    with suppress(OSError):
        Path(settings.origin.root, FOLDER, NAME).unlink()


def settings_of_maps(site: str, base_url: str | None, folder: str | None) -> Settings | None:
    """Those of the built folder that was named, or else of the last one that was mapped. None if there is neither."""
    root = os.path.realpath(site)
    places = (Path(home, FOLDER, NAME) for home in (root, private_folder(root)))
    remedy = "delete it, and run twinmap map again"
    last = next(filter(None, (load_versioned(path, str(path), LastMapped, FORMAT, remedy) for path in places)), None)
    if not folder and not last:
        return None
    settings = built_settings(site, base_url, folder or os.path.join(root, last.folder if last else ""))
    is_same = last and os.path.realpath(os.path.join(root, last.folder)) == settings.origin.output
    if last and is_same and not base_url:
        return replace(settings, base_url=last.base_url, origin=replace(settings.origin, has_guessed_base_url=False))
    return settings
