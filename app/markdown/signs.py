"""Quick tests of whether a text may hold some syntax, which spare most pages any closer look."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..model.text.unseen import HIDING_CLASSES, HIDING_STYLES, UNSEEN_TAGS


def _shortest(words: Collection[str]) -> list[bytes]:
    """A text that holds "is-hidden" holds "hidden" too."""
    return [word.encode() for word in words if not any(other in word for other in words if other != word)]


_CLASSES, _STYLES = _shortest(HIDING_CLASSES), _shortest(HIDING_STYLES)
_FENCES = (":::", "///", "!!!", "???")
_MARKUP = ((b"<", b">"), (b"{", b"}"), (b"attrs:", b"\n\n"), *((fence.encode(), b"\n") for fence in _FENCES))
_UNSEEN_TAG = re.compile(f"<(?i:{'|'.join(UNSEEN_TAGS)})")
_OPENS_CONTAINER = re.compile(r'\n[ \t]*+(?:!!!|\?\?\?|///|:::|===[+!]* +")')

# A wiki link. Double brackets above "key = value" are the heading of a TOML table.
WIKI_BRACKETS = r"\[\[(?![\w.-]++\]\]\n *[\w.-]+ *= )"


def holds(text: str, marker: str) -> bool:
    """`marker in text`, several times as fast where its first character is rare: one character is found by memchr."""
    first = text.find(marker[0])
    return first >= 0 and text.find(marker, first, text.rfind(marker[0]) + len(marker)) >= 0


def may_have_containers(text: str) -> bool:
    return bool(_OPENS_CONTAINER.search(f"\n{text}"))


@lru_cache(maxsize=1)  # the summary asks too
def may_have_unseen(text: str) -> bool:
    if not ("<" in text or "{" in text or any(holds(text, fence) for fence in _FENCES)):
        return False
    letters = text.encode("ascii", "ignore").lower()  # far sooner than lowering another script's text
    words = (*_CLASSES, *(_STYLES if b"style" in letters else ()))
    return bool(_UNSEEN_TAG.search(text)) or any(_may_lie_in_markup(letters, word) for word in words)


def _may_lie_in_markup(text: bytes, word: bytes) -> bool:
    """False if the word is only in prose: no tag or brace is open, and none is on its line before it."""
    at = -1
    for _ in range(50):  # each look may read the whole text
        if (at := text.find(word, at + 1)) < 0:
            return False
        line = text.rfind(b"\n", 0, at)
        for opener, closer in _MARKUP:
            if text.rfind(opener, 0, at) > min(line, text.rfind(closer, 0, at)):
                return True
    return True


def may_have_includes(text: str) -> bool:
    return (holds(text, "{{") and "include" in text) or holds(text, "8<-")
