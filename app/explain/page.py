"""Explains a page: where it shows, why, and how to change that."""

from ..lastmod.changes import Changes
from ..model.problems import Failure, Problem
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
    Visibility.NOINDEX: (("noindex",), "remove that key to list it"),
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


def account_of_page(outputs: Outputs, changes: Changes, page: Page) -> Account:
    site, visibility, path = outputs.site, page.visibility, page.record.path
    why, origin = cause_of(site, page)
    served = f"at {site.settings.base_path}{page.href}" if visibility.served else ""
    if visibility is Visibility.REDIRECT:
        served = f"as a redirect to {site.redirects.get(page.url, page.record.placement.traits.redirect_to)}"
    facts = verdict(
        f"{served}, marked noindex" if visibility.noindex else served,
        map_page_of(outputs, page) if visibility.on_map else "",
        sitemap_of(outputs, page.href) if visibility.in_sitemap else "",
        why=why,
        origin=origin,
        remedy=CAUSES.get(visibility, ((), ""))[1],
    )
    if visibility is not Visibility.BROKEN:
        facts += values_of(site, changes, page) if page.is_ours else given_values(site, page)
    files = {path, page.inherited.hidden_from} if visibility is Visibility.BROKEN else {path}
    problems = [problem for problem in site.problems if problem.file in files]
    return Account(
        page.url if page.is_generated and page.url else path, facts, problems + rendering_errors(outputs, page)
    )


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
    if fields and not origin and above.cascades:
        origin = cascade_above(site, page)
    return visibility.value, origin


def cascade_above(site: Site, page: Page) -> str:
    indexes = (
        other.record
        for other in (*site.pages.values(), *site.unserved.values())
        if other.record.placement.traits.cascades and other.language == page.language
    )
    above = [index.path for index in indexes if page.record.path.startswith(index.path[: index.path.rfind("/") + 1])]
    nearest_first = sorted(above, key=lambda path: -path.count("/"))
    return ", or ".join(keys_in(site.settings, path).get("cascades", path) for path in nearest_first)
