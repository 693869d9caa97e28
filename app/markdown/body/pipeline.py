"""Runs a body through its dialect, the sanitizer and the steps that both dialects share."""

from collections.abc import Callable

from lxml import etree

from ...model.problems import Problem, warning
from ..complexity import check_html
from ..containers import may_have_containers
from ..dialect import commonmark, mend_unclosed_tags, prepare, unclosed_comment
from ..masking import holds
from ..opening import find_opening_heading
from .blocks import drop_contents_markers, shape_tasks, wrap_tables
from .callouts import shape_callouts
from .document import parse_html, to_html
from .footnotes import shape_footnotes
from .headings import shape_headings
from .highlight import highlight_code
from .links import link_bare_urls, locate, resolve_links
from .mathml import shape_formulas
from .records import Body

_MOST_BAD_FORMULAS = 20  # warnings for one page


def render_body(
    text: str,
    *,
    title: str,
    dialect: str,
    trust: bool,
    resolve: Callable[[str], str | None],
    translate: Callable[[str], str],
    extensions: tuple[str, ...] = (),
) -> Body:
    """Raises Failure, with no file named, for a body past the limits on markup."""
    source, unknown = prepare(text)
    problems = _unknown_shortcodes(text, unknown)
    if (offset := unclosed_comment(text)) is not None:
        message, line = "this comment never ends, so the rest of the page is hidden", text.count("\n", 0, offset) + 1
        problems.append(warning("unclosed-comment", "", message, "end it with -->", line))
    is_mkdocs = dialect == "python-markdown"
    html = _python_markdown(source, extensions, problems) if is_mkdocs else commonmark(source)
    body = parse_html(html, trust, has_raw_html=is_mkdocs or "<" in source or may_have_containers(source))

    tags = {element.tag for element in body.iter()}
    if not tags.isdisjoint(("blockquote", "div", "details")):
        shape_callouts(body, translate)
        shape_footnotes(body, translate)
    if not tags.isdisjoint(("span", "div", "pre")):
        problems += [_bad_formula(text, tex) for tex in shape_formulas(body)[:_MOST_BAD_FORMULAS]]
    if "pre" in tags:
        highlight_code(body)
    if "table" in tags:
        wrap_tables(body)
    if "input" in tags:
        shape_tasks(body, trust, translate)
    if holds(html, "[TOC]") or holds(html, "[toc]"):
        drop_contents_markers(body)
    if html.count("://") > html.count('="https://'):
        link_bare_urls(body)
    ids: set[str] = set()
    if is_mkdocs or "<" in source or "div" in tags:  # CommonMark itself gives ids only to footnotes
        ids.update(body.xpath(".//@id | .//a/@name", smart_strings=False))
    has_opening = find_opening_heading(html) is not None
    title_id, headings = shape_headings(body, title, ids, has_opening=has_opening, mkdocs_ids=is_mkdocs)
    dead = resolve_links(body, resolve)
    etree.strip_tags(body, "unwrapped")
    return Body(to_html(body), title_id, headings, frozenset(ids), locate(text, dead) if dead else (), tuple(problems))


def _python_markdown(source: str, extensions: tuple[str, ...], problems: list[Problem]) -> str:
    from .python_markdown import is_affordable, python_markdown

    if not is_affordable(source):
        message = "the page is too long or too intricate for python-markdown, so it is read as CommonMark"
        problems.append(
            warning("too-complex", "", message, "split it, or put markdown: commonmark in its front matter")
        )
        return commonmark(source)
    html = mend_unclosed_tags(python_markdown(source, extensions))
    check_html(html)
    return html


def _unknown_shortcodes(text: str, unknown: list[tuple[int, str]]) -> list[Problem]:
    problems = []
    line, counted = 1, 0
    for offset, name in unknown:
        line += text.count("\n", counted, offset)
        counted = offset
        message = f'"{name}" is a shortcode or include of another tool, and is left out'
        problems.append(warning("unknown-shortcode", "", message, "write what it stands for in Markdown", line))
    return problems


def _bad_formula(text: str, tex: str) -> Problem:
    start = tex.partition("\n")[0][:40]
    line = text.count("\n", 0, max(0, text.find(start))) + 1
    hint = "check that its braces pair up, that it defines no macro, and that it is not very long"
    return warning("bad-formula", "", f'the formula "{start}" cannot be typeset, and is shown as typed', hint, line)
