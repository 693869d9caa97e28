"""Reads one HTML file, in one parse, into the facts that need no knowledge of the other pages."""

from msgspec import Struct
from turbohtml import Document

from ...model.plaintext import clean_line, shorten
from ...model.scripts import language_of_script
from ...model.urls import encode
from .links import folder_links
from .menu import Step
from .metadata import MODIFIED, PUBLISHED, Head, Metadata
from .navigation import read_navigation
from .parser import parse
from .prose import LONGEST
from .text import take_main_text
from .unseen import can_be_opened, remove, unseen_parts

OUR_STYLES = ("twinmap.css", "in-theme.css")
CHARACTERS_A_MINUTE = 1000


class HtmlPage(Struct, frozen=True, array_like=True, gc=False):
    """Links are in the form that `links.py` describes."""

    file: str
    stamp: int = 0
    fault: str = ""  # why it could not be read
    title: str = ""
    social_title: str = ""
    heading: str = ""
    second_heading: str = ""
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
    links: str = ""  # in order and one to a line, which takes a fraction of the memory of a tuple


def is_our_map(tree: Document, head: Head) -> bool:
    has_our_style = any(name in href for href in head.values.get("rel:stylesheet", ()) for name in OUR_STYLES)
    return has_our_style and bool(tree.select_one(".twinmap > .map, .twinmap main > .map"))


def language_of(tree: Document) -> str:
    root = tree.root
    return (root.attr("lang") or root.attr("xml:lang") or "").strip() if root else ""


def read_page(data: bytes, file: str, stamp: int = 0, zone: str = "UTC") -> HtmlPage:
    tree = parse(data)
    meta, folder = Metadata(tree), encode(file[: file.rfind("/") + 1])
    if base := folder_links(folder)[meta.first("<base>")]:
        folder = base[: base.rfind("/") + 1] if base.count("/") != 2 or "//" not in base else f"{base}/"
    link_of = folder_links(folder)
    unseen = unseen_parts(tree)
    remove([part for part in unseen if not can_be_opened(part)])
    navigation = read_navigation(tree, file, link_of)
    remove(unseen)
    up = link_of[meta.first("rel:up")] or navigation.up
    following = link_of[meta.first("rel:next")] or navigation.next
    is_map, title = is_our_map(tree, meta), meta.title
    text = take_main_text(tree)
    alternates = tuple((code, link_of[href]) for code, href in meta.alternates)
    redirect = link_of[meta.redirect]
    links = navigation.links
    links.update(dict.fromkeys((up, following, redirect, *[link for _, link in alternates])))
    links.pop("", None)
    has_content = title or redirect or text.size or any(map(len, tree.select("body")))
    return HtmlPage(
        file,
        stamp,
        fault="" if has_content else "the page is empty",
        title=title,
        social_title=clean_line(meta.first("og:title")[:1000]),
        heading=text.heading,
        second_heading=text.second_heading,
        inner_headings=text.inner_headings,
        description=shorten(clean_line(meta.first("description", "og:description")[:2000]), LONGEST),
        paragraphs=text.paragraphs,
        digest=text.digest,
        minutes=max(1, round(text.size / CHARACTERS_A_MINUTE)),
        language=language_of(tree),
        script_language=language_of_script(" ".join(text.paragraphs) or title),
        alternates=alternates,
        canonical=link_of[meta.first("rel:canonical")],
        redirect=redirect,
        noindex=meta.is_noindex,
        is_map=is_map,
        modified=meta.date(MODIFIED, zone),
        published=meta.date(PUBLISHED, zone),
        breadcrumbs=tuple(link_of[href] for href in meta.breadcrumbs),
        up=up,
        next=following,
        menu=navigation.menu,
        images=tuple(dict.fromkeys(filter(None, (link_of[src] for src in text.images)))),
        links="\n".join(links),
    )
