"""Works out what differs between a site and what IndexNow last accepted of it."""

from collections.abc import Mapping
from typing import Literal

from ..disk.state import fingerprint
from ..model.site import Page, Site
from ..model.urls import encode, map_root

Change = Literal["added", "changed", "removed"]


def versions(site: Site) -> dict[str, str]:
    """Each href in the sitemaps, with a mark that changes when its page does."""
    marks = {page.href: mark_of(page) for page in site.pages.values() if page.visibility.in_sitemap}
    for language, home in site.homes.items():
        if (url := map_root(site.settings, language)) not in site.closed:
            marks[encode(url)] = listing_mark(home)
    return marks


def mark_of(page: Page) -> str:
    return listing_mark(page) if page.is_generated else f"{page.record.digest:x}"


def listing_mark(page: Page) -> str:
    """A listing changes with the entries that it names, and not with each edit within them."""
    return f"{fingerprint([(child.href, child.title) for child in page.children]):x}"


def changes(accepted: Mapping[str, str], current: Mapping[str, str]) -> dict[str, Change]:
    found: dict[str, Change] = {href: "removed" for href in accepted if href not in current}
    for href, mark in current.items():
        if accepted.get(href) != mark:
            found[href] = "changed" if accepted.get(href) else "added"
    return found
