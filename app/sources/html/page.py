"""Reads one page, in one parse, into the facts that need no knowledge of the other pages."""

from collections.abc import Callable, Mapping

from msgspec import Struct
from msgspec.structs import replace
from turbohtml import Document

from ...disk.texts import full_text
from ...model.addresses import origin, resolved
from ...model.records import FullText
from ...model.text.plaintext import clean_line, shorten
from ...model.text.scripts import language_of_script
from .frame import main_of, strip_frame
from .links import INDEXES, PageLinks
from .menu import Step
from .metadata import MODIFIED, PUBLISHED, Head, Metadata
from .navigation import Anchors, plain_breadcrumbs, read_navigation
from .needs import NO_NEEDS, Needs, read_needs
from .parser import parse
from .passages import take_passages
from .prose import LONGEST
from .teasers import find_teasers
from .text import take_main_text, words_of_heading
from .unseen import can_be_opened, remove, unseen_parts

OUR_STYLES = ("twinmap.css", "in-theme.css")
CHARACTERS_A_MINUTE = 1000
BESIDE_THE_TEXT = ":is(nav, aside, footer, dialog, [class*=sidebar i], [id*=sidebar i], [id*=comment i]) *"


class HtmlPage(Struct, frozen=True, array_like=True, gc=False):
    """Its name and its links are in the forms that `links.py` describes."""

    file: str
    stamp: int = 0
    fault: str = ""  # why it could not be read
    title: str = ""
    language: str = ""  # as declared
    alternates: tuple[tuple[str, str], ...] = ()  # hreflang and link
    canonical: str = ""
    redirect: str = ""
    noindex: bool = False
    nofollow: bool = False
    is_map: bool = False  # one of ours
    swaps_pages: bool = False  # by script, for any that the sitemap lists, as Material for MkDocs can
    sitemaps: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # in the order of the page
    unfollowed: tuple[str, ...] = ()  # the other links: marked nofollow, or hidden
    needs: Needs = NO_NEEDS  # only where they were asked for

    # These are left out of a brief reading.
    social_title: str = ""
    heading: str = ""
    second_heading: str = ""
    inner_headings: tuple[tuple[str, str], ...] = ()  # each with its text and id
    description: str = ""
    paragraphs: tuple[str, ...] = ()
    digest: int = 0  # of the main text; 0 where it has none
    size: int = 0  # of the main text, in bytes without white space
    script_language: str = ""  # as the letters of its text suggest
    modified: str = ""
    published: str = ""
    breadcrumbs: tuple[str, ...] = ()
    up: str = ""
    next: str = ""
    menu: tuple[Step, ...] = ()
    category: Step | None = None
    archives: tuple[str, ...] = ()  # the links to lists by a tag or an author
    images: tuple[str, ...] = ()
    teasers: tuple[str, ...] = ()  # the links to the pages that it announces, as a list of posts does
    has_search_form: bool = False
    asks_password: bool = False
    text: FullText | None = None  # only where it was asked for

    @property
    def minutes(self) -> int:
        return max(1, round(self.size / CHARACTERS_A_MINUTE))

    @property
    def likeness(self) -> tuple[int, str, tuple[str, ...]] | None:
        """What two copies of a page have in common. None where there is no text to compare."""
        return (self.digest, self.title, self.images) if self.digest else None

    @property
    def onward(self) -> tuple[str, ...]:
        """All that a crawler follows from here. Some may be empty."""
        if self.nofollow:
            return (self.redirect,)
        return *self.links, self.up, self.next, self.redirect, self.canonical, *[link for _, link in self.alternates]


