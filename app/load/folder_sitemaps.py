"""Finds the sitemaps in a built folder, and tells ours, the generator's and other programs' apart by their content."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from ..disk.record import FolderRecord, name_hash
from ..model.addresses import normal, resolved
from ..model.robots import Robots
from ..model.robots_part import SITEMAP_LINE, text_of
from ..model.settings import Settings
from ..model.urls import encode
from ..sources.fetch.folder import Folder
from ..sources.html.links import FOLDER, Files
from ..sources.sitemaps.existing import Sitemap, read_sitemap, read_sitemaps
from ..sources.sitemaps.places import MAIN, NAMED_LIKE_ONE, USUAL_NAMES, named_sitemaps
from .reading import OwnSitemap


class Sorted(Struct, frozen=True):
    own: OwnSitemap
    others: list[str]  # the files of other programs, and those that the settings name
    orphans: list[str]  # the addresses of those that only the generator's index led to

    def named_in(self, robots: bytes, files: Files, settings: Settings) -> bytes:
        """The owner's robots.txt, naming no sitemap that goes, and each that would otherwise be lost to crawlers."""

        def kept(line: re.Match[bytes]) -> bytes:
            url = text_of(line[1])
            is_gone = files.path(resolved(FOLDER, url)) in (MAIN, *self.own.files)
            return b"" if is_gone and url != f"{settings.base_url}/{MAIN}" else line[0]

        robots, line_end = SITEMAP_LINE.sub(kept, robots), b"\r\n" if b"\r\n" in robots else b"\n"
        for url in self.orphans:
            if url.encode() not in SITEMAP_LINE.findall(robots):
                robots += line_end * (robots[-1:] not in (b"", b"\n")) + f"Sitemap: {url}".encode() + line_end
        return robots if robots.strip() else b""


class FolderSitemaps:
    def __init__(self, settings: Settings, record: FolderRecord, robots: Robots, named_by_home: Iterable[str]) -> None:
        self.settings, self.record, self.root = settings, record, settings.origin.output
        self.source = Folder(Path(self.root), FOLDER)
        names = [name for name in sorted(os.listdir(self.root)) if name in USUAL_NAMES or NAMED_LIKE_ONE(name)]
        # Those that the record vouches for need no reading, which on a large site would take a while.
        self.ours = [name for name in names if record.is_of_maps(name) and record.is_as_written(name)]
        urls = [FOLDER + encode(name) for name in names if name not in self.ours]
        urls += filter(None, map(self.locate, named_sitemaps(robots, named_by_home)))
        found = read_sitemaps(self.source, urls, self.locate, lambda sitemap: sitemap.is_styled_by(settings.map.path))
        self.found = {name_of(url): sitemap for url, sitemap in found.items()}
        styled = [name for name, sitemap in self.found.items() if sitemap.is_styled_by(settings.map.path)]
        self.ours += (name for name in styled if "/" not in name and not record.is_of_pages(name))
        # One of ours in a folder below belongs to another site's maps.
        self.spared = {name for name in self.found if name in styled or record.is_of_pages(name)}

    def locate(self, url: str) -> str:
        """The site's address may not be known yet, so this takes the longest ending of a sitemap's that is a file."""
        parts = url.split("/")[3:] if "?" not in url else []
        urls = (FOLDER + "/".join(parts[start:]) for start in range(len(parts)))
        return next(
            (url for url in urls if self.source.find(url) == name_of(url) and name_of(url) not in self.ours), ""
        )

    def links(self) -> Iterator[str]:
        return (link for name, sitemap in self.found.items() if name not in self.spared for link in sitemap.lastmods)

    def our_links(self) -> Iterator[str]:
        """Those of our earlier sitemap, which alone may name the site's address once the generator's has gone."""
        sitemaps = (read_sitemap(self.source, FOLDER + encode(name)) for name in self.ours)
        return iter(next((sitemap.lastmods for sitemap in sitemaps if sitemap and sitemap.lastmods), ()))

    def children(self, sitemap: Sitemap) -> dict[str, str]:
        """Each one's name, or "" if it is not in the folder, by its address."""
        return {url: name_of(self.locate(url)) for url in sitemap.children}

    def sort(self, files: Files) -> Sorted:
        spared = list(self.spared)
        spared += filter(
            self.found.__contains__, (files.path(normal(url)) or "" for url in self.settings.sitemap.extra)
        )
        for name in spared:
            spared += (
                child for child in self.children(self.found[name]).values() if child in self.found.keys() - spared
            )
        own = {name: each for name, each in self.found.items() if name not in spared and lists_pages(name, each, files)}
        for name, sitemap in reversed(self.found.items()):
            if name not in spared and not own.keys().isdisjoint(self.children(sitemap).values()):
                own[name] = sitemap
        orphans = [
            url
            for sitemap in own.values()
            for url, name in self.children(sitemap).items()
            if name not in own and (not name or (name in self.found and self.found[name].lastmods))
        ]
        others = [name for name in self.found if name not in own and name not in self.ours]
        return Sorted(
            self.together(own, files), others, [url for url in orphans if url not in self.settings.sitemap.extra]
        )

    def together(self, own: dict[str, Sitemap], files: Files) -> OwnSitemap:
        lastmods = {link: lastmod for sitemap in own.values() for link, lastmod in sitemap.lastmods.items()}
        return OwnSitemap(
            lastmods,
            sorted(own, key=lambda name: not own[name].is_index),
            is_list=MAIN in own and not own[MAIN].is_index,
            has_dead_address=any(is_dead(link, files) for link in lastmods),
            saved_at=max((os.stat(f"{self.root}/{name}").st_mtime for name in own), default=0),
            evidence=frozenset(name_hash("\n".join((name, *each.lastmods))) for name, each in own.items()),
        )


def name_of(url: str) -> str:
    return unquote(url.removeprefix(FOLDER))


def lists_pages(name: str, sitemap: Sitemap, files: Files) -> bool:
    """Most of its addresses must be pages of the folder, since an application's sitemap lists the home page too.

    The maps need the name sitemap.xml, so there one page will do, and so will a file that leads nowhere at all.
    """
    links = [link for link in sitemap.lastmods if "?" not in link]
    count = sum(files[link] is not None for link in links)
    if name in (MAIN, f"{MAIN}.gz"):
        has_home = any(link.count("/") == 3 and link.endswith("/") for link in links)
        return bool(count) or has_home or not (sitemap.lastmods or sitemap.children)
    return 2 * count >= len(sitemap.lastmods) > 0 and not sitemap.is_special


def is_dead(link: str, files: Files) -> bool:
    """A name with another ending may be a document, or a page that a server makes."""
    path = files.path(link)
    return path is not None and not files.at(path) and "." not in path.removesuffix(".html").rpartition("/")[2]
