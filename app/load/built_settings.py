"""Finds the settings for a folder of built HTML, which needs none, and remembers that folder for other commands."""

import os
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from ..disk.paths import is_within, relative
from ..disk.record import FolderRecord
from ..disk.state import FOLDER, Versioned, fingerprint, load_versioned, save_versioned, state_folder
from ..model.problems import Failure, Problem
from ..model.settings import Settings
from .settings import FILE, load_settings

FORMAT = 1
NAME = "built.json"
NOT_PAGES = ("404.html", "google", "yandex_")  # an error page and search engines' proofs of ownership


class LastMapped(Versioned, frozen=True):
    folder: str  # from the site's
    base_url: str
    url: str = ""  # of the running site that was read


def built_settings(site: str, base_url: str | None, folder: str, url: str = "") -> Settings:
    """Raises Failure for a generator's settings too, since what cannot be read in them may be hiding pages."""
    try:
        settings = load_settings(site, base_url, folder)
    except Failure as failure:
        raise Failure(*map(with_way_round, failure.problems)) from None
    origin = replace(settings.origin, url=url)
    if not base_url and origin.file != FILE:  # the generator may have been run with another address than its file's
        origin = replace(origin, has_guessed_base_url=True)
    if is_within(origin.root, origin.output):
        origin = replace(origin, state_elsewhere=private_folder(origin.root))
    return replace(settings, origin=origin)


def with_way_round(problem: Problem) -> Problem:
    if problem.file in (FILE, "--base-url") or os.path.isabs(problem.file):
        return problem
    remedy = f'it may be hiding pages, so nothing is mapped. If it hides none, write import_from = "none" in {FILE}'
    return replace(problem, hint="; ".join(filter(None, (problem.hint, remedy))))


def private_folder(root: str) -> str:
    """For the state of a site whose own folder is published: it names the pages that were left out."""
    return os.path.join(click.get_app_dir("twinmap"), f"{fingerprint(os.fsencode(root)):016x}")


def holds_other_pages(settings: Settings) -> bool:
    """Whether another tool has built pages in the output folder."""
    folder = settings.origin.output
    if not os.path.isdir(folder):
        return False
    from ..sources.html.files import html_files

    record = FolderRecord(Path(folder), settings)
    files = html_files(folder, settings.map.path)
    return any(not file.startswith(NOT_PAGES) and not record.is_as_written(file) for file in files)


def remember_mapped(settings: Settings) -> None:
    origin = settings.origin
    with suppress(OSError, UnicodeError):
        last = LastMapped(FORMAT, relative(origin.output, origin.root), settings.base_url, origin.url)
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
    mapped = os.path.realpath(os.path.join(root, last.folder)) if last else ""
    is_same = not folder or os.path.realpath(folder) == mapped
    settings = built_settings(site, base_url, folder or mapped, last.url if last and is_same else "")
    if last and is_same and not base_url:
        return replace(settings, base_url=last.base_url, origin=replace(settings.origin, has_guessed_base_url=False))
    return settings
