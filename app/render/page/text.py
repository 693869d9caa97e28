"""Renders the text of one page, with its links resolved and its problems placed in its file."""

from collections.abc import Callable
from urllib.parse import quote, unquote

from msgspec import Struct

from ...markdown.body import Body, Reference, anchor, render_body
from ...markdown.body.links import locate
from ...model.names import Names
from ...model.problems import Failure, Problem, warning
from ...model.records import Record
from ...model.site import Page, Site
from ...model.visibility import Visibility
from ...sources.markdown.read import in_file, split_page
from ...sources.surroundings import SiteSurroundings
from ...tree.attachments import dialect_of
from ...tree.finder import is_wiki_link
from ...tree.links import Links, Target

HELD_BACK = (Visibility.DRAFT, Visibility.SCHEDULED, Visibility.EXPIRED, Visibility.HEADLESS, Visibility.BROKEN)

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


def render_text(
    links: Links, page: Page, data: bytes, translate: Callable[[str], str], *, thorough: bool = False
) -> Text:
    """`thorough` also gathers the links to fragments."""
    settings, path = links.site.settings, page.record.path
    source = split_page(data, path, parse=False)
    unpublished: dict[str, Target] = {}
    places: dict[str, tuple[str, str]] = {}

    def resolve(written: str) -> str | None:
        target = links.target(page, written)
        if not target:
            return written if links.leaves_site(page, written) else None
        if not target.is_live:
            unpublished[written] = target
            return None
        is_wiki = is_wiki_link(written)
        address, _, fragment = (written[2:-2] if is_wiki else written).partition("#")
        fragment = quote(anchor(fragment)) if is_wiki and fragment else fragment
        if thorough and fragment and target.page:
            places[written] = target.url, unquote(fragment)
        return (links.href(target, written) if address or not fragment else "") + (fragment and f"#{fragment}")

    try:
        body = render_body(
            source.body,
            title=page.title,
            dialect=dialect_of(settings, page),
            trust=settings.raw_html == "trust",
            resolve=resolve,
            translate=translate,
            extensions=settings.markdown_extensions,
            around=SiteSurroundings(settings, path, lambda file: is_hidden(links.site, file)),
        )
    except Failure as failure:
        raise Failure(*(in_file(problem, path, source.body_line) for problem in failure.problems)) from None

    dead = {
        in_file(dead_link(link, unpublished.get(link.target)), path, source.body_line): link.target
        for link in body.dead
    }
    located = locate(source.body, dict.fromkeys(places, False)) if places else ()
    fragments = [Fragment(*places[link.target], link.line + source.body_line - 1) for link in located]
    return Text(
        body, [*(in_file(problem, path, source.body_line) for problem in body.problems), *dead], fragments, dead
    )


def is_hidden(site: Site, path: str) -> bool:
    """Whether a file is a page that its owner holds back, or lies in the section of one."""
    names = Names(site.settings)
    held_back = (file for file, page in site.unserved.items() if page.visibility in HELD_BACK)
    for file in held_back:
        folder, slash, name = file.rpartition("/")
        section = folder + slash if names.is_index(name) else f"{file[: file.rfind('.')]}/"
        if path == file or path.startswith(section):
            return True
    return False


def dead_link(link: Reference, target: Target | None) -> Problem:
    if target and target.page:
        message = f"the link leads to {target.page.record.path}, which is not published: {target.page.visibility.value}"
        hint = "mend that page" if target.page.visibility is Visibility.BROKEN else "publish it, or remove the link"
        return warning("link-to-draft", "", message, hint, link.line)
    hint = "check its spelling and its folder"
    if link.is_image:
        return warning("dead-image", "", f"the image {readable_link(link.target)} is not there", hint, link.line)
    return warning("dead-link", "", f"the link to {readable_link(link.target)} leads nowhere", hint, link.line)


def readable_link(written: str) -> str:
    """The parser encodes spaces and other scripts' letters, which the editor typed as they are."""
    return unquote(written)[:300]
