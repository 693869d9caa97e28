"""Gathers what one language's index is made from."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...model.problems import Failure
from ...model.records import Record
from ...model.settings import Settings
from ...model.site import Page, Site
from ..frame import Frame
from .index import Headings, SearchIndex


def search_index(site: Site, frame: Frame, read: Callable[[Record], bytes] | None) -> SearchIndex:
    return SearchIndex(site.homes[frame.code], partial(headings_of, site.settings, read), for_box(frame))


def headings_of(settings: Settings, read: Callable[[Record], bytes] | None, page: Page) -> Headings:
    """A page that cannot be read has none. Its fault is reported when it is rendered."""
    if not page.record.has_body:
        return page.record.label.headings
    from ...sources.markdown.read import read_source
    from .headings import headings_in

    with suppress(Failure):
        data = read(page.record) if read else read_source(settings.origin.root, page.record)
        return headings_in(data, page, settings)
    return ()


def for_box(frame: Frame) -> dict[str, object]:
    """What the box must know of its site. This goes in the index, so that no page has to carry it."""
    language = frame.language
    return {
        "base": frame.base_path,
        "language": language.tag,
        "maps": frame.versions(frame.maps),
        "some": language.gettext("%(shown)s of %(num)s"),
        "more": language.gettext("Show more"),
        "elsewhere": language.gettext("Search in another language: %(language)s"),
        "noHeadings": language.gettext("On a site this large, headings within pages are not searched."),
    }
