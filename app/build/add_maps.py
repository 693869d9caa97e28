"""Adds both maps to a folder of pages that another tool built."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ..disk.record import is_ours, load_record
from ..load.built import BuiltSite, load_built
from ..load.built_settings import remember_mapped
from ..model.settings import Settings
from ..model.urls import file_of
from ..render.theme import Theme
from ..sources.html.old_sitemap import save_choices
from ..workers import Advance
from .publish import Permissions
from .run import preparing, writing_into
from .target import opened

if TYPE_CHECKING:
    from .write import Built


class Mapped(Struct, frozen=True):
    built: "Built"
    folder: BuiltSite
    lost: Counter[str]  # how many of the old sitemap's addresses the new one lacks, by the reason


def add_maps(settings: Settings, *, force: bool, now: float | None = None, advance: Advance | None = None) -> Mapped:
    """Raises Failure."""
    out, theme = Path(settings.origin.output), Theme(settings)
    with writing_into(out):
        folder = load_built(settings, preparing(theme, advance), now)
        from .write import write_site  # `preparing` loads it while the workers read

        site = folder.site
        if site.options.host_pages or site.settings.base_url != settings.base_url:
            theme = Theme(site.settings, in_theme=bool(site.options.host_pages))
        has_our_pages = is_ours(out, next(iter(folder.addresses)), load_record(out))
        map_files = (site.settings.map.path[1:], "sitemap")
        may = Permissions(
            force,
            merged=frozenset(["robots.txt"]),
            borrowed=frozenset(file_of(page.url) for page in site.options.host_pages),
            replaced=frozenset(folder.old_sitemap.files),
            keeps=lambda name: has_our_pages and not name.startswith(map_files),
        )
        with opened(site.settings.origin) as target:
            built = write_site(site, theme, target, may, advance)
        save_choices(str(out), folder.choices)
    remember_mapped(site.settings)
    return Mapped(built, folder, Counter(filter(None, (why_lost(folder, link) for link in folder.old_sitemap.links))))


def why_lost(folder: BuiltSite, link: str) -> str:
    """ "" for an address that the new sitemap lists too."""
    path, file = folder.files.path(link), folder.files[link]
    if path is None:
        return "it is another site's"
    if f"/{path}" == folder.site.settings.map.path or f"/{path}" in (p.url for p in folder.site.options.host_pages):
        return ""
    if file is None:
        return "no page is there"
    if file in folder.left_out:
        return folder.left_out[file].why
    page = folder.site.pages.get(folder.addresses[file])
    return page.visibility.value if page and not page.visibility.in_sitemap else ""
