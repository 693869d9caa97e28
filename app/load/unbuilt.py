"""Compares the pages with what their own generator wrote, as a plugin or a theme can drop or move any of them."""

import os
from collections.abc import Iterable

from ..model.problems import Problem, warning
from ..model.settings import Settings
from ..model.site import Page
from ..model.urls import file_of
from ..model.visibility import Visibility


def not_built(settings: Settings, pages: Iterable[Page], problems: list[Problem]) -> dict[str, Visibility]:
    """The pages that the output folder lacks. A folder that lacks most is not taken for the generator's."""
    output = settings.origin.output
    if not output or not os.path.isdir(output):
        return {}
    listed = [page for page in pages if page.visibility.on_map]
    missing = [page for page in listed if not os.path.isfile(f"{output}/{file_of(page.url)}")]
    if len(missing) * 2 >= len(listed):
        return {}
    for page in missing:
        message = f"the output folder has no page at {page.url}, so it is left off both maps"
        hint = "run the site's generator first; if it did run, a plugin or the theme moved or dropped this page"
        problems.append(warning("not-built", page.record.path, message, hint))
    return dict.fromkeys((page.record.path for page in missing), Visibility.NOT_BUILT)
