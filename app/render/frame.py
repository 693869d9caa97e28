"""What every HTML page has around its content."""

from typing import Any

from msgspec import Struct

from ..tree.site import Site
from ..tree.urls import encode, map_root
from .language import Language, language_for
from .lines import Wording
from .theme import Theme


class Link(Struct, frozen=True):
    title: str
    href: str


class Frame:
    """The parts that all pages of one language share."""

    def __init__(self, site: Site, theme: Theme, code: str) -> None:
        settings = site.settings
        self.theme, self.base_path = theme, settings.base_path
        self.language: Language = language_for(settings.of_language(code).code or code)
        self.wording = Wording(self.language, self.base_path)
        home = site.homes.get(code) or next(iter(site.homes.values()), None)
        self.context = {
            "language": self.language,
            "_": self.language.gettext,
            "site_title": site.title(code),
            "home_href": f"{self.base_path}{home.href}" if home and home.href else f"{self.base_path}/",
            "map_href": self.base_path + encode(map_root(settings, home.language) if home else settings.map.path),
            "assets": theme.hrefs,
        }

    def render(self, template: str, **context: Any) -> bytes:
        return self.theme.render(template, self.context | context)
