"""Puts linked PDFs into the tree, each below the first page on the map that links to it."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from ..model.names import readable
from ..model.records import Placement, Record
from ..model.site import Page, descend
from ..model.urls import encode
from ..model.visibility import Visibility


def with_documents(
    homes: Mapping[str, Page], linked: Mapping[str, Sequence[str]], is_closed: Callable[[str], bool] | None
) -> dict[str, Page]:
    """`linked` has the urls of the PDFs that each page's url links to."""
    pages = list(descend(homes.values()))
    owners: dict[str, Page | None] = dict.fromkeys(page.url for page in pages)  # a source may have listed it already
    # A page that is in the sitemap comes before one that would keep the PDF out of it.
    for page in sorted(pages, key=lambda page: not page.visibility.in_sitemap):
        for url in linked.get(page.url, ()):
            owners.setdefault(url, page)

    def document(url: str, owner: Page) -> Page:
        href, title = encode(url), readable(url.rpartition("/")[2][: -len(".pdf")] or "PDF")
        visibility = Visibility.CLOSED if is_closed and is_closed(href) else owner.visibility
        record = Record(url, Placement(address=url))
        return Page(url, href, url, title, "PDF", "article", owner.language, "", visibility, record, owner.inherited)

    def extended(page: Page) -> Page:
        own = (document(url, page) for url in dict.fromkeys(linked.get(page.url, ())) if owners[url] is page)
        children = (*map(extended, page.children), *own)
        size = bool(page.url) + sum(child.size for child in children)
        return page if size == page.size else replace(page, children=children, size=size)

    return {language: extended(home) for language, home in homes.items()}
