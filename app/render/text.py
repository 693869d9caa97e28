"""Renders the text of one page, with its links resolved and its problems placed in its file."""

from collections.abc import Callable
from urllib.parse import quote

from msgspec import Struct

from ..problems import Failure, Problem, error, warning
from ..sources import read_bytes
from ..tree.files import dialect_of
from ..tree.links import Links, Target
from ..tree.read import digest_of, in_file, split_page
from ..tree.records import Record
from ..tree.site import Page
from .body import Body, anchor, line_of, render_body

ReadSource = Callable[[Record], bytes]
"""Gives the very bytes that a record was made from, or raises Failure."""


class Text(Struct, frozen=True):
    body: Body
    problems: list[Problem]
    fragments: list[tuple[str, str, int]]  # links to a place in a page: its url, the fragment, and the link's line


def read_source(root: str, record: Record) -> bytes:
    """Newer text must never appear under an older record's visibility."""
    data = read_bytes(root, record.path)
    if digest_of(data) != record.digest:
        raise Failure(error("changed", record.path, "the file changed while it was being published", "run it again"))
    return data


def render_text(
    links: Links, page: Page, data: bytes, translate: Callable[[str], str], *, thorough: bool = False
) -> Text:
    """`thorough` also gathers the links to fragments, and suggests what each dead link may have meant."""
    settings, path = links.site.settings, page.record.path
    source = split_page(data, path)
    unpublished: dict[str, Target] = {}
    fragments: list[tuple[str, str, int]] = []

    def resolve(written: str) -> str | None:
        target = links.target(page, written)
        if target and not target.is_live:
            unpublished[written] = target
        if not target or not target.is_live:
            return None
        is_wiki = written.startswith("[[")
        address, _, fragment = (written.strip("[]") if is_wiki else written).partition("#")
        fragment = quote(anchor(fragment)) if is_wiki and fragment else fragment
        if thorough and fragment and target.page:
            fragments.append((target.url, fragment, source.body_line - 1 + line_of(source.body, written)))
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
        )
    except Failure as failure:
        raise Failure(*(in_file(problem, path, source.body_line) for problem in failure.problems)) from None

    problems = list(body.problems)
    for dead in body.dead:
        if (target := unpublished.get(dead.target)) and target.page:
            message = (
                f"the link leads to {target.page.record.path}, which is not published: {target.page.visibility.value}"
            )
            problems.append(warning("link-to-draft", path, message, "publish it, or remove the link", dead.line))
        else:
            kind, message = (
                ("dead-image", "the image {} is not there")
                if dead.is_image
                else ("dead-link", "the link to {} leads nowhere")
            )
            problems.append(
                warning(kind, path, message.format(dead.target), "check its spelling and its folder", dead.line)
            )
    return Text(body, [in_file(problem, path, source.body_line) for problem in problems], fragments)
