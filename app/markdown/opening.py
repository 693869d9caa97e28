"""Finds the heading that opens a page, which gives the maps its title and is left out of its text."""

import re

from .dialect import ATTRIBUTE_LIST

TAG_ATTRIBUTES = r"""(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+"""
LINK = re.compile(r"<a\b[^<>]*+>(?:[^<]++|<(?!/?a\b))*+</a>")
_OPENING_HEADING = re.compile(
    rf"""(?: \[[^\[\]<]*+\]\[[^\[\]<]*+\] | (?-x:{ATTRIBUTE_LIST})
    | [\W\d_](?<![<&]) | &\#?\w++; | <!--.*?--> | <script\b.*?</script> | <style\b.*?</style> | <svg\b.*?</svg>
    | {LINK.pattern} | <(?!h[1-6]|script|style)/?[a-z]{TAG_ATTRIBUTES}> | \[toc\] )*+
    (?: <h1\ align="center">[^<]*+</h1> \s*+ (?=<h[12]>) )?  # the project's name, as a masthead above the title
    <h([1-6])\b[^<>]*+>(.*?)(?:</h\1>|\Z)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
SEARCHED = 60_000  # prose that starts later than this does not introduce the page


def find_opening_heading(html: str) -> str | None:
    """The first heading's own HTML, if nothing to read comes before it but links, as badges and language bars are."""
    found = _OPENING_HEADING.match(html, 0, SEARCHED)
    return found[2] if found else None
