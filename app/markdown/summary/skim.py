"""Learns from a page's Markdown what the maps need, without rendering the page."""

import re
from itertools import chain

from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from ...model.problems import Failure
from ...model.records import IncludedFiles
from ..commonmark import commonmark
from ..document import Element, parse_html, text_of
from ..opening import opening_heading
from ..prepare import prepare
from ..references import as_python_markdown, find_references, last_reference, may_hide_references
from ..signs import holds, may_have_includes, may_have_unseen
from ..source import ASIDE_END, ASIDE_START, Source
from ..spelling import plain_text
from ..surroundings import ALONE, Surroundings
from .description import describe, reading_minutes
from .paragraphs import paragraphs, plain_opening


class Skim(Struct, frozen=True):
    heading: str
    description: str
    minutes: int  # reading time, only where a description was wanted and none was found
    images: tuple[str, ...]  # local or external; "[[name]]" for a wiki embed
    links: tuple[str, ...]  # other local targets that may be files
    markdown_images: tuple[str, ...]  # those that only the python-markdown dialect adds
    markdown_links: tuple[str, ...]
    included: tuple[IncludedFiles, ...] = ()


NOTHING = Skim("", "", 0, (), (), (), ())
LONG = 100_000  # such a page is read whole, so that one past the limits on markup is refused here
_TIGHT_HEADING = re.compile(r"\n*+#{1,6}+(?=[^\s#])").match  # "#Title" is one only to Python-Markdown
_FIRST_PROSE = 100  # characters, within which a title and a description seldom end
_MAY_RUN_ON = ("<", "{", "%", ":", "：", "///")  # into the next paragraph
_END_OF_PAIR = re.compile(r"\{(?:\{[<%] */|%[-+]? *end)").search  # of shortcodes
_LONGEST_TITLE = 1_000
_MOST_APART = 30  # included files whose images are told apart, which takes one more reading of the page for each


def skim(
    body: str, *, heading: bool, description: bool, title: str = "", dialect: str = "", around: Surroundings = ALONE
) -> Skim:
    """Raises Failure, with no file named, for a body past the limits on markup, or one that would show a remark."""
    if heading and (hashes := _TIGHT_HEADING(body)):
        is_python_markdown = dialect == "python-markdown" if dialect else around.is_python_markdown()
        body = f"{hashes[0]} {body[hashes.end() :]}" if is_python_markdown else body
    if not may_have_includes(body):
        return _skim(body, heading, description, title, around)
    from ..includes import expand_includes

    whole = expand_includes(body, around)
    try:
        everything = _skim(
            whole.text, heading and not whole.doubtful, description and not whole.doubtful, title, around
        )
    except Failure as failure:
        raise Failure(*whole.placed(failure.problems)) from None
    if not whole.doubtful:
        return everything
    # The maps must not quote a file that proves to be hidden, but the images that it names are needed if it is not.
    own = _skim(expand_includes(body, around, only=()).text, heading, description, title, around)
    if _targets(everything) == _targets(own):
        return own
    included = [_gained(everything, own, tuple(dict.fromkeys(chain(*whole.doubtful))))]
    for sources in whole.doubtful[:_MOST_APART] if len(whole.doubtful) > 1 else ():
        part = _skim(expand_includes(body, around, only=sources).text, False, False, title, around)
        included.append(_gained(part, own, sources))
    return replace(own, included=tuple(included))


def _targets(found: Skim) -> tuple[tuple[str, ...], ...]:
    return found.images, found.links, found.markdown_images, found.markdown_links


def _gained(more: Skim, own: Skim, sources: tuple[str, ...]) -> IncludedFiles:
    return IncludedFiles(sources, *map(_without, _targets(more), _targets(own)))


def _skim(body: str, heading: bool, description: bool, title: str, around: Surroundings) -> Skim:
    last_link = last_reference(body)
    needs_whole = len(body) >= LONG or holds(body, "%%")  # a fault may lie anywhere in such a page
    if last_link < 0 and not heading and not description and not needs_whole:
        return NOTHING
    seen = _seen if may_have_unseen(body) else str
    start = body if needs_whole or seen is _seen else _start_of(body, last_link)
    source = prepare(start, around.in_vault, for_summary=True)
    html = seen(commonmark(source))
    images, links = find_references(html, has_raw_html="<" in source.text) if last_link >= 0 else ((), ())
    more_images: tuple[str, ...] = ()
    more_links: tuple[str, ...] = ()
    if last_link >= 0 and may_hide_references(html):
        all_images, all_links = find_references(seen(as_python_markdown(source)), has_raw_html=True)
        more_images, more_links = _without(all_images, images), _without(all_links, links)
    opening, prose, minutes = "", "", 0
    if heading or description:
        has_asides = description and bool(source.notes) and bool(_END_OF_PAIR(start))
        if source.is_plain and (plain := plain_opening(html)):
            opening = plain[0] if heading else ""
            prose = describe(plain[1:], title or opening, is_whole=False) if description else ""
        if not prose and (description or not opening) and not has_asides:
            opening, prose = _label(parse_html(_first_paragraphs(html)), source, heading, description, title, False)
        if not prose and (description or not opening):
            if has_asides or start is not body:
                source = prepare(body, around.in_vault, for_summary=True, asides=True)
                html = seen(commonmark(source).replace(ASIDE_START, "<aside>").replace(ASIDE_END, "</aside>"))
            tree = parse_html(html)
            opening, prose = _label(tree, source, heading, description, title, True)
            if description and not prose:
                etree.strip_elements(tree, "script", "style", "svg", with_tail=False)
                minutes = reading_minutes(text_of(tree))
    return Skim(opening, prose, minutes, images, links, more_images, more_links)


def _seen(html: str) -> str:
    from ..body.unseen import without_unseen  # it loads the sanitizer, which few pages need

    return without_unseen(html)


def _start_of(body: str, last_link: int) -> str:
    """As little of a page as holds its links and, most likely, its first prose. Reading costs by the byte."""
    start = body[: body.find(".\n\n", _FIRST_PROSE, 1_000) + 1]
    if start and last_link < len(start) and not any(map(start.__contains__, _MAY_RUN_ON)):
        return start
    start = body[: max(0, body.find("\n\n#", max(last_link, 1)))]
    return body if not start or _may_span_sections(start) else start


def _may_span_sections(text: str) -> bool:
    """Whether something in the text may end only in a later section, so that it cannot be read without the rest."""
    if "{" in text and any(map(text.__contains__, ("{{", "{%", "{/*", "{# ", "{#\n"))):
        return True
    if "<" in text:
        from ..syntax import tags

        return "<pre" in text or tags.gives_cause(text)
    return False


def _first_paragraphs(html: str) -> str:
    end = html.find(".</p>\n", _FIRST_PROSE)
    if end < 0 or html.find(":</p>", 0, end) > 0 or html.find("：</p>", 0, end) > 0:  # a list may finish the sentence
        end = html.find("</p>\n<h")
    return html if end < 0 else html[: html.find(">", end + len(".</p>")) + 1 or None]


def _label(
    tree: Element, source: Source, heading: bool, description: bool, title: str, is_whole: bool
) -> tuple[str, str]:
    found = opening_heading(tree) if heading else None
    opening = "" if found is None else plain_text(found, source)[:_LONGEST_TITLE]
    return opening, describe(paragraphs(tree, source), title or opening, is_whole=is_whole) if description else ""


def _without(targets: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    seen = set(known)
    return tuple(target for target in targets if target not in seen)
