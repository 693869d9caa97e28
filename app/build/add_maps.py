"""Writes both maps for pages that another program made: into their folder, or for a running site into a new one."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..load.built import BuiltSite, site_from
from ..load.built_settings import remember_mapped
from ..load.old_addresses import free_in_folder, is_our_redirect
from ..model.addresses import PAGE_ENDINGS
from ..model.problems import Failure, error
from ..model.robots_part import MARKER, SITEMAP_LINE
from ..model.settings import Settings
from ..model.urls import feed_urls, file_of
from ..model.wording import counted
from ..render.theme import Theme
from ..sources.html_site.choices import save_choices
from ..sources.robots import read_published_robots
from ..workers import Advance
from .publish import Permissions
from .run import preparing, writing_into
from .target import Target, opened

if TYPE_CHECKING:
    from ..sources.crawl.running_site import Crawled
    from .write import Built

MOST_LOST_UNASKED = 10  # pages, where they are over half of the site


class Mapped(Struct, frozen=True):
    built: "Built"
    folder: BuiltSite
    crawled: "Crawled | None" = None

    def lost(self) -> Counter[str]:
        """How many of the old sitemap's addresses the new one lacks, by the reason."""
        return Counter(filter(None, (why_lost(self.folder, link) for link in self.folder.old_sitemap.lastmods)))


def add_maps(settings: Settings, *, force: bool, now: float | None = None, advance: Advance | None = None) -> Mapped:
    """Raises Failure."""
    with writing_into(Path(settings.origin.output)), opened(settings) as target:
        mapped = (map_server if settings.origin.url else map_folder)(settings, target, force, now, advance)
    remember_mapped(mapped.folder.site.settings)
    return mapped


def map_folder(settings: Settings, target: Target, force: bool, now: float | None, advance: Advance | None) -> Mapped:
    from ..load.from_folder import read_folder

    reading, occupants = read_folder(settings, target.record, preparing(Theme(settings), advance))
    folder, record = site_from(reading, now), target.record

    def is_protected(name: str) -> bool:
        is_unknown = f"/{name}".startswith(settings.map.path) and not (occupants.has_our_map or record.is_of_maps(name))
        return name in occupants.protected or is_unknown

    hosts = [file_of(page.url) for page in folder.site.options.host_pages]
    may = Permissions(force, borrowed=hosts, replaced=occupants.replaced, is_protected=is_protected)
    built = write_maps(folder, target, may, advance)
    for file in occupants.abandoned:  # or it would go on quoting pages after they are withdrawn
        from ..render.map.host_page import without_map

        (target.out / file).write_bytes(without_map((target.out / file).read_bytes()))
    return Mapped(built, folder)


def map_server(settings: Settings, target: Target, force: bool, now: float | None, advance: Advance | None) -> Mapped:
    from ..load.from_server import crawl_again, last_crawl, read_server, save_crawl

    earlier = last_crawl(settings)
    crawled = crawl_again(settings, earlier, advance)
    reading = read_server(settings, crawled)
    settings = free_in_folder(reading.settings, target.record, reading.problems)
    folder = site_from(replace(reading, settings=settings), now)
    crawled.listed = len(folder.addresses)
    if earlier and not force:
        refuse_collapse(settings, earlier.listed, crawled.listed)
    refuse_to_lose_rules(target, crawled.robots)

    built = write_maps(
        folder, target, Permissions(force, is_protected=partial(is_owners_page, settings, target)), advance
    )
    save_crawl(settings, crawled)
    return Mapped(built, folder, crawled)


def is_owners_page(settings: Settings, target: Target, name: str) -> bool:
    """In a folder that should hold only the maps, but may be the site's own."""
    is_recorded = f"/{name}".startswith(settings.map.path) and target.record.is_of_maps(name)
    return name.endswith(PAGE_ENDINGS) and not (
        is_recorded or is_map_page(target.out, name) or is_our_redirect(name, target.record)
    )


def write_maps(folder: BuiltSite, target: Target, may: Permissions, advance: Advance | None) -> "Built":
    from .write import write_site  # `preparing` loads it while the workers read

    site = folder.site
    refuse_to_replace_feeds(site.settings, target)
    theme = Theme(site.settings, in_theme=bool(site.options.host_pages))
    # What the old sitemap decided is stored before the new one takes its place.
    return write_site(site, theme, target, may, advance, lambda: save_choices(site.settings.origin, folder.choices))


def refuse_to_replace_feeds(settings: Settings, target: Target) -> None:
    for name in map(file_of, feed_urls(settings).values()):
        if (target.out / name).exists() and not target.record.is_of_maps(name):
            message, hint = "Twinmap did not write this feed, and would replace it", "remove it, or remove feed = true"
            raise Failure(error("foreign-file", str(target.out / name), message, hint))


def refuse_collapse(settings: Settings, before: int, after: int) -> None:
    """A site under repair, or behind a firewall's notice, answers every request and yet has no pages."""
    if 2 * after < before and (before - after > MOST_LOST_UNASKED or after == 1):
        message = f"only {counted(after, 'page')} can be listed, where the last run found {before:,}"
        hint = "the maps are unchanged; if the site really has shrunk so, pass --force"
        raise Failure(error("unreachable", settings.origin.url, message, hint))


def refuse_to_lose_rules(target: Target, served: bytes) -> None:
    """The new robots.txt is made from the server's, so it would lack what was typed only into the folder's."""
    if target.record.is_as_written("robots.txt"):
        return
    typed = SITEMAP_LINE.sub(b"", read_published_robots(target.record)[0]).splitlines()
    if set(map(bytes.strip, typed)) - {b"", *map(bytes.strip, MARKER.sub(b"", served).splitlines())}:
        message = "this file has lines that the site's own robots.txt lacks, and they would be lost"
        raise Failure(error("foreign-file", str(target.out / "robots.txt"), message, "upload it first, or delete it"))


def is_map_page(out: Path, name: str) -> bool:
    from ..sources.html.links import FOLDER
    from ..sources.html.page import read_page

    return read_page((out / name).read_bytes(), FOLDER, name, is_brief=True).is_map


def why_lost(folder: BuiltSite, link: str) -> str:
    """Gives "" for an address that the new sitemap lists too."""
    path, file = folder.files.path(link), folder.files[link]
    if path is None:
        return "it is another site's"
    if f"/{path}" == folder.site.settings.map.path or f"/{path}" in (p.url for p in folder.site.options.host_pages):
        return ""
    if reason := folder.left_out.get(file or folder.files.name_of(link)):
        return reason.why
    if file is None:
        return "" if f"/{path}" in folder.site.pages else "no page is there"
    page = folder.site.pages.get(folder.addresses[file])
    return page.visibility.value if page and not page.visibility.in_sitemap else ""
