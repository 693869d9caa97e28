"""The one rule for whether a page is served, on the map and in the sitemap."""

from collections.abc import Callable, Iterable, Mapping
from math import inf

from msgspec.structs import asdict, replace

from ..model.content import DateSource
from ..model.dates import Instants, day_before
from ..model.problems import Problem
from ..model.records import FOREVER, PLAIN, Cascade, Record, Switches
from ..model.settings import Settings
from ..model.site import Page
from ..model.text.globs import matches
from ..model.urls import BadAddress, full_address, site_path, tidy_url
from ..model.visibility import Inherited, Visibility

FIRST_DAY = "1970-01-02"  # Google rejects an earlier lastmod
LISTED = Visibility.LISTED
UNPUBLISHED = (Visibility.DRAFT, Visibility.SCHEDULED, Visibility.EXPIRED)
Check = Callable[[str], bool] | None
"""A question about an address, or None where the answer is always no."""


class VisibilityRules:
    """Decides visibility at one moment. `next_change` is the earliest time at which an answer would differ."""

    def __init__(
        self, settings: Settings, now: float, preview: bool, is_closed: Check = None, is_restricted: Check = None
    ) -> None:
        self.settings, self.now, self.preview = settings, now, preview
        self.is_closed, self.is_restricted = is_closed, is_restricted
        self.instants = Instants(settings.timezone)
        self.next_change = inf
        self.surely_past = day_before(now)  # comparing text is far cheaper than comparing instants

    def is_future(self, date: str) -> bool:
        if date < self.surely_past:
            return False
        instant = self.instants[date]
        if instant <= self.now:
            return False
        self.next_change = min(self.next_change, instant)
        return True

    def lastmod(self, record: Record, dates: Mapping[str, tuple[str, DateSource]]) -> str:
        if FIRST_DAY <= record.label.lastmod < self.surely_past:
            return record.label.lastmod
        # The day of publishing is the last change only if nothing shows that there was a later one.
        changed, source = dates.get(record.path, ("", None))
        candidates = record.label.lastmod, changed, "" if source else record.placement.date
        return next((date for date in candidates if date >= FIRST_DAY and not self.is_future(date)), "")

    def visibility(self, record: Record, url: str, href: str, above: Inherited, switches: Switches) -> Visibility:
        traits = record.placement.traits
        if (
            traits is not PLAIN
            or above.hidden
            or above.cascades
            or (record.placement.date >= self.surely_past and self.is_future(record.placement.date))
        ):
            if traits.broken:
                return Visibility.BROKEN
            if hidden := self.hidden(record, switches) or above.hidden:
                shown = self.preview and hidden in UNPUBLISHED and above.hidden in (None, *UNPUBLISHED)
                return Visibility.PREVIEW if shown and not traits.redirect_to else hidden
            if traits.redirect_to:
                return Visibility.REDIRECT
            if switches.noindex or switches.listed is False or above.noindex_from:
                return Visibility.NOINDEX
            if switches.sitemap is False:
                return Visibility.NOT_IN_SITEMAP
            if traits.canonical and not self.is_own(traits.canonical, url):
                return Visibility.COPY
        elif above.noindex_from:
            return Visibility.NOINDEX
        return Visibility.CLOSED if self.is_closed and self.is_closed(href) else LISTED

    def hidden(self, record: Record, switches: Switches) -> Visibility | None:
        if switches.draft:
            return Visibility.DRAFT
        rule = self.settings.scheduled_by
        dates = (
            (record.placement.date, switches.publish)
            if rule == "any-date"
            else (switches.publish or record.placement.date,)
        )
        if rule != "nothing" and any(self.is_future(date) for date in dates if date):
            return Visibility.SCHEDULED
        if record.placement.traits.headless or switches.render is False:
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

    def passed_down(self, index: Record, above: Inherited, is_bundle: bool, is_home: bool) -> Inherited:
        """What lies below an index file inherits. No date of a home page's passes down, as one slip would cost all."""
        traits, changes = index.placement.traits, dict[str, object]()
        hidden = self.hidden(index, traits.switches)
        passes = hidden is Visibility.DRAFT or (hidden is Visibility.SCHEDULED and not is_home)
        passes = passes or (traits.headless and is_bundle)
        doubt = traits.may_hide_until
        if not passes and doubt and (doubt == FOREVER if is_home else self.is_future(doubt)):
            hidden, passes = Visibility.BROKEN, True
        if passes and above.hidden in (None, *UNPUBLISHED):
            changes |= {"hidden": hidden, "hidden_from": index.path}
        if traits.switches.noindex:
            changes["noindex_from"] = index.path
        if traits.cascades:
            changes["cascades"] = traits.cascades + above.cascades
        # A page that another program serves speaks only for itself.
        for key in () if index.placement.address else ("priority", "changefreq", "markdown"):
            if value := getattr(traits, key):
                changes |= {key: value, f"{key}_from": index.path}
        return replace(above, **changes) if changes else above


def excuse_drafts(problems: list[Problem], off_map: Iterable[Page]) -> list[Problem]:
    """An error in what is plainly a draft is only a warning, since nothing of it would be published."""
    drafts = {
        page.record.path
        for page in off_map
        if page.inherited.hidden is Visibility.DRAFT
        or (page.record.placement.traits.switches.draft and not page.record.placement.traits.may_hide_until)
    }
    return [replace(problem, severity="warning") if problem.file in drafts else problem for problem in problems]


def cascaded(own: Switches, cascades: tuple[Cascade, ...], path: str, kind: str, language: str) -> Switches:
    """A page's own switches, with the gaps filled by the cascades that match it."""
    for cascade in cascades:
        if matches(cascade.path, path) and matches(cascade.kind, kind) and matches(cascade.language, language):
            unset = {key for key, value in asdict(own).items() if value in (None, "")}
            own = replace(own, **{key: getattr(cascade.switches, key) for key in unset})
    return own
