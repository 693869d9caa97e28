"""Renders the pages themselves: articles, chapters, sections, redirects and the page for a wrong address."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup, escape
from msgspec.structs import replace

from ...markdown.body.records import Body, Heading
from ...model.records import Video
from ...model.site import Page, Site
from ...model.urls import encode, full_address
from ...model.visibility import Visibility
from ..frame import Frame
from ..map.layout import Layout
from ..sitemap.files import Alternates
from .contents import Contents
from .others import Others, link_to


def content_page(
    site: Site,
    frame: Frame,
    layout: Layout | None,
    page: Page,
    others: Others,
    body: Body | None,
    alternates: Alternates,
) -> bytes:
    video, images, here = site.videos.get(page.url), site.images.get(page.url), link_to(frame, page)
    trail = frame.once(others.way, lambda: frame.trail(others.way.links))
    day = page.record.placement.date if page.kind == "article" else ""
    lines = frame.wording.lines(layout.contents(page)) if layout and page.children else ()
    context: dict[str, Any] = {
        "page": page,
        "body": body,
        "title": page.title,
        "heading": frame.language.with_rtl_mark(page.title),
        "description": page.description,
        "canonical": canonical_of(site, page),
        "noindex": page.visibility.noindex,
        "draft": page.visibility is Visibility.PREVIEW,
        "alternates": alternates,
        "image": (video and video.thumbnail) or (first_picture(images) if images else ""),
        "versions": others.versions,
        "crumbs": trail.crumbs,
        "beside": others.beside,
        "published": day and frame.language.date(day[:10]),
        "outline": outline_of(body.headings) if body else (),
        "updated": page.lastmod and frame.language.date(page.lastmod[:10]),
        "video": video and shown_video(site, video, body),
        "video_data": video and video.thumbnail and video_data(page, video),
        "count": frame.wording.count(page) if page.children else "",
        "lines": lines,
        "is_section": page.kind == "section",
    }
    pieces = {
        "crumbs_html": trail.html,
        "breadcrumb_data": frame.breadcrumb_data(trail, here),
        "contents_html": contents_html(frame, others.contents, here.href) if others.contents else b"",
        "lines_html": frame.theme.call("lines.html", "items", lines, 3, frame.language.gettext) if lines else b"",
    }
    return frame.render("page.html", **context, **{name: Markup(html.decode()) for name, html in pieces.items()})


def contents_html(frame: Frame, contents: Contents, href: str) -> bytes:
    html = frame.once(contents, lambda: frame.render("contents.html", contents=contents))
    # The last such link, since a part with no page of its own leads to its first chapter too.
    before, link, after = html.rpartition(f'<a href="{escape(href)}"'.encode())
    return b"".join((before, link, b' aria-current="page"', after)) if link else html


def first_picture(images: Iterable[str]) -> str:
    """Previews of a link cannot show an SVG."""
    return next((url for url in images if not url.endswith(".svg")), "")


def outline_of(headings: tuple[Heading, ...]) -> list[Heading]:
    """The top two levels, unless there is too little to be worth a list."""
    outline = [heading for heading in headings if heading.level <= 3]
    return outline if len(outline) > 1 else []


def shown_video(site: Site, video: Video, body: Body | None) -> Video | None:
    """With `content` for a file that a browser can play here. `player` is a page that plays it, or else the file."""

    def local(address: str) -> str:
        base = site.settings.base_url
        return site.settings.base_path + address[len(base) :] if address.startswith(f"{base}/") else ""

    own = (local(address) or address for address in (video.content, video.player) if address)
    if body and any(f' src="{escape(address)}{end}' in body.html for address in own for end in '"#?'):
        return None  # the text shows it already
    # Another host's file loads only once it is played. Its own player knows better how to play it.
    is_playable = not video.player and video.content.startswith("https://")
    content = local(video.content) or (video.content if is_playable else "")
    return replace(video, content=content, thumbnail=local(video.thumbnail), player=video.player or video.content)


def video_data(page: Page, video: Video) -> dict[str, str]:
    """What search engines ask of a page in a video sitemap, as schema.org's VideoObject."""
    data = {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": video.title or page.title,
        "description": video.description or page.description,
        "thumbnailUrl": video.thumbnail,
        "uploadDate": page.record.placement.date or page.lastmod,
        "contentUrl": video.content,
        "embedUrl": video.player,
        "duration": f"PT{video.seconds}S" if video.seconds else "",
    }
    return {key: value for key, value in data.items() if value}


def canonical_of(site: Site, page: Page) -> str:
    typed = page.record.placement.traits.canonical
    if not typed or page.visibility in (Visibility.LISTED, Visibility.CLOSED):
        return site.settings.base_url + page.href
    return full_address(site.settings, page.url, typed)


def not_found_page(frame: Frame, page: Page | None, body: Body | None, other_urls: Iterable[str]) -> bytes:
    """`other_urls` are those of the other languages' such pages, to which the browser may turn."""
    title = page.title if page and page.record.label.title else frame.language.gettext("Page not found")
    return frame.render(
        "404.html",
        title=title,
        body=body,
        noindex=True,
        versions=frame.versions(frame.homes),
        index_href=frame.search_href,
        other_roots=[frame.base_path + encode(url.removesuffix("404.html")) for url in other_urls],
    )


def redirect_page(frame: Frame, address: str) -> bytes:
    return frame.render("redirect.html", address=address)
