"""Renders the pages themselves: articles, chapters, sections, redirects and the page for a wrong address."""

from msgspec.structs import replace

from ...markdown.body import Body, Heading
from ...model.records import Video
from ...model.site import Page, Site
from ...model.urls import full_address
from ...model.visibility import Visibility
from ..frame import Frame, Link, Trail
from ..map.layout import Layout
from ..sitemap.files import Alternates

NO_TRAIL = Trail()


def content_page(
    site: Site, frame: Frame, layout: Layout | None, page: Page, body: Body | None, alternates: Alternates
) -> bytes:
    trail, video, images = trail_to(site, frame, page), site.videos.get(page.url), site.images.get(page.url)
    translations = {other.language: frame.base_path + other.href for other in site.translations.get(page.url, ())}
    return frame.render(
        "page.html",
        page=page,
        body=body,
        title=page.title,
        heading=frame.language.with_rtl_mark(page.title),
        description=page.description,
        canonical=canonical_of(site, page),
        noindex=page.visibility.noindex,
        draft=page.visibility is Visibility.PREVIEW,
        alternates=alternates,
        image=video.thumbnail if video else images and next((url for url in images if not url.endswith(".svg")), ""),
        versions=frame.choices and frame.versions(frame.homes | translations),
        crumbs=trail.crumbs,
        crumbs_html=trail.html,
        breadcrumb_data=frame.breadcrumb_data(trail, link_to(frame, page)),
        beside=[other and link_to(frame, other) for other in site.neighbours(page)],
        outline=outline_of(body.headings) if body else (),
        updated=page.lastmod and frame.language.date(page.lastmod[:10]),
        video=video and shown_video(site, video, body),
        video_data=video and video_data(page, video),
        count=page.children and frame.wording.count(page),
        lines=frame.wording.lines(layout.contents(page)) if layout and page.children else (),
    )


def link_to(frame: Frame, page: Page) -> Link:
    return Link(page.title, page.href and frame.base_path + page.href, page.number)


def trail_to(site: Site, frame: Frame, page: Page) -> Trail:
    above = site.trail(page)
    if not above:
        return NO_TRAIL
    if above[-1] not in frame.trails:
        home, *links = (link_to(frame, section) for section in above)
        # A home page's own title is often a slogan.
        frame.trails[above[-1]] = frame.trail([replace(home, title=site.title(page.language)), *links])
    return frame.trails[above[-1]]


def outline_of(headings: tuple[Heading, ...]) -> list[Heading]:
    """The top two levels, unless there is too little to be worth a list."""
    outline = [heading for heading in headings if heading.level <= 3]
    return outline if len(outline) > 1 else []


def shown_video(site: Site, video: Video, body: Body | None) -> Video | None:
    """With `content` for a file that a browser can play here. `player` is a page that plays it, or else the file."""
    if body and ("<video" in body.html or "<iframe" in body.html):
        return None  # the text shows it already

    def local(address: str) -> str:
        base = site.settings.base_url
        return site.settings.base_path + address[len(base) :] if address.startswith(f"{base}/") else ""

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


def not_found_page(frame: Frame, page: Page | None, body: Body | None) -> bytes:
    title = page.title if page and page.record.label.title else frame.language.gettext("Page not found")
    return frame.render("404.html", title=title, body=body, noindex=True, versions=frame.versions(frame.homes))


def redirect_page(frame: Frame, address: str) -> bytes:
    return frame.render("redirect.html", address=address)
