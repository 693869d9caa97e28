"""Decides what a folder lacks to be a site, writes only that, and says what to do next."""

import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from ..load.built_settings import holds_other_pages
from ..load.settings import FILE, load_settings
from ..load.validation import Invalid, tidy_base_url
from ..model.problems import Failure, error
from ..model.settings import Origin, Settings
from ..sources.walk import walk
from .texts import BUILT, IMPORTED, OWN, SETTINGS, STARTER

OUTPUTS = ("public", "_site", "site", "build", "dist", "output", "_build/html", "build/html", ".vitepress/dist")
GENERATORS = {"mkdocs": ("mkdocs build", "site"), "book": ("mdbook build", "book")}


def start(site: str, base_url: str) -> list[str]:
    """The lines to show."""
    try:
        base_url = base_url and tidy_base_url(base_url)
    except Invalid as fault:
        raise Failure(error("settings", "--base-url", *fault.args[1:])) from None
    try:
        Path(site).mkdir(parents=True, exist_ok=True)
        settings = load_settings(site, base_url)
        if os.path.lexists(Path(site, FILE)):
            return [f"{Path(site, FILE)} is already there, so nothing was written.", *next_steps(site, settings)]
        files = {FILE: settings_text(settings, base_url)}
        if not settings.origin.imported and built_folder(site) is None and not walk(settings).pages:
            files |= STARTER
        written = [f"Wrote {Path(site, name)}" for name, text in files.items() if create(Path(site, name), text)]
    except OSError as fault:
        name = os.fsdecode(fault.filename or site)
        raise Failure(error("write", name, f"cannot be written: {fault.strerror}", "choose another folder")) from None
    return [*written, *next_steps(site, settings)]


def into(folder: str) -> Settings:
    return Settings(origin=Origin(output=os.path.realpath(folder)))


def built_folder(site: str) -> str | None:
    """The folder, from the site's, that holds pages which Twinmap did not build."""
    if Path(site, "index.html").is_file() and not Path(site, "_config.yml").exists():  # Jekyll's is a template
        return "."
    homes = (folder for folder in OUTPUTS if Path(site, folder, "index.html").is_file())
    found = next((folder for folder in homes if holds_other_pages(into(os.path.join(site, folder)))), None)
    return found or ("." if any(Path(site).glob("*.htm*")) else None)


def create(file: Path, text: str) -> bool:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8", newline="\n") as opened:
            opened.write(text)
    except FileExistsError:
        return False
    return True


def settings_text(settings: Settings, base_url: str) -> str:
    """A guessed address would go into the sitemap unnoticed, so without a given one the line is a comment."""
    address = f"{'' if base_url else '# '}base_url = {json.dumps(settings.base_url or 'https://example.org')}"
    source = OWN if built_folder(settings.origin.root) is None else BUILT
    if settings.origin.imported:
        source = IMPORTED.format(file=json.dumps(settings.origin.file))
    return SETTINGS.format(address=address, source=source)


def next_steps(site: str, settings: Settings) -> Iterator[str]:
    folder = "" if site == "." else f" {shlex.quote(site)}"
    yield ""
    yield "Next:"
    if not settings.base_url:
        yield f"  Set base_url in {FILE} to the site's public address: sitemaps need it."
    if settings.origin.imported:
        name = Path(settings.import_from or settings.origin.file).stem
        command, output = GENERATORS.get(name, ("hugo", "public"))
        yield f"  Run {command}, then add both maps to what it made:"
        yield map_command(site, output)
    elif built := built_folder(site):
        yield "  After each build of the pages, add both maps:"
        yield map_command(site, built)
    else:
        yield f"  Look at the site:  twinmap serve{folder} --preview"
        yield f"  Publish it:        twinmap build{folder} -o {shlex.quote(str(Path(site, 'public')))}"


def map_command(site: str, output: str) -> str:
    option = "" if site == "." else f" --site {shlex.quote(site)}"
    return f"    twinmap map {shlex.quote(str(Path(site, output)))}{option} --force"
