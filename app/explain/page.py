"""Explains a page: where it shows, why, and how to change that."""

from ..lastmod.changes import Changes
from ..model.problems import Failure, Problem
from ..model.settings import Settings
from ..model.site import Page, Site
from ..model.urls import encode
from ..model.visibility import Visibility
from ..outputs import Outputs
from .account import Account, verdict
from .origins import given_values, in_settings, keys_in, values_of

# The fields of the front matter that can bring each about, and the remedy.
CAUSES: dict[Visibility, tuple[tuple[str, ...], str]] = {
    Visibility.NOT_IN_SITEMAP: (("sitemap",), "remove that key to list it"),
    Visibility.COPY: (("canonical",), "remove that key to list it"),
    Visibility.CLOSED: ((), "remove the Disallow rule that matches it from robots.txt, or add an Allow rule"),
    Visibility.NOINDEX: (("noindex", "listed"), "remove that key to list it"),
    Visibility.RESTRICTED: ((), "remove the rule that matches it to list it"),
    Visibility.REDIRECT: (("redirect_to",), "remove that key to publish its own text"),
    Visibility.DRAFT: (("draft",), "remove that key to publish it; twinmap serve --preview shows it meanwhile"),
    Visibility.SCHEDULED: (("publish", "date"), "wait and build again, or correct the date"),
    Visibility.EXPIRED: (("expiry",), "move or remove that date to publish it"),
    Visibility.HEADLESS: (("headless", "render"), "remove that key to publish it"),
    Visibility.BROKEN: ((), "mend the error below"),
    Visibility.SPARE_INDEX: ((), "merge the two, or rename this one"),
    Visibility.BUNDLED: ((), "rename index.md to _index.md, or move this file"),
    Visibility.NOT_IN_OUTLINE: ((), "add a link to it to the outline"),
}
# An application's entry has fields where a file has front matter. Each with the reason and the remedy.
ENTRY_CAUSES = {
    Visibility.NOT_IN_SITEMAP: ("its entry has sitemap=False", "remove that argument to list it"),
    Visibility.SCHEDULED: (Visibility.SCHEDULED.value, "wait, or correct the entry's date"),
}


def account_of_page(outputs: Outputs, changes: Changes, page: Page) -> Account:
    site, visibility, path = outputs.site, page.visibility, page.record.path
    why, origin = cause_of(site, page)
    remedy = CAUSES.get(visibility, ((), ""))[1]
    served = f"at {site.settings.base_path}{page.href}"
    if not page.is_ours:  # its application serves it and writes its <head>, whatever the maps say
        if has_own_cause(page):
            (why, remedy), origin = ENTRY_CAUSES[visibility], ""
    elif not visibility.served:
        served = ""
    elif visibility.noindex:
        served += ", marked noindex"
    elif visibility is Visibility.REDIRECT:
        served = f"as a redirect to {site.redirects.get(page.url, page.record.placement.traits.redirect_to)}"
    facts = verdict(
        served,
        map_page_of(outputs, page) if visibility.on_map else "",
        sitemap_of(outputs, page.href) if visibility.in_sitemap else "",
        why=why,
        origin=origin,
        remedy=remedy,
    )
    if visibility is not Visibility.BROKEN:
        facts += values_of(site, changes, page) if page.is_ours else given_values(site, page)
    files = {path, page.inherited.hidden_from} if visibility is Visibility.BROKEN else {path}
    problems = [problem for problem in site.problems if problem.file in files]
    return Account(
        page.url if page.is_generated and page.url else path, facts, problems + rendering_errors(outputs, page)
    )


def has_own_cause(entry: Page) -> bool:
    """Whether an entry's own field keeps it off a map, rather than a section or a cascade."""
    placement = entry.record.placement
    if entry.visibility is Visibility.SCHEDULED:
        return bool(placement.date) and not entry.inherited.hidden
    return entry.visibility is Visibility.NOT_IN_SITEMAP and placement.traits.switches.sitemap is False


def rendering_errors(outputs: Outputs, page: Page) -> list[Problem]:
    try:
        if page.visibility.served and outputs.is_rendered(page):
            outputs.render_page(page)
    except Failure as failure:
        return list(failure.problems)
    return []


def map_page_of(outputs: Outputs, page: Page) -> str:
    layout = outputs.layout(page.language)
    place = layout.places.get(page.key)
    return f"on {outputs.site.settings.base_path}{encode(place.url if place else layout.root)}"


def sitemap_of(outputs: Outputs, href: str) -> str:
    holders = (url for url, entries in outputs.sitemaps.files.items() if any(entry.href == href for entry in entries))
    return next((f"in {outputs.site.settings.base_path}{url}" for url in holders), "")


def cause_of(site: Site, page: Page) -> tuple[str, str]:
    """Why a page has its visibility, and where that is written."""
    settings, visibility, above = site.settings, page.visibility, page.inherited
    if page.is_generated and visibility is Visibility.LISTED:
        return "its folder has no index file, so Twinmap lists the folder's pages; add _index.md to describe it", ""
    fields = CAUSES.get(visibility, ((), ""))[0]

    def written_in(path: str) -> str:
        keys = keys_in(settings, path)
        return ", or ".join(keys[field] for field in fields if field in keys)

    if visibility is Visibility.NOT_IN_OUTLINE:
        return visibility.value, in_settings(settings, "outline") or settings.outline
    if visibility in (Visibility.SPARE_INDEX, Visibility.BUNDLED):
        return visibility.value, above.hidden_from
    index = above.noindex_from if visibility is Visibility.NOINDEX else above.hidden_from
    if index and visibility in (above.hidden, Visibility.NOINDEX):
        return f"its section passes this down: {visibility.value}", written_in(index) or index
    origin = written_in(page.record.path)
    if fields and not origin:
        origin = ", or ".join((*cascades_above(site, page), *rules_in_settings(settings, visibility)))
    return visibility.value, origin


def cascades_above(site: Site, page: Page) -> list[str]:
    if not page.inherited.cascades:
        return []
    indexes = (
        other.record
        for other in (*site.pages.values(), *site.unserved.values())
        if other.record.placement.traits.cascades and other.language == page.language
    )
    above = [index.path for index in indexes if page.record.path.startswith(index.path[: index.path.rfind("/") + 1])]
    nearest_first = sorted(above, key=lambda path: -path.count("/"))
    return [keys_in(site.settings, path).get("cascades", path) for path in nearest_first]


def rules_in_settings(settings: Settings, visibility: Visibility) -> list[str]:
    """Where the settings do to many pages what front matter does to one."""
    keys = ["cascade"] if settings.cascade else []
    if visibility is Visibility.HEADLESS and not all(rule.render for rule in settings.url_rules):
        keys.append("url_rules")
    return [in_settings(settings, key) or settings.origin.file for key in keys]
