"""Learns from a page's Markdown what the maps need, without rendering the page."""

from msgspec import Struct

from .dialect import commonmark, prepare
from .plaintext import plain, shorten
from .prose import first_prose, opening_heading, reading_minutes
from .references import as_python_markdown, find_references, may_hide_references

__all__ = ["Skim", "plain", "shorten", "skim"]


class Skim(Struct, frozen=True):
    heading: str
    description: str
    minutes: int  # reading time, only where a description was wanted and none was found
    images: tuple[str, ...]  # local or external; "[[name]]" for a wiki embed
    links: tuple[str, ...]  # other local targets that may be files
    markdown_images: tuple[str, ...]  # those that only the python-markdown dialect adds
    markdown_links: tuple[str, ...]


def skim(body: str, *, heading: bool, description: bool, title: str = "") -> Skim:
    """Raises Failure, with no file named, for a body past the limits on markup."""
    source, unknown = prepare(body)
    html = commonmark(source)
    images, links = find_references(html)
    more_images: tuple[str, ...] = ()
    more_links: tuple[str, ...] = ()
    if may_hide_references(html):
        all_images, all_links = find_references(as_python_markdown(source))
        more_images, more_links = _without(all_images, images), _without(all_links, links)
    opening = opening_heading(html) if heading else ""
    prose, minutes = "", 0
    if description:
        marked = commonmark(prepare(body, marks=True)[0]) if unknown else html
        prose = first_prose(marked, title or opening)
        minutes = 0 if prose else reading_minutes(html)
    return Skim(opening, prose, minutes, images, links, more_images, more_links)


def _without(targets: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    seen = set(known)
    return tuple(target for target in targets if target not in seen)
