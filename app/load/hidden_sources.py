"""Asks the tree's own rule of visibility whether a built page's source, or a section above it, hides that page."""

import posixpath
from collections.abc import Mapping
from datetime import date

from ..frontmatter.keys import read_cascades
from ..model.records import Record
from ..model.settings import Settings
from ..model.visibility import Inherited, Visibility
from ..sources.html_site.selection import Reason
from ..sources.other_formats import certain
from ..tree.visibility import VisibilityRules, cascaded
from .reading import matcher

REASONS = dict.fromkeys((Visibility.DRAFT, Visibility.SCHEDULED, Visibility.EXPIRED, Visibility.HEADLESS), Reason.DRAFT)


class HiddenSources:
    """`sources` are all the files that pages may be made from, and `home` is the home page's."""

    def __init__(self, settings: Settings, sources: Mapping[str, Record], home: str, now: float) -> None:
        self.rules, self.is_excluded = (
            VisibilityRules(settings, now, preview=False),
            matcher(settings, settings.exclude),
        )
        self.roots = [*sorted(settings.content_folders(), key=len, reverse=True), ""]
        self.tops = {posixpath.dirname(home), *(root.rstrip("/") for root in self.roots)}
        self.indexes: dict[str, list[Record]] = {}
        for path, record in sources.items():
            folder, name = posixpath.split(path)
            if posixpath.splitext(name)[0].lower() in ("_index", "index"):
                self.indexes.setdefault(folder, []).append(record)
        self.top = Inherited(cascades=read_cascades(list(settings.cascade), settings.timezone))
        self.by_folder: dict[str, Inherited] = {}

    def reason(self, source: Record) -> Reason | None:
        """An error that cannot be hiding the page is the generator's to report."""
        source, (folder, name) = certain(source), posixpath.split(source.path)
        inner = next(source.path.removeprefix(root) for root in self.roots if source.path.startswith(root))
        above, traits = self.inherited(folder), source.placement.traits
        kind = "section" if name.startswith("_index.") else "page"
        switches = cascaded(traits.switches, above.cascades, f"/{posixpath.splitext(inner)[0]}", kind, "")
        hidden = self.rules.hidden(source, switches) or above.hidden
        is_scheduled = "_posts" in folder.split("/") and not source.placement.date and self.is_future_day(name[:10])
        if hidden in REASONS or "_drafts" in folder.split("/") or is_scheduled:
            return Reason.DRAFT
        if hidden or (traits.may_hide_until and self.rules.is_future(traits.may_hide_until)):
            return Reason.DOUBTFUL
        if self.is_excluded(inner):
            return Reason.EXCLUDED
        return Reason.UNINDEXED if switches.noindex or switches.listed is False else None

    def is_future_day(self, day: str) -> bool:
        """Jekyll dates a post by its file's name."""
        try:
            return self.rules.is_future(date.fromisoformat(day).isoformat())
        except ValueError:
            return False

    def inherited(self, folder: str) -> Inherited:
        if folder not in self.by_folder:
            above = self.inherited(posixpath.dirname(folder)) if folder else self.top
            for index in self.indexes.get(folder, ()):
                above = self.rules.passed_down(certain(index), above, is_bundle=False, is_home=folder in self.tops)
            self.by_folder[folder] = above
        return self.by_folder[folder]
