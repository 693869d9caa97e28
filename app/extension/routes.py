"""Lists an application's marked views at the addresses of their own routes."""

from collections.abc import Callable, Iterator, Mapping
from inspect import unwrap
from typing import Any

from flask import current_app, url_for
from msgspec.structs import replace

from ..live.site import log
from ..sources.entries import Entry


def entries_of_views(views: Mapping[Callable[..., Any], Entry]) -> Iterator[Entry]:
    """A view that this application has not registered, as in another's blueprint, is passed over."""
    marked = {unwrap(view): entry for view, entry in views.items()}
    for endpoint, view in current_app.view_functions.items():
        if entry := marked.get(unwrap(view)):
            if has_fixed_address(endpoint):
                yield replace(entry, path=url_for(endpoint))
            else:
                log.error("the route of %s has variables, so list its pages from a source", endpoint)


def has_fixed_address(endpoint: str) -> bool:
    return any(rule.arguments <= set(rule.defaults or ()) for rule in current_app.url_map.iter_rules(endpoint))
