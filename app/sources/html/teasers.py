"""Finds the parts of a page's main text that only announce other pages, as on a list of posts."""

from collections.abc import Callable

from turbohtml import Element

HEADINGS = "h1, h2, h3, h4, h5, h6"
TITLED_LINKS = ":is(h1, h2, h3, h4) > a[href], a[href]:has(> h2, > h3), article:has(> header h2) > a[href]"


def find_teasers(main: Element, leads_on: Callable[[str], bool]) -> dict[Element, Element]:
    """Each link to another page of the site that is a title, with the entry that it is the title of, or else itself."""
    links = [link for link in main.select(TITLED_LINKS) if leads_on(link.attr("href") or "")]
    entries = ((link, link.closest("article, li")) for link in links)
    return {link: entry if entry and announces(entry, link) else link for link, entry in entries}


def announces(entry: Element, link: Element) -> bool:
    """Whether the link is the entry's title. A page's own article may have such a link in a later heading."""
    heading = entry.select_one(HEADINGS)
    return link.parent in (entry, heading) or (heading is not None and link in heading.ancestors)
