"""Spells out the formulas in a title or a description of the front matter, which is otherwise plain text."""

from ...model.text.plaintext import clean_line
from ..complexity import check_source
from ..layout import layout_of
from ..source import Edit, Held, Note, edited
from ..spelling import spelled
from ..surroundings import Surroundings
from ..syntax import formulas

_HINT = "check its commands, and put the value in 'single quotes'"


def spell_formulas(line: str, body: str, around: Surroundings) -> tuple[str, list[Note]]:
    """The line is read as the first of the page, whose macros so hold in it. Raises Failure, as a Document does."""
    if not formulas.may_contain_formula(line):
        return line, []
    check_source(text := f"{line}\n\n{body}")
    layout, edits, notes = layout_of(text), [], []
    for edit in formulas.edits(text, layout.prose, layout, around.macros):
        if edit.end > len(line) or not isinstance(edit.new, Held):
            continue
        if (words := spelled(edit.new)) is None:
            message = f'the formula "{edit.new.text[:40]}" in the front matter is shown as typed'
            notes.append(Note("bad-formula", message, _HINT))
        else:
            edits.append(Edit(edit.start, edit.end, words))
    return clean_line(edited(line, edits).text), notes
