"""What every HTML page has around its content."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from markupsafe import Markup
from msgspec import Struct, json

from ..model.site import Site
from ..model.urls import encode, feed_urls, map_root
from .language import Language, language_for
from .map.lines import Wording
from .search.index import SEARCH_INDEX
from .theme import Theme

MAX_CRUMBS = 8
MOST_RECENT = 1_000
Made = TypeVar("Made")
ICONS = ("/favicon.svg", "/favicon.ico", "/favicon.png")


class Link(Struct, frozen=True, gc=False):
    title: str
    href: str  # "" where there is no page to lead to
    number: str = ""


class Version(Struct, frozen=True, gc=False):
    """One choice in the language switcher."""

    name: str
    tag: str
    href: str
    anchor: str = ""  # kept apart, so that a crawler which follows hreflang finds one address for a map page


class Trail(Struct, frozen=True):
    """The way down to a page, which its siblings share."""

    crumbs: tuple[Link, ...] = ()
    html: bytes = b""
    steps: bytes = b""  # the same for search engines, as items of a JSON array, each with its comma
    length: int = 0


class Frame:
    """The parts that all pages of one language share."""

    def __init__(self, site: Site, theme: Theme, code: str) -> None:
        settings = site.settings
        self.theme, self.code, self.base_path = theme, code, settings.base_path
        self.origin = settings.base_url.removesuffix(self.base_path)
        # A language may have pages and no map, if they are all noindex.
        codes = (*site.homes, code, *(page.language for versions in site.translations.values() for page in versions))
        languages = {other: language_for(settings.of_language(other).code or other) for other in dict.fromkeys(codes)}
        self.language: Language = languages[code]
        self.wording = Wording(self.language, self.base_path)
        self.maps = {other: self.base_path + encode(map_root(settings, other)) for other in site.homes}
        self.homes = {
            other: self.base_path + home.href if home.href else self.maps[other] for other, home in site.homes.items()
        }
        self.choices = choices(languages) if len(languages) > 1 else {}
        self.recent: dict[Hashable, Any] = {}
        home = site.homes.get(code) or next(iter(site.homes.values()), None)
        map_href = self.maps[home.language] if home else self.base_path + encode(settings.map.path)
        # Where no page of ours is at the root, only another program can have put one there.
        has_root = "/" in site.pages or "/index.html" in site.static or site.options.maps_only or site.options.hosted
        root_href = f"{self.base_path}/" if has_root else map_href
        feed = feed_urls(settings).get(code)
        shared = {
            "site_title": site.title(code),
            "home_href": self.base_path + home.href if home and home.href else root_href,
            "map_href": map_href,
            "feed_href": self.base_path + feed if feed and code in site.homes else "",
            "icon_href": icon_href(site, theme),
            "logo_href": theme.hrefs.get(theme.logo, ""),
            "language_name": self.choices[code][0] if self.choices else "",
        }
        self.search_href = map_href + SEARCH_INDEX if home else ""
        self.inputs = shared, self.maps, self.choices, self.search_href
        self.context = shared | {"language": self.language, "_": self.language.gettext, "assets": theme.hrefs}

    def render(self, template: str, **context: Any) -> bytes:
        return self.theme.render(template, self.whole_context | context)

    @cached_property
    def whole_context(self) -> dict[str, Any]:
        box = self.theme.render("search.html", self.context | {"search_href": self.search_href})
        return self.context | {"search_html": Markup(box.decode() if self.search_href else "")}

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """For a part that neighbouring pages share."""
        made: Made | None = self.recent.get(key)
        if made is None:
            if len(self.recent) >= MOST_RECENT:
                self.recent.clear()
            made = self.recent[key] = make()
        return made

    def versions(self, hrefs: Mapping[str, str]) -> list[Version]:
        """The other languages, given where each one leads."""
        return [Version(*self.choices[code], *href.split("#", 1)) for code, href in hrefs.items() if code != self.code]

    def trail(self, links: Sequence[Link], beside: Sequence[Link | None] = ()) -> Trail:
        linked = [link for link in links if link.href]
        steps = b"".join(self.step(position, link) + b"," for position, link in enumerate(linked, 1))
        crumbs = [Link(self.language.with_rtl_mark(link.title), link.href, link.number) for link in links]
        if len(crumbs) > MAX_CRUMBS:
            crumbs[2 : 3 - MAX_CRUMBS] = [Link("…", "")]
        html = self.render("crumbs.html", crumbs=crumbs, beside=beside) if crumbs else b""
        return Trail(tuple(crumbs), html, steps, len(linked))

    def breadcrumb_data(self, trail: Trail, here: Link) -> bytes:
        """JSON-LD that is safe inside <script>."""
        if not trail.length:
            return b""
        head = b'{"@context":"https://schema.org","@type":"BreadcrumbList","itemListElement":['
        return b"".join((head, trail.steps, self.step(trail.length + 1, here), b"]}"))

    def step(self, position: int, link: Link) -> bytes:
        """Escaped by hand, since Jinja's tojson would also rewrite every apostrophe."""
        item = {"@type": "ListItem", "position": position, "name": link.title, "item": self.origin + link.href}
        return json.encode(item).replace(b"<", b"\\u003c").replace(b">", b"\\u003e").replace(b"&", b"\\u0026")


def choices(languages: dict[str, Language]) -> dict[str, tuple[str, str]]:
    """Each language's name and tag. A name says no more than it must to differ from the rest."""
    names = [language.name for language in languages.values()]
    return {
        code: (language.name if names.count(language.name) == 1 else language.full_name, language.tag)
        for code, language in languages.items()
    }


def icon_href(site: Site, theme: Theme) -> str:
    """The owner's icon, else ours. Where another program makes the pages, browsers find its /favicon.ico."""
    if own := next((url for url in ICONS if url in site.static), ""):
        return site.settings.base_path + own
    return "" if site.options.maps_only or site.options.hosted else theme.hrefs["icon.svg"]
