"""Says why a link is dead, or what it may have meant, in the form in which it was written."""

import os
import posixpath
from functools import cached_property

from ..model.names import is_page
from ..model.site import Page
from ..model.urls import encode
from ..sources.exclusions import Exclusions
from ..sources.walk import walk
from ..tree.finder import is_wiki_link, link_path, urls_meant
from ..tree.links import Links
from .spelling import Paths


class Hints:
    def __init__(self, links: Links) -> None:
        self.links, self.site, self.settings = links, links.site, links.site.settings

    @cached_property
    def sources(self) -> Paths:
        """Drafts too: a published namesake would be the wrong page."""
        return Paths(reversed(self.links.by_source))

    @cached_property
    def urls(self) -> Paths:
        return Paths([*self.site.static, *self.site.pages, *self.links.generated])

    @cached_property
    def files(self) -> Paths:
        """Also those that nothing links to yet."""
        return Paths(walk(self.settings).files)

    @cached_property
    def titles(self) -> Paths:
        return Paths(page.title for page in self.site.pages.values())

    @cached_property
    def exclusions(self) -> Exclusions:
        return Exclusions(self.settings)

    def for_link(self, source: Page, written: str) -> str | None:
        path = link_path(written)
        if "{{" in path:
            return "this is another tool's template, which Twinmap does not run: write the address itself"
        place = next(self.links.page_finder.candidates(source, path), "")
        if not place.startswith("..") and os.path.isfile(os.path.join(self.settings.origin.root, place)):
            if not any(place.startswith(root) for root in self.settings.content_folders()):
                return f"{place} lies outside the content folder: move it there, or link to its public address"
            return self.exclusions.reason_along(place) or f"twinmap explain {place} says why it is not published"
        if is_wiki_link(written):
            found = self.sources.closest(place, source.record.path) or self.files.closest(place)
            meant = self.name_of(found) if found else self.titles.closest(path, source.title)
            return meant and f"did you mean [[{meant}]]?"
        meant = self.as_file(source, path, place) or self.as_address(source, written)
        return meant and f"did you mean {meant.replace(' ', '%20')}?"

    def name_of(self, path: str) -> str:
        return posixpath.basename(self.links.page_finder.place(path)[1])

    def as_file(self, source: Page, path: str, place: str) -> str | None:
        if is_page(path):
            found = self.sources.closest(place, source.record.path)
        elif posixpath.splitext(path)[1].lower() not in ("", ".html"):
            found = self.files.closest(place)
        else:
            return None
        return found and posixpath.relpath(f"/{found}", posixpath.dirname(f"/{source.record.path}"))

    def as_address(self, source: Page, written: str) -> str | None:
        found = self.urls.closest(next(urls_meant(self.settings, source, written)), source.url)
        return found and link_path(self.settings.base_path) + (encode(found) if set("#?%") & set(found) else found)
