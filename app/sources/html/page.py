"""Reads one HTML file, in one parse, into the facts that need no knowledge of the other pages."""

from collections.abc import Iterable

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode
from xxhash import xxh3_64_intdigest

from ...model.plaintext import clean_line, shorten
from ...model.scripts import language_of_script
from ...model.urls import encode
from .links import HOME, link_of, spellings
from .menu import Step, menu_trail
from .metadata import MODIFIED, PUBLISHED, Head, Metadata
from .text import LONGEST, first_paragraphs, heading_of, inner_headings, main_of, strip_theme

OUR_STYLES = ("twinmap.css", "in-theme.css")
MOST_OWN_LINKS = 8
CHARACTERS_A_MINUTE = 1000
MOST_IMAGES = 50


class HtmlPage(Struct, frozen=True, array_like=True, gc=False):
    """Links are in the form that `links.py` describes."""

    file: str
    stamp: int = 0
    fault: str = ""  # why it could not be read
    title: str = ""
    social_title: str = ""
    heading: str = ""
    inner_headings: tuple[tuple[str, str], ...] = ()  # each with its text and id
    description: str = ""
    paragraphs: tuple[str, ...] = ()
    digest: int = 0  # of the main text
    minutes: int = 0
    language: str = ""  # as declared
    script_language: str = ""  # as the letters of its text suggest
    alternates: tuple[tuple[str, str], ...] = ()  # hreflang and link
    canonical: str = ""
    redirect: str = ""
    noindex: bool = False
    is_map: bool = False  # one of ours
    modified: str = ""
    published: str = ""
    breadcrumbs: tuple[str, ...] = ()
    up: str = ""
    next: str = ""
    menu: tuple[Step, ...] = ()
    images: tuple[str, ...] = ()
    links: str = ""  # one to a line, which takes a fraction of the memory of a tuple


class MainText(Struct, frozen=True):
    heading: str
    inner_headings: tuple[tuple[str, str], ...]
    paragraphs: tuple[str, ...]
    digest: int
    size: int  # in bytes, without white space
    images: list[str]  # as written


def parse(data: bytes) -> LexborHTMLParser:
    """As a browser would, in the declared encoding."""
    return LexborHTMLParser(data, encoding=True)


def hrefs_of(tree: LexborHTMLParser, anchors: Iterable[str]) -> set[str]:
    """All that takes a visitor to another page, as written but for fragments, given the href of each <a>."""
    areas = [area.attrs.get("href") or "" for area in tree.tags("area")]
    frames = [frame.attrs.get("src") or "" for frame in tree.tags("frame") + tree.tags("iframe")]
    return {href.partition("#")[0] for href in (*anchors, *areas, *frames)}


def is_our_map(tree: LexborHTMLParser, head: Head) -> bool:
    has_our_style = any(name in href for href in head.values.get("rel:stylesheet", ()) for name in OUR_STYLES)
    return has_our_style and bool(tree.css_first(".twinmap > .map, .twinmap main > .map"))


def language_of(tree: LexborHTMLParser) -> str:
    root = tree.root
    return (root.attrs.get("lang") or root.attrs.get("xml:lang") or "").strip() if root else ""


def take_main_text(tree: LexborHTMLParser) -> MainText:
    """This strips the theme out of the tree, so it comes last."""
    main = main_of(tree)
    strip_theme(main)
    heading, paragraphs = heading_of(main), first_paragraphs(main)
    # A page that shows its own lastmod would otherwise seem to change whenever that does.
    main.strip_tags(["time"])
    letters = main.text().encode().translate(None, b" \t\r\n")
    images = [image.attrs.get("src") or "" for image in main.css("img")[:MOST_IMAGES]]
    return MainText(heading, inner_headings(main), paragraphs, xxh3_64_intdigest(letters), len(letters), images)


