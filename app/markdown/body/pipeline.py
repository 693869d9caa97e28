"""Renders a body: makes its draft, unless the scan has, and puts in the addresses that only the whole site knows."""

from collections.abc import Callable
from functools import cache, partial
from html import escape
from string import punctuation
from urllib.parse import quote

from msgspec.structs import replace

from ...model.problems import Failure, Problem, warning
from ..commonmark import commonmark, mended
from ..document import Document
from ..includes import Expanded, expand_includes
from ..source import Source
from ..surroundings import ALONE, Surroundings
from .links import locate, names_source
from .placeholders import filled
from .records import Body, Draft, Reference
from .shape import Shaped


def render_body(
    text: str,
    *,
    title: str,
    dialect: str,
    resolve: Callable[[str], str | None],
    translate: Callable[[str], str],
    extensions: tuple[str, ...] = (),
    around: Surroundings = ALONE,
    earlier_draft: Callable[[str], Draft | None] = lambda text: None,
) -> Body:
    """`resolve` gives None for a dead link. Raises Failure, as a Document does."""
    whole, problems = expand_includes(text, around), list[Problem]()

    @cache
    def document() -> Document:
        reader = partial(_python_markdown, extensions, problems) if dialect == "python-markdown" else commonmark
        try:
            return Document(whole.text, around, reader)
        except Failure as failure:
            raise Failure(*whole.placed(failure.problems)) from None

    draft = earlier_draft(whole.text) or Shaped(document(), title, translate).draft()
    # "@/" is Zola's name for the content folder.
    addresses = {target: resolve(target[1:] if target[:2] == "@/" else target) for target, _ in draft.targets}
    dead = {target: is_image for target, is_image in draft.targets if addresses[target] is None}
    if unlinked := set(filter(names_source, dead)):
        draft = Shaped(document(), title, translate, unlinked).draft()
    pieces = [_in_attribute(target if (found := addresses[target]) is None else found) for target, _ in draft.targets]
    html, title_html = filled(draft.html, draft.sign, pieces), filled(draft.title_html, draft.sign, pieces)
    links, withheld = _dead_links(whole, dead, draft.hidden_targets)
    problems = [*whole.problems, *whole.placed([*problems, *draft.problems]), *withheld]
    return Body(html, draft.title_id, draft.headings, draft.anchors, links, tuple(problems), title_html)


def _in_attribute(address: str) -> str:
    return escape(quote(address, safe=punctuation), quote=False).replace('"', "&quot;")


def _dead_links(
    whole: Expanded, dead: dict[str, bool], hidden: set[str]
) -> tuple[tuple[Reference, ...], list[Problem]]:
    """Those that a visitor meets, and a warning for each that only a hidden part holds."""
    links = [replace(link, line=whole.line_in_page(link.line)) for link in (locate(whole.text, dead) if dead else ())]
    hint = "if your script shows that part, put the file in the static folder"
    message = "only a hidden part of the page leads to {:.200}, which is not published"
    return tuple(link for link in links if link.target not in hidden), [
        warning("withheld-file", "", message.format(link.target), hint, link.line)
        for link in links
        if link.target in hidden
    ]


def _python_markdown(extensions: tuple[str, ...], problems: list[Problem], source: Source) -> str:
    from .python_markdown import is_affordable, python_markdown

    if not is_affordable(source.text):
        message = "the page is too long or too intricate for python-markdown, so it is read as CommonMark"
        problems.append(
            warning("too-complex", "", message, "split it, or put markdown: commonmark in its front matter")
        )
        return commonmark(source)
    return mended(python_markdown(source.text, extensions), source)
