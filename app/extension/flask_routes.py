"""Reads a Flask application's routes: those of its marked views, and the paths that it answers itself."""

import os
from collections.abc import Callable, Iterator, Mapping
from inspect import unwrap
from typing import Any

from flask import Flask, current_app, url_for
from msgspec.structs import replace

from ..live.site import log
from ..sources.entries import Entry


def entries_of_views(views: Mapping[Callable[..., Any], Entry]) -> Iterator[Entry]:
    """A view that this application has not registered, as in another's blueprint, is passed over."""
    marked = {unwrap(view): entry for view, entry in views.items()}
    for endpoint, view in current_app.view_functions.items():
        if entry := marked.get(unwrap(view)):
            rules = [rule for rule in current_app.url_map.iter_rules(endpoint) if "GET" in (rule.methods or ("GET",))]
            if any(rule.arguments <= set(rule.defaults or ()) for rule in rules):
                yield replace(entry, path=url_for(endpoint))
            elif rules:
                log.error("the route of %s has variables, so list its pages from a source", endpoint)
            else:
                log.error("the route of %s does not take GET, so it is no page and is left out", endpoint)


def exact_paths(app: Flask) -> Iterator[str]:
    """Where the application itself answers GET, as far as that can be known without asking it."""
    for rule in app.url_map.iter_rules():
        if not rule.arguments and not rule.build_only and (rule.methods is None or "GET" in rule.methods):
            yield rule.rule
    for owner in (app, *app.blueprints.values()):
        is_at_root = owner.static_url_path == "" and not getattr(owner, "url_prefix", "")
        if is_at_root and owner.static_folder and os.path.isdir(owner.static_folder):
            yield from (f"/{entry.name}" for entry in os.scandir(owner.static_folder) if entry.is_file())
