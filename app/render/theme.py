"""The templates and assets of a site: ours, with the owner's in front of them."""

import re
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_64_hexdigest

from ..disk.read import read_bytes, read_text
from ..disk.state import fingerprint
from ..model.problems import Failure, Problem, error
from ..model.settings import Settings
from ..model.urls import encode
from .language import language_for

if TYPE_CHECKING:
    from jinja2 import Environment, Template

STYLES = ("twinmap.css", "map.css", "search.css", "chapters.css", "text.css", "code.css")  # published as one
STYLES_IN_THEME = ("twinmap.css", "map.css", "search.css", "in-theme.css")
MAP_TEMPLATES = ("map.html", "map_content.html", "lines.html", "base.html", "crumbs.html", "parts.html", "search.html")
PAGE_TEMPLATES = ("page.html", "contents.html")


class Theme:
    """Read once, so that a Site keeps its look while the files are edited. It may outlive a Site, to save compiling."""

    def __init__(self, settings: Settings, *, in_theme: bool = False) -> None:
        """`in_theme` adds the stylesheet for a map inside a page of the owner's."""
        root = settings.origin.root
        ours = {
            file.name: file.read_text("utf-8")
            for file in folder_of("templates").iterdir()
            if file.name.endswith(".html")
        }
        self.paths: dict[str, str] = {}
        if settings.templates:
            folder = Path(root, settings.templates)
            names = (file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*.html"))
            self.paths = {name: f"{settings.templates}/{name}" for name in sorted(names)}
        self.sources = {
            **{f"twinmap/{name}": text for name, text in sorted(ours.items())},
            **dict(sorted(ours.items())),
            **{name: read_text(root, path) for name, path in self.paths.items()},
        }
        static = folder_of("static")
        style = "".join(static.joinpath(name).read_text("utf-8") for name in STYLES)
        if settings.stylesheet:
            style += read_text(root, settings.stylesheet)
        scripts, scripts_version = versioned_scripts()
        self.assets = {"twinmap.css": style.encode(), **scripts}
        self.assets |= {name: static.joinpath(name).read_bytes() for name in ("icon.svg", "redirect.js")}
        self.assets["sitemap.css"] = sitemap_style(settings).encode()
        self.logo = settings.logo and f"logo{Path(settings.logo).suffix.lower()}"
        if self.logo:
            self.assets[self.logo] = logo_of(settings)
        if in_theme:
            self.assets["in-theme.css"] = style_within_theme(settings).encode()
        address = settings.base_path + encode(settings.map.path)
        self.hrefs = {
            name: f"{address}{name}?v={scripts_version if name in scripts else xxh3_64_hexdigest(data)[:8]}"
            for name, data in self.assets.items()
        }
        self.version = fingerprint(self.sources, self.hrefs)
        self._environment: Environment | None = None
        self._templates: dict[str, Template] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_environment": None, "_templates": {}}

    def environment(self) -> "Environment":
        if self._environment is None:
            from jinja2 import Environment, FunctionLoader

            from .compiled import CompiledTemplates

            class PlainGlobals(Environment):
                def make_globals(self, d: "MutableMapping[str, Any] | None") -> dict[str, Any]:
                    return {**self.globals, **(d or {})}  # every render copies them, and a dict copies faster

            self._environment = PlainGlobals(
                loader=FunctionLoader(self.source),
                bytecode_cache=CompiledTemplates(),
                autoescape=True,
                trim_blocks=True,
                lstrip_blocks=True,
                auto_reload=False,
            )
        return self._environment

    def source(self, name: str) -> tuple[str, str, None] | None:
        """A template's text, and the file that tracebacks name."""
        return (self.sources[name], self.paths.get(name, f"<{name}>"), None) if name in self.sources else None

    def template(self, name: str) -> "Template":
        if name not in self._templates:
            self._templates[name] = self.environment().get_template(name)
        return self._templates[name]

    def load_ahead(self, names: Iterable[str]) -> None:
        """A faulty template is reported when it is used."""
        for name in names:
            with suppress(Exception):
                self.template(name)

    def render(self, template: str, context: Mapping[str, Any]) -> bytes:
        return self.run(template, lambda loaded: loaded.render(context))

    def call(self, template: str, macro: str, *arguments: object) -> bytes:
        return self.run(template, lambda loaded: getattr(loaded.module, macro)(*arguments))

    def run(self, template: str, use: Callable[["Template"], str]) -> bytes:
        try:
            return use(self.template(template)).encode()
        except Exception as fault:
            if not self.paths:
                raise
            raise Failure(self.problem(fault, template)) from None

    def problem(self, fault: Exception, template: str) -> Problem:
        """Placed at the last line of the owner's that ran."""
        from traceback import walk_tb

        from jinja2 import TemplateNotFound

        owned = list(self.paths.values())
        places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(fault.__traceback__)]
        unplaced = self.paths.get(template, owned[0]), 0
        path, line = next((place for place in reversed(places) if place[0] in owned), unplaced)
        reason, hint = str(getattr(fault, "message", None) or fault), "mend it, or remove it to use the built-in one"
        if isinstance(fault, TemplateNotFound):
            reason = f"there is no template called {fault.name}"
        elif isinstance(fault, RecursionError):
            reason, hint = "it uses itself", 'to build on the built-in one, write {% extends "twinmap/base.html" %}'
        return error("template", path, f"the template fails: {reason}", hint, line)


