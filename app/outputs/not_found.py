"""Where each language has its page for a wrong address, and which file gives its text."""

from ..model.site import Page, Site
from ..model.urls import language_root
from ..model.visibility import Visibility

NOT_FOUND = "/404.html"


def not_found_urls(site: Site) -> dict[str, str]:
    """Each such page's address, with its language. Beyond the first language's, it gives way to anything else there."""
    first, *others = site.settings.languages
    found = {NOT_FOUND: first}
    for language in others:
        url = f"{language_root(site.settings, language)}404.html"
        source = not_found_source(site, language)
        is_free = url not in site.redirects and url not in site.files and site.pages.get(url) in (None, source)
        if is_free and (source or language in site.homes):
            found[url] = language
    return found


def not_found_source(site: Site, language: str) -> Page | None:
    root = language_root(site.settings, language)
    own = (site.pages.get(root + name) for name in ("404/", "404.html"))
    return next((page for page in own if page and page.visibility is Visibility.NOT_FOUND_PAGE), None)
