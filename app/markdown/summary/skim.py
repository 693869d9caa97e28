"""Learns from a page's Markdown what the maps need, without rendering the page."""

from msgspec import Struct

from ..dialect import commonmark, prepare
from ..references import as_python_markdown, find_references, may_hide_references, may_name_files
from .prose import first_prose, opening_heading, reading_minutes


class Skim(Struct, frozen=True):
    heading: str
    description: str
    minutes: int  # reading time, only where a description was wanted and none was found
    images: tuple[str, ...]  # local or external; "[[name]]" for a wiki embed
    links: tuple[str, ...]  # other local targets that may be files
    markdown_images: tuple[str, ...]  # those that only the python-markdown dialect adds
    markdown_links: tuple[str, ...]


NOTHING = Skim("", "", 0, (), (), (), ())
LONG = 100_000  # such a page is read whole, so that one past the limits on markup is refused here


def skim(body: str, *, heading: bool, description: bool, title: str = "") -> Skim:
    """Raises Failure, with no file named, for a body past the limits on markup."""
    source, unknown = prepare(body)
    # Parse only as far as the heading after the last link: later text cannot change how earlier text is read.
    last_link = max(source.rfind("["), source.rfind("<")) if may_name_files(source) else -1
    if last_link < 0 and not heading and not description and len(source) < LONG:
        return NOTHING
    end = source.find("\n\n#", max(last_link, 1))
    start = source[:end] if end > 0 and len(source) < LONG else source
    html = commonmark(start)
    images, links = find_references(html) if last_link >= 0 else ((), ())
    more_images: tuple[str, ...] = ()
    more_links: tuple[str, ...] = ()
    if may_hide_references(html):
        all_images, all_links = find_references(as_python_markdown(source))
        more_images, more_links = _without(all_images, images), _without(all_links, links)
    opening = opening_heading(html) if heading else ""
    prose = first_prose(html, title or opening, is_whole=False) if description and not unknown else ""
    minutes = 0
    if start is not source and ((heading and not opening) or (description and not prose)):
        html = commonmark(source)
        opening = opening_heading(html) if heading else ""
    if description and not prose:
        prose = first_prose(commonmark(prepare(body, marks=True)[0]) if unknown else html, title or opening)
        minutes = 0 if prose else reading_minutes(html)
    return Skim(opening, prose, minutes, images, links, more_images, more_links)


def _without(targets: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    seen = set(known)
    return tuple(target for target in targets if target not in seen)
