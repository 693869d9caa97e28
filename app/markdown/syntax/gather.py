"""Gathers the edits of every kind of syntax. The parser is asked for the layout only if the text may hold some."""

from typing import Literal

from ..commonmark import without_fenced_code
from ..layout import blanked, layout_of
from ..signs import holds
from ..source import Edit, Note
from ..surroundings import Surroundings
from . import blocks, formulas, hiding, obsidian, shortcodes, slips, tags

_UNCLOSED = Note("unclosed-comment", "this comment never ends, so the rest of the page is hidden", "end it with -->")


Use = Literal["page", "summary", "description"]
"""A summary needs no edit that only changes looks. For a description, a pair of shortcodes also makes an <aside>."""


def all_edits(text: str, around: Surroundings, *, has_unseen: bool, use: Use) -> list[Edit]:
    has_blocks = use == "page" and blocks.may_lose_text(text)
    words = text if has_blocks else without_fenced_code(text)  # with the layout needed anyway, that would save nothing
    has_formulas, has_slips = formulas.may_contain_formula(words), slips.may_contain_slip(words)
    has_shortcodes = shortcodes.may_contain_shortcode(words) or shortcodes.shows_shortcode(text)
    has_obsidian = holds(text, "%%") or obsidian.may_contain_link(words)
    has_tags = tags.may_contain_unsafe_tag(words)
    has_others = has_unseen or has_formulas or has_shortcodes or has_obsidian or has_slips or has_blocks
    if not has_others and not (has_tags and tags.has_unsafe_tag_outside_code(text)):
        return []
    layout = layout_of(text)
    prose = layout.prose
    edits: list[Edit] = []
    if layout.unclosed_comment is not None:
        edits.append(Edit(layout.unclosed_comment, len(text), "", _UNCLOSED))
    if has_tags:
        edits += tags.long_comments(prose)
    if has_obsidian:
        edits += obsidian.remarks(text, prose, around.in_vault)
    if edits:  # so that no other edit pairs with what is private, or carries it along
        text, prose = blanked(text, _spans(edits)), blanked(prose, _spans(edits))
    if has_formulas:
        edits += formulas.edits(text, prose, layout, around.macros)
        prose = blanked(prose, _spans(edits))
    if has_obsidian:
        edits += obsidian.links(text, prose, around.in_vault)
    if has_unseen:
        edits += hiding.edits(text, prose, layout)
    if has_shortcodes:
        edits += shortcodes.edits(text, prose, use == "description")
    if has_slips:
        edits += slips.edits(text, prose)
    if has_tags:
        edits += tags.edits(text, [tag for tag in layout.tags if prose[tag.start] == "<"], around.trusts_html)
    if has_blocks:
        edits += blocks.edits(text, prose, layout)
    return edits


def _spans(edits: list[Edit]) -> list[tuple[int, int]]:
    return [(edit.start, edit.end) for edit in edits]
