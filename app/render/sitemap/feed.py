"""Writes a language's Atom feed (RFC 4287): its newest dated pages among those that both maps list."""

from heapq import nlargest

from lxml.etree import Element, SubElement, _Element, tostring

from ...model.dates import Instants, format_timestamp
from ...model.site import Site, descend
from ...model.urls import encode, feed_urls, map_root

ATOM = "http://www.w3.org/2005/Atom"
MOST_ENTRIES = 20


def feed_xml(site: Site, language: str, tag: str) -> bytes:
    """`tag` is the language's standard code."""
    settings, home, instants = site.settings, site.homes[language], Instants(site.settings.timezone)
    listed = (page for page in descend(home.children) if page.visibility.in_sitemap and page.kind != "section")
    dated = (page for page in listed if page.record.placement.date)
    newest = nlargest(MOST_ENTRIES, dated, key=lambda page: instants[page.record.placement.date])
    updates = [max(instants[date] for date in (page.record.placement.date, page.lastmod) if date) for page in newest]

    own_address, title = settings.base_url + feed_urls(settings)[language], site.title(language)
    feed = Element("feed", xmlns=ATOM)
    feed.set("{http://www.w3.org/XML/1998/namespace}lang", tag)
    add_texts(feed, id=own_address, title=title, subtitle=home.description)
    # Atom demands a date of a feed with no entries too, and the time of the build would differ each time.
    add_texts(feed, updated=format_timestamp(max(updates, default=0)))
    add_texts(SubElement(feed, "author"), name=title)
    SubElement(feed, "link", rel="self", href=own_address)
    SubElement(feed, "link", href=settings.base_url + (home.href or encode(map_root(settings, language))))
    for page, updated in zip(newest, updates, strict=True):
        entry, address = SubElement(feed, "entry"), settings.base_url + page.href
        add_texts(entry, id=address, title=page.title, summary=page.description)
        published = instants[page.record.placement.date]
        add_texts(entry, published=format_timestamp(published), updated=format_timestamp(updated))
        SubElement(entry, "link", href=address)
    return tostring(feed, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def add_texts(parent: _Element, **texts: str) -> None:
    for name, text in texts.items():
        if text:
            SubElement(parent, name).text = text
