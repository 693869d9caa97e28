"""Finds the parts of a page's main text that only announce other pages, as on a list of posts."""

from collections.abc import Callable

from turbohtml import Element

from .words import visible_text

TITLED_LINKS = ":is(h1, h2, h3, h4) > a[href], a[href]:has(> h2, > h3), article:has(> header h2) > a[href]"
MOST_QUOTED = 8


def find_teasers(main: Element, leads_on: Callable[[str], bool]) -> dict[Element, Element]:
    """Each link to another page of the site that is an entry's title, with that entry or else itself."""
    links = [link for link in main.select(TITLED_LINKS) if leads_on(link.attr("href") or "")]
    return {link: link.closest("article, li") or link for link in links}


def own_paragraphs(paragraphs: tuple[str, ...], teasers: list[Element]) -> tuple[str, ...]:
    """How another page begins does not describe this one."""
    quoted = "".join("".join(map(visible_text, teasers[:MOST_QUOTED])).split())
    return tuple(text for text in paragraphs if "".join(text.split())[:40].rstrip("…") not in quoted)
