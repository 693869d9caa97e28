"""The templates and assets of a site: ours, with the owner's in front of them."""

import os
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_64_hexdigest

from ..problems import Failure, error
from ..settings import Settings
from ..sources import read_bytes, read_text
from ..state import fingerprint

if TYPE_CHECKING:
    from jinja2 import Environment


class Theme:
    """Read once, so that a Site keeps its look while the files are edited. It may outlive a Site, to save compiling."""

    def __init__(self, settings: Settings) -> None:
        root = settings.origin.root
        ours = {
            file.name: file.read_text("utf-8")
            for file in files("twinmap.templates").iterdir()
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
        static = files("twinmap.static")
        style = b"".join(static.joinpath(name).read_bytes() for name in ("twinmap.css", "code.css"))
        if settings.stylesheet:
            style += read_bytes(root, settings.stylesheet)
        self.assets = {"twinmap.css": style, "search.js": static.joinpath("search.js").read_bytes()}
        self.hrefs = {
            name: f"{settings.base_path}{settings.map.path}{name}?v={xxh3_64_hexdigest(data)[:8]}"
            for name, data in self.assets.items()
        }
        self.version = fingerprint(self.sources, self.hrefs)
        self._environment: Environment | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_environment": None}

    def environment(self) -> "Environment":
        if self._environment is None:
            from jinja2 import DictLoader, Environment

            loader = DictLoader(self.sources)
            self._environment = Environment(
                loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False
            )
        return self._environment

    def render(self, template: str, context: Mapping[str, Any]) -> bytes:
        try:
            return self.environment().get_template(template).render(context).encode()
        except Exception as fault:
            if not self.paths:
                raise
            name = getattr(fault, "name", None) or template
            path = self.paths.get(name, os.path.dirname(next(iter(self.paths.values()))))
            message = f"the template fails: {fault}"
            raise Failure(
                error(
                    "template",
                    path,
                    message,
                    "mend it, or remove it to use the built-in one",
                    getattr(fault, "lineno", 0),
                )
            ) from None
