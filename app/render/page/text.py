"""Renders the text of one page, with its links resolved and its problems placed in its file."""

from collections.abc import Callable
from urllib.parse import unquote

from msgspec import Struct

from ...markdown.body.links import locate
from ...markdown.body.pipeline import render_body
from ...markdown.body.records import Body, Draft, Reference
from ...model.lookups import Lookups
from ...model.problems import Failure, Problem, warning
from ...model.records import Record
from ...model.site import Page
from ...model.visibility import Visibility
from ...sources.markdown.drafts import Drafts
from ...sources.markdown.read import in_file, split_page
from ...tree.attachments import dialect_of
from ...tree.links import Links
from .lookups import PageLookups, Resolved

ReadSource = Callable[[Record], bytes]
"""Gives the very bytes that a record was made from, or raises Failure."""


class Fragment(Struct, frozen=True, array_like=True):
    """A link to a place in a page."""

    url: str
    name: str  # decoded
    line: int


class Text(Struct, frozen=True):
    body: Body
    problems: list[Problem]
    fragments: list[Fragment]
    dead: dict[Problem, str]  # those of the problems that are about a link, each with the link as written
    lookups: Lookups | None


def render_text(
    links: Links,
    page: Page,
    data: bytes,
    translate: Callable[[str], str],
    drafts: Drafts | None,
    *,
    thorough: bool = False,
) -> Text:
    """`thorough` also gathers the links to fragments."""
    settings, path = links.site.settings, page.record.path
    source = split_page(data, path, parse=False)
    lookups, dialect, own_title = PageLookups(links, page), dialect_of(settings, page), page.record.label.title

    def earlier_draft(text: str) -> Draft | None:
        is_as_scanned = dialect == "commonmark" and own_title in ("", page.title)
        return drafts.find(text, own_title, page.language) if drafts and is_as_scanned else None

    try:
        body = render_body(
            source.body,
            title=page.title,
            dialect=dialect,
            resolve=lookups.resolve,
            translate=translate,
            extensions=settings.markdown_extensions,
            around=lookups,
            earlier_draft=earlier_draft,
        )
    except Failure as failure:
        raise Failure(*(in_file(problem, path, source.body_line) for problem in failure.problems)) from None

    dead = {
        in_file(dead_link(link, lookups.resolved.get(link.target)), path, source.body_line): link.target
        for link in body.dead
    }
    places = {written: link.place for written, link in lookups.resolved.items() if link.place} if thorough else {}
    located = locate(source.body, dict.fromkeys(places, False)) if places else ()
    fragments = [Fragment(*places[link.target], link.line + source.body_line - 1) for link in located]
    return Text(
        body,
        [*(in_file(problem, path, source.body_line) for problem in body.problems), *dead],
        fragments,
        dead,
        lookups.noted(),
    )


def dead_link(link: Reference, resolved: Resolved | None) -> Problem:
    if resolved and resolved.unpublished:
        path, visibility = resolved.unpublished
        message = f"the link leads to {path}, which is not published: {visibility.value}"
        hint = "mend that page" if visibility is Visibility.BROKEN else "publish it, or remove the link"
        return warning("link-to-draft", "", message, hint, link.line)
    hint = "check its spelling and its folder"
    if link.is_image:
        return warning("dead-image", "", f"the image {readable_link(link.target)} is not there", hint, link.line)
    return warning("dead-link", "", f"the link to {readable_link(link.target)} leads nowhere", hint, link.line)


def readable_link(written: str) -> str:
    """The parser encodes spaces and other scripts' letters, which the editor typed as they are."""
    return unquote(written)[:300]
