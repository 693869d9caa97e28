"""What rendering a body gives back, and the words that it may add."""

from msgspec import Struct

from ...model.problems import Problem

MESSAGES = (
    "Note", "Summary", "Info", "To do", "Tip", "Important", "Success", "Question", "Warning", "Caution", "Failure",
    "Danger", "Error", "Bug", "Example", "Quote", "Details", "Footnotes", "Back to the text", "Done", "Not done",
    "Not shown here",
)  # fmt: skip


class Heading(Struct, frozen=True, array_like=True):
    level: int
    id: str
    text: str


class Reference(Struct, frozen=True):
    """A link that leads nowhere."""

    target: str
    line: int
    is_image: bool


class Draft(Struct, frozen=True, array_like=True):
    """A body as far as it can be made without the rest of the site: its local addresses are still placeholders."""

    html: str
    title_id: str
    title_html: str
    headings: tuple[Heading, ...]
    anchors: frozenset[str]
    sign: str  # of the placeholders
    targets: list[tuple[str, bool]]  # for each placeholder, the address as written and whether it is an image's
    hidden_targets: set[str]  # those that only a hidden part holds
    problems: list[Problem]


class Body(Struct, frozen=True):
    html: str
    title_id: str  # of the opening heading that the page's own <h1> replaces; "" if there was none
    headings: tuple[Heading, ...]
    anchors: frozenset[str]  # every id on the page
    dead: tuple[Reference, ...]
    problems: tuple[Problem, ...]  # warnings with no file, and lines counted within the body
    title_html: str = ""  # that heading's own, if it holds a formula
