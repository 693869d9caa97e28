"""The one rule for whether a page is served, on the map and in the sitemap."""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from math import inf

from msgspec import Struct
from msgspec.structs import asdict, replace

from ..settings import Settings
from .dates import Instants, day_before
from .records import PLAIN, Cascade, Record, Switches
from .urls import BadAddress, full_address, site_path, tidy_url


class Visibility(Enum):
    """Each value is the reason, in words for an editor."""

    LISTED = "it is an ordinary page"
    NOT_IN_SITEMAP = "the front matter keeps it out of the sitemap"
    COPY = "its canonical address is another page's"
    CLOSED = "robots.txt closes it to crawlers"
    PREVIEW = "it is unpublished, and shown only in the preview"
    NOINDEX = "it is marked noindex"
    NOT_FOUND_PAGE = "it is the page for addresses that do not exist"
    REDIRECT = "it redirects to another address"
    DRAFT = "it is a draft"
    SCHEDULED = "its date has not come yet"
    EXPIRED = "its expiry date has passed"
    HEADLESS = "it is headless, or its build.render is never"
    BROKEN = "it has an error"
    NO_ADDRESS = "it has no address of its own"
    SPARE_INDEX = "its folder has another index file"
    BUNDLED = "it lies beside an index.md, which makes it part of that page"
    NOT_IN_OUTLINE = "it is not in the outline"
    NOT_BUILT = "the site's generator wrote no page at its address"

    def __init__(self, reason: str) -> None:
        # Plain attributes, as they are read several times for every page.
        self.in_sitemap = self.name == "LISTED"
        self.on_map = self.in_sitemap or self.name in ("NOT_IN_SITEMAP", "COPY", "CLOSED", "PREVIEW")
        self.noindex = self.name in ("PREVIEW", "NOINDEX", "NOT_FOUND_PAGE")
        self.served = self.on_map or self.noindex or self.name == "REDIRECT"


LISTED = Visibility.LISTED
UNPUBLISHED = (Visibility.DRAFT, Visibility.SCHEDULED, Visibility.EXPIRED)


class Inherited(Struct, frozen=True, array_like=True):
    """What the index files above a page pass down to it. Each `_from` is the path of one."""

    in_textbook: bool = False
    hidden: Visibility | None = None
    hidden_from: str = ""
    noindex_from: str = ""
    cascades: tuple[Cascade, ...] = ()  # nearest first
    priority: str = ""
    priority_from: str = ""
    changefreq: str = ""
    changefreq_from: str = ""
    markdown: str = ""
    markdown_from: str = ""


class Judge:
    """Decides visibility at one moment, and notes when the next decision would differ."""

    def __init__(self, settings: Settings, now: float, preview: bool, is_closed: Callable[[str], bool] | None) -> None:
        self.settings, self.now, self.preview, self.is_closed = settings, now, preview, is_closed
        self.instants = Instants(settings.timezone)
        self.next_change = inf
        self.surely_past = day_before(now)  # comparing text is far cheaper than comparing instants

    def is_future(self, date: str) -> bool:
        instant = self.instants[date]
        if instant <= self.now:
            return False
        self.next_change = min(self.next_change, instant)
        return True

    def visibility(self, record: Record, url: str, href: str, above: Inherited, switches: Switches) -> Visibility:
        traits = record.traits
        if (
            traits is not PLAIN
            or above.hidden
            or above.cascades
            or (record.date >= self.surely_past and self.is_future(record.date))
        ):
            if hidden := self.hidden(record, switches) or above.hidden:
                shown = self.preview and hidden in UNPUBLISHED and above.hidden in (None, *UNPUBLISHED)
                return Visibility.PREVIEW if shown and not traits.redirect_to else hidden
            if traits.redirect_to:
                return Visibility.REDIRECT
            if switches.noindex or above.noindex_from:
                return Visibility.NOINDEX
            if switches.sitemap is False:
                return Visibility.NOT_IN_SITEMAP
            if traits.canonical and not self.is_own(traits.canonical, url):
                return Visibility.COPY
        elif above.noindex_from:
            return Visibility.NOINDEX
        return Visibility.CLOSED if self.is_closed and self.is_closed(href) else LISTED

    def hidden(self, record: Record, switches: Switches) -> Visibility | None:
        if record.traits.broken:
            return Visibility.BROKEN
        if switches.draft:
            return Visibility.DRAFT
        rule = self.settings.scheduled_by
        dates = (record.date, switches.publish) if rule == "any-date" else (switches.publish or record.date,)
        if rule != "nothing" and any(self.is_future(date) for date in dates if date):
            return Visibility.SCHEDULED
        if record.traits.headless or switches.render is False:
            return Visibility.HEADLESS
        if switches.expiry and self.settings.hide_expired and not self.is_future(switches.expiry):
            return Visibility.EXPIRED
        return None

    def is_own(self, canonical: str, url: str) -> bool:
        path = site_path(self.settings, full_address(self.settings, url, canonical.partition("#")[0] or "."))
        try:
            return path is not None and tidy_url(path) == tidy_url(url)
        except BadAddress:
            return False

    def passed_down(self, index: Record, above: Inherited, is_bundle: bool) -> Inherited:
        """What lies below an index file inherits."""
        traits, changes = index.traits, dict[str, object]()
        hidden = self.hidden(index, traits.switches)
        passes = hidden in (Visibility.BROKEN, Visibility.DRAFT, Visibility.SCHEDULED) or (
            traits.headless and is_bundle
        )
        if passes and above.hidden in (None, *UNPUBLISHED):
            changes |= {"hidden": hidden, "hidden_from": index.path}
        if traits.switches.noindex:
            changes["noindex_from"] = index.path
        if traits.cascades:
            changes["cascades"] = traits.cascades + above.cascades
        for key in ("priority", "changefreq", "markdown"):
            if value := getattr(traits, key):
                changes |= {key: value, f"{key}_from": index.path}
        return replace(above, **changes) if changes else above


def cascaded(own: Switches, cascades: tuple[Cascade, ...], path: str, kind: str, language: str) -> Switches:
    """A page's own switches, with the gaps filled by the cascades that match it."""
    for cascade in cascades:
        if matches(cascade.path, path) and matches(cascade.kind, kind) and matches(cascade.language, language):
            unset = {key for key, value in asdict(own).items() if value in (None, "")}
            own = replace(own, **{key: getattr(cascade.switches, key) for key in unset})
    return own


def matches(glob: str, text: str) -> bool:
    return not glob or bool(glob_pattern(glob).fullmatch(text))


@lru_cache(maxsize=256)
def glob_pattern(glob: str) -> re.Pattern[str]:
    meanings = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    if re.fullmatch(r"[^{}]*(\{[^{}]*\}[^{}]*)*", glob):
        meanings |= {"{": "(?:", "}": ")", ",": "|"}
    tokens = re.findall(r"\*\*|.", re.sub(r"\*{3,}", "**", glob))
    return re.compile("".join(meanings.get(token) or re.escape(token) for token in tokens), re.I)
