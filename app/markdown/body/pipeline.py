"""Runs a body through its dialect, the sanitizer and the steps that both dialects share."""

from collections.abc import Callable

from lxml import etree
from msgspec.structs import replace

from ...model.problems import Failure, Problem, warning
from .. import attributes
from ..commonmark import commonmark, mended
from ..document import HIDDEN_BY_SHEET, to_html
from ..includes import expand_includes
from ..prepare import prepare
from ..signs import holds, may_have_unseen
from ..source import GAP, Source
from ..surroundings import ALONE, Surroundings
from .blocks import drop_contents_markers, mark_gaps, shape_tasks, take_attributes, wrap_tables
from .callouts import shape_callouts
from .footnotes import shape_footnotes
from .headings import read_headings, shape_headings, take_title
from .highlight import highlight_code
from .links import link_bare_urls, locate, may_have_bare_urls, refusals, resolve_links
from .mathml import typeset
from .prose import finish_prose
from .records import Body, Reference
from .sanitize import safe_tree
from .unseen import mark_unseen, with_sheets_applied, without_unseen


def render_body(
    text: str,
    *,
    title: str,
    dialect: str,
    trust: bool,
    resolve: Callable[[str], str | None],
    translate: Callable[[str], str],
    extensions: tuple[str, ...] = (),
    around: Surroundings = ALONE,
) -> Body:
    """Raises Failure, with no file named, for a body past the limits on markup."""
    whole = expand_includes(text, around)
    try:
        source = prepare(whole.text, around.in_vault, trust=trust)
    except Failure as failure:
        raise Failure(*whole.placed(failure.problems)) from None
    problems: list[Problem] = []
    is_mkdocs = dialect == "python-markdown"
    html = _python_markdown(source, extensions, problems) if is_mkdocs else commonmark(source)
    if not (is_mkdocs or whole.lines) and (prose := finish_prose(html, source, title, resolve)):
        return prose
    has_raw_html = is_mkdocs or "<" in source.text
    has_unseen = may_have_unseen(whole.text)
    if has_unseen:
        html = with_sheets_applied(html) if trust else without_unseen(html)
    body, refused = safe_tree(html, trust, has_raw_html)
    hidden_targets = mark_unseen(body) if has_unseen and trust else set()

    tags = {element.tag for element in body.iter()}
    has_attributes = "{" in html and bool(attributes.AT_START.search(html.replace("&quot;", '"')))
    if has_attributes or (is_mkdocs and "img" in tags):
        take_attributes(body)
    if not tags.isdisjoint(("blockquote", "div", "details")):
        shape_callouts(body, translate)
        shape_footnotes(body, translate)
    if may_have_bare_urls(html):
        link_bare_urls(body)
    dead = resolve_links(body, resolve)
    if dead or "div" in tags:
        etree.strip_tags(body, "unwrapped")
    outline = read_headings(body, source, title, is_mkdocs=is_mkdocs, has_unseen=has_unseen)
    notes = typeset(body, source) if source.held or ("pre" in tags and "math" in source.text) else ()
    if notes or source.notes:
        problems += source.warnings(notes)
    if GAP in html or refused:
        mark_gaps(body, translate)
    if "pre" in tags:
        highlight_code(body)
    if "table" in tags:
        wrap_tables(body)
    if "input" in tags:
        shape_tasks(body, trust, translate)
    if holds(html, "[TOC]") or holds(html, "[toc]"):
        drop_contents_markers(body)
    ids: set[str] = set()
    if has_raw_html or "div" in tags or has_attributes or source.held:  # else nothing has an id yet
        ids.update(body.xpath(".//@id | .//a/@name", smart_strings=False))
    headings = shape_headings(outline, ids, is_mkdocs=is_mkdocs, has_attributes=has_attributes)
    title_id, title_html = (
        ("", "") if outline.title is None else (outline.title.get("id", ""), take_title(outline.title))
    )

    if has_unseen:
        etree.strip_attributes(body, HIDDEN_BY_SHEET)
    links = locate(whole.text, dead) if dead else ()
    if hidden_targets:
        problems += [_only_hidden(link) for link in links if link.target in hidden_targets]
        links = tuple(link for link in links if link.target not in hidden_targets)
    if refused:
        problems += refusals(whole.text, refused)
    if whole.lines:
        problems = [*whole.problems, *whole.placed(problems)]
        links = tuple(replace(link, line=whole.line_in_page(link.line)) for link in links)
    return Body(to_html(body), title_id, headings, frozenset(ids), links, tuple(problems), title_html)


def _only_hidden(link: Reference) -> Problem:
    message = f"only a hidden part of the page leads to {link.target[:200]}, which is not published"
    return warning(
        "withheld-file", "", message, "if your script shows that part, put the file in the static folder", link.line
    )


def _python_markdown(source: Source, extensions: tuple[str, ...], problems: list[Problem]) -> str:
    from .python_markdown import is_affordable, python_markdown

    if not is_affordable(source.text):
        message = "the page is too long or too intricate for python-markdown, so it is read as CommonMark"
        problems.append(
            warning("too-complex", "", message, "split it, or put markdown: commonmark in its front matter")
        )
        return commonmark(source)
    return mended(python_markdown(source.text, extensions), source)