def read_page(data: bytes, file: str, stamp: int = 0, zone: str = "UTC") -> HtmlPage:
    tree = parse(data)
    meta, folder = Metadata(tree), encode(file[: file.rfind("/") + 1])
    if base := link_of(meta.first("<base>"), folder):
        folder = base[: base.rfind("/") + 1] if base.count("/") != 2 or "//" not in base else f"{base}/"

    def target(node: LexborNode) -> str:
        return link_of(node.attrs.get("href") or "", folder)

    anchors = tree.tags("a")
    attributes = [anchor.attributes for anchor in anchors]
    hrefs = [given.get("href") or "" for given in attributes]
    links = {href: link_of(href, folder) for href in hrefs_of(tree, hrefs)}
    # The site's own folder on its host is not known here, so a link from the host's root need only end rightly.
    paths = [encode(path) or HOME for path in spellings(file)]
    endings = tuple(f"/{path}" for path in paths)
    own = {href for href, link in links.items() if link in paths or (link.endswith(endings) and is_rooted(link))}
    up, following = link_of(meta.first("rel:up"), folder), link_of(meta.first("rel:next"), folder)
    own_anchors = [anchor for anchor, href in zip(anchors, hrefs, strict=True) if href in own][:MOST_OWN_LINKS]
    for anchor, href, given in zip(anchors, hrefs, attributes, strict=True):
        if "class" in given or "rel" in given or "accesskey" in given or "aria-current" in given:
            role = role_of(href, given)
            if role == "current":
                own_anchors.append(anchor)
            elif role == "up":
                up = up or target(anchor)
            elif role == "next":
                following = following or target(anchor)
    menu = menu_trail(own_anchors, target)
    is_map, title = is_our_map(tree, meta), meta.title
    text = take_main_text(tree)
    alternates = tuple((code, link_of(href, folder)) for code, href in meta.alternates)
    redirect = link_of(meta.redirect, folder)
    return HtmlPage(
        file,
        stamp,
        fault="" if title or redirect or (tree.body and tree.body.first_child) else "the page is empty",
        title=title,
        social_title=clean_line(meta.first("og:title")[:1000]),
        heading=text.heading,
        inner_headings=text.inner_headings,
        description=shorten(clean_line(meta.first("description", "og:description")[:2000]), LONGEST),
        paragraphs=text.paragraphs,
        digest=text.digest,
        minutes=max(1, round(text.size / CHARACTERS_A_MINUTE)),
        language=language_of(tree),
        script_language=language_of_script(" ".join(text.paragraphs) or title),
        alternates=alternates,
        canonical=link_of(meta.first("rel:canonical"), folder),
        redirect=redirect,
        noindex=meta.is_noindex,
        is_map=is_map,
        modified=meta.date(MODIFIED, zone),
        published=meta.date(PUBLISHED, zone),
        breadcrumbs=tuple(link_of(href, folder) for href in meta.breadcrumbs),
        up=up,
        next=following,
        menu=menu,
        images=tuple(dict.fromkeys(filter(None, (link_of(src, folder) for src in text.images)))),
        links="\n".join(sorted({*links.values(), up, following, redirect, *(link for _, link in alternates)} - {""})),
    )


def is_rooted(link: str) -> bool:
    return link.startswith(("/", "http://", "https://"))


def role_of(href: str, given: dict[str, str | None]) -> str:
    """Whether a link marks the page itself, its parent or the next. DocBook and Sphinx say so by access keys."""
    names = given.get("class") or ""
    if href in ("#", ""):
        return "current" if "aria-current" in given or "current" in names else ""
    if "next" not in names and "rel" not in given and "accesskey" not in given:
        return ""
    rel, key = (given.get("rel") or "").lower().split(), (given.get("accesskey") or "").lower()
    if key == "u" or "up" in rel:
        return "up"
    is_next = key == "n" or "next" in rel or any(name == "next" or name.endswith("--next") for name in names.split())
    return "next" if is_next else ""