def folder_of(package: str) -> Path:
    """importlib.resources would take 6 ms to load, before any worker has started."""
    return Path(import_module(f"twinmap.{package}").__path__[0])


def logo_of(settings: Settings) -> bytes:
    from ..markdown.inert import inert

    data = read_bytes(settings.origin.root, settings.logo)
    return inert(data, settings.logo) if settings.logo.lower().endswith(".svg") else data


def sitemap_style(settings: Settings) -> str:
    """With its words in the site's first language."""
    language = language_for(settings.of_language(settings.languages[0]).code or settings.languages[0])
    words = {
        "title": language.gettext("A sitemap, for search engines"),
        "to-map": language.gettext("The map for people is at %(address)s")
        % {"address": settings.base_url + settings.map.path},
        "address": language.gettext("Address"),
        "date": language.gettext("Last updated"),
    }
    escaped = (re.sub(r"[^\w /:.,%-]", lambda sign: f"\\{ord(sign[0]):06x} ", text) for text in words.values())
    variables = " ".join(f'--{name}: "{text}";' for name, text in zip(words, escaped, strict=True))
    return f"{folder_of('static').joinpath('sitemap.css').read_text('utf-8')}:root {{ {variables} }}\n"


def versioned_scripts() -> tuple[dict[str, bytes], str]:
    """The scripts share one version, which their imports name too, so that no browser mixes old ones with new."""
    found = (file for file in folder_of("static").iterdir() if file.name.startswith("search"))
    scripts = dict(sorted((file.name, file.read_bytes()) for file in found if file.name.endswith(".js")))
    version = xxh3_64_hexdigest(b"".join(scripts.values()))[:8]
    return {name: text.replace(b'.js"', f'.js?v={version}"'.encode()) for name, text in scripts.items()}, version


def style_within_theme(settings: Settings) -> str:
    """Ours under an id, so that it outweighs the theme's rules, and in pixels, since themes change what a rem is."""
    static = folder_of("static")
    style = "".join(static.joinpath(name).read_text("utf-8") for name in STYLES_IN_THEME)
    style = re.sub(r"([\d.]+)rem\b", lambda size: f"{float(size[1]) * 16:g}px", style)
    if settings.stylesheet:
        style += read_text(settings.origin.root, settings.stylesheet)
    return (
        f"#twinmap {{\n:where(.twinmap, .twinmap :not(a)), :where(.twinmap *)::before {{ all: revert; }}\n{style}}}\n"
    )
