"""Makes the edits that both dialects share. Most pages need none, and never load the code that finds them."""

from collections.abc import Callable

from .complexity import check_source
from .signs import holds, may_have_containers
from .source import Source, edited


def prepare(
    text: str, in_vault: Callable[[], bool], *, trust: bool = True, for_summary: bool = False, asides: bool = False
) -> Source:
    """A summary needs no edit that only changes a page's looks. `asides` marks what pairs of shortcodes enclose."""
    check_source(text)
    may_have_blocks = not for_summary and ("|" in text or ("=" in text and ("`" in text or "~" in text)))
    if not may_have_blocks and not _may_have_syntax(text):
        return Source(text, text, is_plain=True)
    from .syntax.gather import all_edits

    edits = all_edits(text, in_vault, trust=trust, for_summary=for_summary, asides=asides)
    return edited(text, edits) if edits else Source(text, text)


def _may_have_syntax(text: str) -> bool:
    if "$" in text or "\\" in text or "{" in text or "<" in text or "%" in text or "^" in text or "\xa0" in text:
        return True
    if "[" in text and (holds(text, "[[") or holds(text, "]:") or holds(text, "[/")):
        return True
    return may_have_containers(text) or (("'" in text or '"' in text or ";" in text or "=" in text) and "port " in text)
