"""Reads one HTML file, in one parse, into the facts that need no knowledge of the other pages."""

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode
from xxhash import xxh3_64_intdigest

from ...model.plaintext import clean_line, shorten
from ...model.scripts import language_of_script
from ...model.urls import encode
from .links import HOME, link_of, spellings
from .menu import Step, menu_trail
from .metadata import MODIFIED, PUBLISHED, Metadata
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


def parse(data: bytes) -> LexborHTMLParser:
    """As a browser would, in the declared encoding."""
    return LexborHTMLParser(data, encoding=True)


def read_page(data: bytes, file: str, stamp: int = 0, zone: str = "UTC") -> HtmlPage:
    tree = parse(data)
    meta, folder = Metadata(tree), encode(file[: file.rfind("/") + 1])
    if base := link_of(meta.first("<base>"), folder):
        folder = base[: base.rfind("/") + 1] if base.count("/") != 2 or "//" not in base else f"{base}/"

    def target(node: LexborNode, attribute: str = "href") -> str:
        return link_of(node.attrs.get(attribute) or "", folder)

    anchors = tree.tags("a")
    attributes = [anchor.attributes for anchor in anchors]
    hrefs = [given.get("href") or "" for given in attributes]
    links = {href: link_of(href, folder) for href in {href.partition("#")[0] for href in (*hrefs, *meta.embedded)}}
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
    has_our_style = any(name in href for href in meta.values.get("rel:stylesheet", ()) for name in OUR_STYLES)
    is_map = has_our_style and bool(tree.css_first(".twinmap > .map, .twinmap main > .map"))

    main = main_of(tree)
    strip_theme(main)
    text = main.text()
    letters = text.encode().translate(None, b" \t\r\n")
    alternates = tuple((code, link_of(href, folder)) for code, href in meta.alternates)
    redirect = link_of(meta.redirect, folder)
    title, root = clean_line(meta.first("<title>")[:1000]), tree.root
    paragraphs = first_paragraphs(main)
    return HtmlPage(
        file,
        stamp,
        fault="" if title or redirect or (tree.body and tree.body.first_child) else "the page is empty",
        title=title,
        social_title=clean_line(meta.first("og:title")[:1000]),
        heading=heading_of(main),
        inner_headings=inner_headings(main),
        description=shorten(clean_line(meta.first("description", "og:description")[:2000]), LONGEST),
        paragraphs=paragraphs,
        digest=xxh3_64_intdigest(letters),
        minutes=max(1, round(len(letters) / CHARACTERS_A_MINUTE)),
        language=((root.attrs.get("lang") or root.attrs.get("xml:lang") or "") if root else "").strip(),
        script_language=language_of_script(" ".join(paragraphs) or title),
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
        images=tuple(dict.fromkeys(filter(None, (target(image, "src") for image in main.css("img")[:MOST_IMAGES])))),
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
