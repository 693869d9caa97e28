"""Turns the text of a heading into its id."""

import re
import unicodedata

_NOT_LETTER = re.compile(r"[^\w\- ]")


def anchor(text: str) -> str:
    """As on GitHub: lower case, no punctuation, a hyphen for each space, and the letters of any script kept."""
    text = unicodedata.normalize("NFC", " ".join(text.lower().split()))
    return _NOT_LETTER.sub(_keep_marks, text).replace(" ", "-") or "section"


def _keep_marks(found: re.Match[str]) -> str:
    """Vowel signs, as in Hindi and Thai, are part of the word. An emoji's variation selector is not."""
    return found[0] if unicodedata.category(found[0])[0] == "M" and found[0] != "\ufe0f" else ""


def mkdocs_anchor(text: str) -> str:
    """The id that MkDocs gives by default, which is ASCII and may be empty."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", letters).strip().lower())
