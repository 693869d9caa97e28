"""Twinmap: one tree of Markdown, a map for people and sitemaps for crawlers."""

TYPE_CHECKING = False  # importing typing would cost more than all the rest of this file
if TYPE_CHECKING:
    from .extension.flask import Twinmap
    from .model.problems import Failure
    from .model.records import Video
    from .sources.entries import Entry
    from .web.application import create_app

__all__ = ["Entry", "Failure", "Twinmap", "Video", "create_app"]

_HOMES = {
    "Entry": ".sources.entries",
    "Failure": ".model.problems",
    "Twinmap": ".extension.flask",
    "Video": ".model.records",
    "create_app": ".web.application",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
