"""Keeps back all that is new while the settings cannot be read, since the broken line may be the one that hides it."""

from collections.abc import Set

from msgspec.structs import replace

from ..load.inputs import Inputs
from ..model.problems import Problem, warning
from ..model.records import with_traits
from ..model.settings import Settings
from ..model.site import Site
from ..model.wording import counted


def newly_published(before: Site, after: Site) -> set[str]:
    """The paths of the pages and other files."""
    return published(after) - published(before)


def published(site: Site) -> set[str]:
    pages = (page.record.path for page in site.pages.values() if page.record.has_body)
    return {*pages, *site.files.values(), *site.static.values()}


def without(inputs: Inputs, paths: Set[str]) -> Inputs:
    """A page stays as a broken record, so that whatever it hides stays hidden, and no other page can include it."""
    records, listing = inputs.scan.records, inputs.scan.listing
    records = records | {path: with_traits(records[path], broken=True) for path in paths & records.keys()}
    files, static = ([path for path in listed if path not in paths] for listed in (listing.files, listing.static))
    return replace(
        inputs, scan=replace(inputs.scan, records=records, listing=replace(listing, files=files, static=static))
    )


def kept_back(settings: Settings, paths: Set[str]) -> Problem:
    message = f"nothing new is published while the settings cannot be used: {counted(len(paths), 'file')} must wait"
    return warning("settings", settings.origin.file, f"{message}, such as {min(paths)}", "mend the settings")
