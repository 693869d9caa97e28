"""Learns from a page's Markdown what the maps need, without rendering the page."""

import re
from copy import deepcopy
from itertools import chain

from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from ...model.problems import Failure
from ...model.records import IncludedFiles
from ..commonmark import without_fenced_code
from ..document import Document
from ..elements import text_of
from ..includes import Expanded, expand_includes
from ..opening import opening_heading
from ..references import as_python_markdown, find_references, last_reference, may_hide_references
from ..signs import holds, may_have_unseen
from ..source import HELD
from ..spelling import plain_text
from ..surroundings import ALONE, Surroundings
from ..syntax.formulas import may_contain_formula
from ..syntax.tags import has_unsafe_tag_outside_code, may_contain_unsafe_tag
from .description import describe, reading_minutes
from .paragraphs import paragraphs


class Skim(Struct, frozen=True):
    heading: str
    description: str
    minutes: int  # reading time, only where a description was wanted and none was found
    images: tuple[str, ...]  # local or external; "[[name]]" for a wiki embed
    links: tuple[str, ...]  # other local targets that may be files
    markdown_images: tuple[str, ...]  # those that only the python-markdown dialect adds
    markdown_links: tuple[str, ...]
    included: tuple[IncludedFiles, ...] = ()


class Wanted(Struct, frozen=True):
    """The parts of a label that the front matter lacks, and the title that it gives."""

    heading: bool
    description: bool
    title: str


Targets = tuple[str, ...]
NOTHING = Skim("", "", 0, (), (), (), ())
LONG = 100_000  # such a page is read whole, so that one past the limits on markup is refused here
_TIGHT_HEADING = re.compile(r"\n*+#{1,6}+(?=[^\s#])").match  # "#Title" is one only to Python-Markdown
_FIRST_PROSE = 100  # characters, within which a title and a description seldom end
_MAY_RUN_ON = ("<", "{", "%", ":", "：", "///")  # into the next paragraph
_END_OF_PAIR = re.compile(r"\{(?:\{[<%] */|%[-+]? *end)").search  # of shortcodes
_BY_LABEL = re.compile(r"\](?!\()").search  # a link whose address a definition gives
_LONGEST_TITLE = 1_000
_MOST_APART = 30  # included files whose images are told apart, which takes one more reading of the page for each


def skim(
    body: str,
    *,
    heading: bool,
    description: bool,
    title: str = "",
    dialect: str = "",
    around: Surroundings = ALONE,
    parsed: Document | None = None,
) -> Skim:
    """A document that is `parsed` already serves if it is of the same text. Else as little is parsed as will do.

    Raises Failure, with no file named, for a body past the limits on markup, or one that would show a remark.
    """
    if heading and (hashes := _TIGHT_HEADING(body)):
        is_python_markdown = dialect == "python-markdown" if dialect else around.is_python_markdown()
        body = f"{hashes[0]} {body[hashes.end() :]}" if is_python_markdown else body

    def read(text: Expanded, *, with_label: bool) -> Skim:
        wanted = Wanted(heading and with_label, description and with_label, title)
        try:
            return _skim(text.text, wanted, around, parsed if parsed and parsed.text == text.text else None)
        except Failure as failure:
            raise Failure(*text.placed(failure.problems)) from None

    whole = expand_includes(body, around)
    everything = read(whole, with_label=not whole.doubtful)
    if not whole.doubtful:
        return everything
    # The maps must not quote a file that proves to be hidden, but the images that it names are needed if it is not.
    own = read(expand_includes(body, around, only=()), with_label=True)
    included = [_gained(everything, own, tuple(dict.fromkeys(chain(*whole.doubtful))))]
    is_worth_parting = len(whole.doubtful) > 1 and _targets(everything) != _targets(own)
    for sources in whole.doubtful[:_MOST_APART] if is_worth_parting else ():
        included.append(_gained(read(expand_includes(body, around, only=sources), with_label=False), own, sources))
    return replace(own, included=tuple(included))


def _targets(found: Skim) -> tuple[tuple[str, ...], ...]:
    return found.images, found.links, found.markdown_images, found.markdown_links


