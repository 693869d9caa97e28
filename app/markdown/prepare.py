"""Makes the edits that both dialects share. Each kind is looked for only in a page that gives cause."""

from collections.abc import Callable

from .complexity import check_source
from .layout import blanked, holds, layout_of
from .source import Edit, Note, Source, edited
from .syntax import blocks, formulas, obsidian, shortcodes, slips, tags

_UNCLOSED = Note("unclosed-comment", "this comment never ends, so the rest of the page is hidden", "end it with -->")


def may_span_blocks(text: str) -> bool:
    """Whether something in the text may end only in a later section, so that it cannot be read without the rest."""
    if "{" in text and ("{{" in text or "{%" in text or "{/*" in text or "{# " in text or "{#\n" in text):
        return True
    return holds(text, "%%") or ("<" in text and (tags.gives_cause(text) or "<pre" in text))


def prepare(
    text: str, in_vault: Callable[[], bool], *, trust: bool = True, for_summary: bool = False, asides: bool = False
) -> Source:
    """A summary needs no edit that only changes a page's looks. `asides` marks what pairs of shortcodes enclose."""
    check_source(text)
    has_formulas, has_shortcodes = formulas.gives_cause(text), shortcodes.gives_cause(text)
    has_obsidian, has_slips, has_tags = obsidian.gives_cause(text), slips.gives_cause(text), tags.gives_cause(text)
    has_blocks = not for_summary and blocks.gives_cause(text)
    if not (has_formulas or has_shortcodes or has_obsidian or has_slips or has_tags or has_blocks):
        return Source(text, text)
    layout = layout_of(text)
    prose = layout.prose
    edits: list[Edit] = []
    if layout.unclosed_comment is not None:
        edits.append(Edit(layout.unclosed_comment, len(text), "", _UNCLOSED))
    if has_obsidian:  # first, so that nothing else can pair with what lies in a private remark
        edits += obsidian.remarks(prose, in_vault)
    if has_formulas:
        edits += formulas.edits(text, blanked(prose, _spans(edits)), layout)
    prose = blanked(prose, _spans(edits))
    if has_obsidian:
        edits += obsidian.links(text, prose, in_vault)
    if has_shortcodes:
        edits += shortcodes.edits(text, prose, asides)
    if has_slips:
        edits += slips.edits(text, prose)
    if has_tags:
        edits += tags.edits(text, [tag for tag in layout.tags if prose[tag.start] == "<"], trust)
    if has_blocks:
        edits += blocks.edits(text, layout)
    return edited(text, edits)


def _spans(edits: list[Edit]) -> list[tuple[int, int]]:
    return [(edit.start, edit.end) for edit in edits]
