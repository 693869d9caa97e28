"""Gathers the edits of every kind of syntax. Each kind is looked for only in a page that gives cause."""

from collections.abc import Callable

from ..layout import blanked, layout_of
from ..signs import may_have_unseen
from ..source import Edit, Note
from . import blocks, formulas, hiding, obsidian, shortcodes, slips, tags

_UNCLOSED = Note("unclosed-comment", "this comment never ends, so the rest of the page is hidden", "end it with -->")


def all_edits(text: str, in_vault: Callable[[], bool], *, trust: bool, for_summary: bool, asides: bool) -> list[Edit]:
    has_formulas, has_shortcodes = formulas.gives_cause(text), shortcodes.gives_cause(text)
    has_obsidian, has_slips, has_tags = obsidian.gives_cause(text), slips.gives_cause(text), tags.gives_cause(text)
    has_blocks = not for_summary and blocks.gives_cause(text)
    has_hiding = may_have_unseen(text)
    if not (has_hiding or has_formulas or has_shortcodes or has_obsidian or has_slips or has_tags or has_blocks):
        return []
    layout = layout_of(text)
    prose = layout.prose
    edits: list[Edit] = []
    if layout.unclosed_comment is not None:
        edits.append(Edit(layout.unclosed_comment, len(text), "", _UNCLOSED))
    if has_obsidian:
        edits += obsidian.remarks(text, prose, in_vault)
    if edits:  # so that no other edit pairs with what is private, or carries it along
        text, prose = blanked(text, _spans(edits)), blanked(prose, _spans(edits))
    if has_formulas:
        edits += formulas.edits(text, prose, layout)
        prose = blanked(prose, _spans(edits))
    if has_obsidian:
        edits += obsidian.links(text, prose, in_vault)
    if has_hiding:
        edits += hiding.edits(text, prose, layout)
    if has_shortcodes:
        edits += shortcodes.edits(text, prose, asides)
    if has_slips:
        edits += slips.edits(text, prose)
    if has_tags:
        edits += tags.edits(text, [tag for tag in layout.tags if prose[tag.start] == "<"], trust)
    if has_blocks:
        edits += blocks.edits(text, layout)
    return edits


def _spans(edits: list[Edit]) -> list[tuple[int, int]]:
    return [(edit.start, edit.end) for edit in edits]
