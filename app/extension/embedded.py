"""A map page as values for a host application's own template."""

from markupsafe import Markup
from msgspec import Struct

from ..live.snapshot import Snapshot
from ..model.urls import encode
from ..outputs import HTML, made
from ..render.map.pages import map_fragment, title_of

CANONICAL = Markup('<link rel="canonical" href="{}">')
ALTERNATE = Markup('<link rel="alternate" hreflang="{}" href="{}">')
FEED = Markup('<link rel="alternate" type="application/atom+xml" href="{feed_href}" title="{site_title}">')


class EmbeddedMap(Struct, frozen=True):
    """What the application's own template gets as `map`."""

    title: str
    description: str
    language: str
    head: Markup
    html: Markup


def embedded(snapshot: Snapshot, url: str) -> EmbeddedMap | None:
    """The map's part is cached. The template around it is not, as it may depend on who is asking."""
    outputs, site = snapshot.outputs, snapshot.site
    language = next((code for code in site.homes if url in outputs.layout(code).pages), None)
    if language is None:
        return None
    layout, frame = outputs.layout(language), outputs.frame(language)
    page = layout.pages[url]
    fragment = made(HTML, lambda: map_fragment(site, frame, layout, page, outputs.other_maps(language, page)).encode())
    html = Markup(snapshot.render(f"{url}#embedded", fragment).answer.data.decode())
    head = CANONICAL.format(site.settings.base_url + encode(url))
    for code, address in () if page.parent else outputs.sitemaps.map_alternates(language):
        head += ALTERNATE.format(code, address)
    if frame.context["feed_href"]:
        head += FEED.format_map(frame.context)
    return EmbeddedMap(title_of(frame, page), page.trail[-1].description, frame.language.tag, head, html)