def _gained(more: Skim, own: Skim, sources: tuple[str, ...]) -> IncludedFiles:
    return IncludedFiles(sources, *map(_without, _targets(more), _targets(own)))


def _skim(body: str, wanted: Wanted, around: Surroundings, document: Document | None) -> Skim:
    last_link = last_reference(body)
    needs_whole = len(body) >= LONG or holds(body, "%%")  # a fault may lie anywhere in such a page
    start = body if needs_whole or document or last_link < 0 else _start_of(body, last_link, wanted)
    if last_link >= 0 and not (needs_whole or document) and last_reference(without_fenced_code(start)) < 0:
        last_link = -1
    if last_link < 0 and not wanted.heading and not wanted.description and not needs_whole:
        return NOTHING
    if not document:
        if needs_whole or may_have_unseen(body):  # a <style> or a list of attributes may hide what is above it
            start = body
        elif last_link < 0:
            start = _start_of(body, last_link, wanted)
        document = Document(start, around, use="summary")
    targets = _references(document) if last_link >= 0 else ((), (), (), ())
    has_asides = wanted.description and document.source.notes and _END_OF_PAIR(document.text)
    label = None if has_asides else _label(document, wanted, is_whole=document.text == body)
    label = label or _label(Document(body, around, use="description"), wanted, is_whole=True)
    assert label
    return Skim(*label, *targets)


def _references(document: Document) -> tuple[Targets, Targets, Targets, Targets]:
    """The images and links, and then those that only the python-markdown dialect adds."""
    images, links = find_references(document.seen)
    if not may_hide_references(document.html):
        return images, links, (), ()
    all_images, all_links = find_references(document.seen_in(as_python_markdown(document.source)))
    # That reading ends a hidden element with its first paragraph, so it must not add what this one knows to be hidden.
    known = find_references(document.tree_of(document.html)) if document.has_unseen else (images, links)
    return images, links, _without(all_images, known[0]), _without(all_links, known[1])


def _label(document: Document, wanted: Wanted, *, is_whole: bool) -> tuple[str, str, int] | None:
    """The heading, the description and the minutes of reading. None if only the rest of the page can tell."""
    found = opening_heading(document.seen) if wanted.heading else None
    heading = "" if found is None else plain_text(found, document.source)[:_LONGEST_TITLE]
    if not wanted.description:
        return (heading, "", 0) if heading or is_whole or not wanted.heading else None
    if prose := describe(paragraphs(document.seen, document.source), wanted.title or heading, is_whole=is_whole):
        return heading, prose, 0
    if not is_whole:
        return None
    etree.strip_elements(words := deepcopy(document.seen), "script", "style", "svg", with_tail=False)
    return heading, "", reading_minutes(HELD.sub("", text_of(words)))


def _start_of(body: str, last_link: int, wanted: Wanted) -> str:
    """As little of a page as holds its links and, most likely, its first prose. Reading costs by the byte."""
    start = body[: body.find(".\n\n", _FIRST_PROSE, 1_000) + 1]
    if not start or last_link >= len(start) or any(map(start.__contains__, _MAY_RUN_ON)):
        next_part = "\n\n#" if wanted.heading or wanted.description else "\n\n"
        start = body[: max(0, body.find(next_part, max(last_link, 1)))]
    needs_definitions = _BY_LABEL(start) and body.find("]:", len(start)) >= 0
    return body if not start or needs_definitions or _may_span_sections(start) else start


def _may_span_sections(text: str) -> bool:
    """Whether something in the text may end only in a later section, so that it cannot be read without the rest."""
    if "{" in text and any(map(text.__contains__, ("{{", "{%", "{/*", "{# ", "{#\n"))):
        return True
    if may_contain_formula(without_fenced_code(text)):  # the rest may define its macros, or show what it is
        return True
    if "<" not in text:
        return False
    return "<pre" in text or (may_contain_unsafe_tag(without_fenced_code(text)) and has_unsafe_tag_outside_code(text))


def _without(targets: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    seen = set(known)
    return tuple(target for target in targets if target not in seen)
