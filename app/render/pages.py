"""Renders the pages themselves: articles, chapters, sections, redirects and the page for a wrong address."""

from ..tree.site import Page, Site
from ..tree.urls import EXTERNAL, encode_external
from ..tree.visibility import Visibility
from .body import Body
from .frame import Frame, Link
from .layout import Layout
from .sitemaps import Alternates


def content_page(
    site: Site, frame: Frame, layout: Layout | None, page: Page, body: Body | None, alternates: Alternates
) -> bytes:
    def link(to: Page | None) -> Link | None:
        return Link(to.title, to.href and frame.base_path + to.href) if to else None

    versions = site.translations.get(page.url, ())
    return frame.render(
        "page.html",
        page=page,
        body=body,
        title=page.title,
        description=page.description,
        canonical=canonical_of(site, page),
        noindex=page.visibility.noindex,
        alternates=alternates,
        versions={
            other.language: frame.base_path + other.href for other in versions if other.language != page.language
        },
        crumbs=[link(above) for above in site.trail(page)],
        beside=[link(other) for other in site.neighbours(page)],
        lines=frame.wording.lines(layout.contents(page)) if layout and page.children else (),
    )


def canonical_of(site: Site, page: Page) -> str:
    base, typed = site.settings.base_url, page.record.traits.canonical
    if not typed or page.visibility in (Visibility.LISTED, Visibility.CLOSED):
        return base + page.href
    if EXTERNAL(typed):
        return encode_external(typed) if typed.lower().startswith(("http://", "https://")) else base + page.href
    return base + encode_external("/" + typed.removeprefix(f"{site.settings.base_path}/").lstrip("/"))


def not_found_page(frame: Frame, page: Page | None, body: Body | None) -> bytes:
    title = page.title if page and page.record.title else frame.language.gettext("Page not found")
    return frame.render("404.html", title=title, body=body, noindex=True)


def redirect_page(frame: Frame, address: str) -> bytes:
    return frame.render("redirect.html", address=address)