def read_page(
    data: bytes,
    url: str,
    file: str,
    headers: Mapping[str, str] = {},
    zone: str = "UTC",
    *,
    is_brief: bool = False,
    with_needs: bool = False,
    with_text: bool = False,
) -> HtmlPage:
    """A brief reading, which is all that most audits need, takes half the time."""
    tree = parse(data, headers.get("content-type") or ("xhtml" if file.lower().endswith(".xhtml") else ""))
    head = Head(tree, headers) if is_brief else Metadata(tree, headers, data)
    link_of = PageLinks((resolved(url, base) or url) if (base := head.first("<base>")) else url)
    needs = read_needs(tree, url, link_of) if with_needs else NO_NEEDS
    unseen = unseen_parts(tree)
    closed = [part for part in unseen if not can_be_opened(part)]
    hidden_links = [link_of(link.attr("href")) for part in closed for link in (part, *part.select("a"))]
    has_password = any(part.select_one("input[type=password i]") for part in closed)
    remove(closed)
    anchors = Anchors(tree, link_of)
    unfollowed = anchors.unfollowed(tree).union(hidden_links - anchors.links.keys()) - {""}
    page = replace(
        declared_by(head, url, file, link_of),
        needs=needs,
        language=language_of(tree),
        is_map=is_our_map(tree, head),
        swaps_pages=file in INDEXES and b'"navigation.instant"' in data,
        links=tuple([link for link in anchors.links if link not in unfollowed] if unfollowed else anchors.links),
        unfollowed=tuple(sorted(unfollowed)),
    )
    if not isinstance(head, Metadata):
        return page
    navigation = read_navigation(tree, anchors, url, file)
    is_placed = head.breadcrumbs or navigation.menu or navigation.up or navigation.category
    crumbs = head.breadcrumbs if is_placed or b"readcrumb" not in data else plain_breadcrumbs(tree)
    remove(unseen)
    section = clean_line(head.first("article:section")[:200])
    page = replace(
        page,
        social_title=clean_line(head.first("og:title")[:1000]),
        description=shorten(clean_line(head.first("description", "og:description")[:2000]), LONGEST),
        modified=head.date(MODIFIED, zone),
        published=head.date(PUBLISHED, zone),
        breadcrumbs=tuple(map(link_of, crumbs)),
        up=link_of(head.first("rel:up")) or navigation.up,
        next=link_of(head.first("rel:next")) or navigation.next,
        menu=navigation.menu,
        category=navigation.category or (Step(section, "", 0) if section else None),
        archives=navigation.archives,
    )

    def leads_on(href: str) -> bool:
        """To another page of the site. A folder's own host is not known, but its theme keeps linking there."""
        if not (link := link_of(href)) or link in navigation.own_links:
            return False
        root = f"{origin(link)}/"
        return url.startswith(root) or sum(other.startswith(root) for other in anchors.links) > 2

    page = with_main_text(page, tree, link_of, leads_on, with_text)
    # An encrypted page has nothing but a form, which its script shows.
    return replace(page, asks_password=True) if has_password and not page.size else page


def declared_by(head: Head, url: str, file: str, link_of: PageLinks) -> HtmlPage:
    rules, redirect = head.robots_rules, link_of(head.redirect)
    return HtmlPage(
        file,
        title=head.title,
        alternates=tuple([(code, link_of(href)) for code, href in head.alternates]),
        # Crawlers ignore a canonical that is no web address, such as the file: ones of a Sphinx built offline.
        canonical=next(filter(None, map(link_of, head.values.get("rel:canonical", ()))), ""),
        redirect=redirect if redirect != url else "",
        noindex="noindex" in rules,
        nofollow="nofollow" in rules,
        sitemaps=tuple(filter(None, map(link_of, head.values.get("rel:sitemap", ())))),
    )


def with_main_text(
    page: HtmlPage, tree: Document, link_of: PageLinks, leads_on: Callable[[str], bool], with_text: bool
) -> HtmlPage:
    main = main_of(tree)
    inputs = main.select(f"input:not({BESIDE_THE_TEXT})") if tree.select("input") else []
    kinds = {(field.attr("type") or "text").lower() for field in inputs}
    strip_frame(main)
    teasers = find_teasers(main, leads_on)
    text = take_main_text(main, (page.title, page.social_title), page.description, set(teasers.values()))
    announced = set(map(words_of_heading, teasers))  # which may be hidden pages
    has_content = page.title or page.redirect or text.size or any(map(len, tree.select("body")))
    return replace(
        page,
        fault="" if has_content else "the page is empty",
        title=text.titles[0],
        social_title=text.titles[1],
        description=text.description,
        heading=text.heading,
        second_heading=text.second_heading,
        inner_headings=tuple([heading for heading in text.inner_headings if heading[0] not in announced]),
        paragraphs=text.paragraphs,
        digest=text.digest if text.size else 0,
        size=text.size,
        script_language=language_of_script(" ".join(text.paragraphs) or page.title),
        images=tuple(dict.fromkeys(filter(None, map(link_of, text.images)))),
        teasers=tuple([link_of(link.attr("href")) for link in teasers]),
        has_search_form=not kinds.isdisjoint(("text", "search")),
        asks_password="password" in kinds and text.size < CHARACTERS_A_MINUTE,
        text=full_text(take_passages(main, teasers)) if with_text else None,
    )


def is_our_map(tree: Document, head: Head) -> bool:
    has_our_style = any(name in href for href in head.values.get("rel:stylesheet", ()) for name in OUR_STYLES)
    return has_our_style and bool(tree.select_one(".twinmap > .map, .twinmap main > .map"))


def language_of(tree: Document) -> str:
    root = tree.root
    return (root.attr("lang") or root.attr("xml:lang") or "").strip() if root else ""
