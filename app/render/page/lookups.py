"""Answers what a page's text asks of its site, and keeps a note of each question."""

from contextlib import suppress
from urllib.parse import quote, unquote

from msgspec import Struct

from ...disk.state import fingerprint
from ...markdown.anchors import anchor
from ...markdown.surroundings import Refused
from ...model.lookups import Lookups
from ...model.site import Page
from ...model.visibility import Visibility
from ...sources.surroundings import SiteSurroundings
from ...tree.finder import is_wiki_link
from ...tree.links import Links


class Resolved(Struct, frozen=True, array_like=True, gc=False):
    href: str | None  # None for a dead link
    place: tuple[str, str] | None = None  # the page's url and the decoded fragment, where it has one
    unpublished: tuple[str, Visibility] | None = None  # the file that it names, and why that is not served


class PageLookups(SiteSurroundings):
    def __init__(self, links: Links, page: Page) -> None:
        super().__init__(links.site.settings, page.record.path, links.held_back.covers)
        self.links, self.page = links, page
        self.resolved: dict[str, Resolved] = {}
        self.texts: dict[str, object] = {}
        self.vault: bool | None = None

    def resolve(self, written: str) -> str | None:
        if written not in self.resolved:
            self.resolved[written] = resolve_link(self.links, self.page, written)
        return self.resolved[written].href

    def read(self, path: str) -> str | None:
        try:
            self.texts[path] = text = super().read(path)
        except Refused as refusal:
            self.texts[path] = refusal.args
            raise
        return text

    def in_vault(self) -> bool:
        self.vault = super().in_vault()
        return self.vault

    def noted(self) -> Lookups | None:
        if not (self.resolved or self.texts or self.vault is not None):
            return None
        answers = fingerprint(self.resolved, self.texts, self.vault)
        is_plain = not self.texts and self.vault is None and not any(map(is_wiki_link, self.resolved))
        return Lookups(tuple(self.resolved), tuple(self.texts), self.vault is not None, answers, is_plain)


def answers_are_same(links: Links, page: Page, earlier: Lookups) -> bool:
    lookups = PageLookups(links, page)
    for written in earlier.links:
        lookups.resolve(written)
    for path in earlier.files:
        with suppress(Refused):
            lookups.read(path)
    if earlier.asks_for_vault:
        lookups.in_vault()
    return lookups.noted() == earlier


def resolve_link(links: Links, page: Page, written: str) -> Resolved:
    target = links.target(page, written)
    if not target:
        return Resolved(written if links.leaves_site(page, written) else None)
    if target.page and not target.is_live:
        return Resolved(None, unpublished=(target.page.record.path, target.page.visibility))
    is_wiki = is_wiki_link(written)
    address, _, fragment = (written[2:-2] if is_wiki else written).partition("#")
    fragment = quote(anchor(fragment)) if is_wiki and fragment else fragment
    href = (links.href(target, written) if address or not fragment else "") + (fragment and f"#{fragment}")
    return Resolved(href, (target.url, unquote(fragment)) if fragment and target.page else None)
