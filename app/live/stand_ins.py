"""Puts a page's last good version in the place of a faulty one, and says when a page had to come down."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from ..model.dates import day_before
from ..model.problems import Problem, warning
from ..model.records import Record, Switches
from ..model.site import Site
from ..model.visibility import Visibility
from ..model.wording import counted


def hidden_as(record: Record, other: Record, now: float) -> Record:
    """`record`, with all that hides `other` added. Nothing that hides `record` itself is lifted."""
    placement, traits, more = record.placement, record.placement.traits, other.placement.traits
    own, added = traits.switches, more.switches
    switches = Switches(
        draft=added.draft or own.draft,
        noindex=added.noindex or own.noindex,
        render=False if added.render is False else own.render,
        sitemap=False if added.sitemap is False else own.sitemap,
        publish=max(added.publish, own.publish or placement.date) if added.publish else own.publish,
        expiry=min(filter(None, (added.expiry, own.expiry)), default=""),
    )
    cascades = tuple(dict.fromkeys(traits.cascades + more.cascades))
    traits = replace(traits, switches=switches, cascades=cascades, headless=traits.headless or more.headless)
    if traits.broken:  # a doubt counts only where there is no good version to go by
        traits = replace(traits, may_hide_until=max(traits.may_hide_until, more.may_hide_until))
    # A past date hides nothing, and would only move the page among its siblings.
    date = max(placement.date, other.placement.date) if other.placement.date >= day_before(now) else placement.date
    return replace(record, placement=replace(placement, date=date, traits=traits))


def without_an_address(site: Site, records: Mapping[str, Record]) -> Iterator[str]:
    """The files that were read without fault, but whose address is invalid or taken."""
    for path, page in site.unserved.items():
        is_own_fault = page.visibility is Visibility.BROKEN and not page.inherited.hidden
        if is_own_fault and path in records and not page.record.placement.traits.broken:
            yield path


def taken_down(before: Site, after: Site, faults: Iterable[Problem]) -> Iterator[Problem]:
    """A problem for each faulty file that has just cost the site a page."""
    for path in dict.fromkeys(problem.file for problem in faults if problem.file in after.unserved):
        lost = [
            page
            for page in before.pages.values()
            if (now := after.unserved.get(page.record.path)) and path in (page.record.path, now.inherited.hidden_from)
        ]
        if lost:
            below = sum(page.record.path != path for page in lost)
            extent = f", with {counted(below, 'page')} below it" if below else ""
            message = f"the page was taken down{extent}: {after.unserved[path].visibility.value}"
            yield warning("taken-down", path, message, "mend its header")
