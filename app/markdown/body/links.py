"""Finds a page's local links and images and the lines that hold them, and makes links of bare URLs."""

import re
from collections.abc import Callable, Container
from html import escape
from urllib.parse import unquote

from lxml import etree

from ...model.problems import Problem, warning
from ...model.urls import EXTERNAL, player_for
from ..elements import Element, new, remove, split_text
from ..layout import layout_of
from ..references import SRCSET_URL, TARGETS, wiki_target
from .records import Reference

_BARE_URL = re.compile(
    r"\b(https?://[\w\[]"
    r"(?:[^\s<>\"()\u3000-\u303f\uff00-\uffef\ufdd0\ufffc«»“”]|\([^\s<>()]*+\)){0,4000}(?<![.,;:!?'*\]]))"
)
_URL_TO_NEXT_TAG = re.compile(r'://(?<!src="https://)[^<]*+')
_TEXT_WITH_URL = etree.XPath(
    ".//text()[contains(., '://')]"
    "[not(ancestor::*[self::a or self::code or self::pre or self::math"
    " or self::script or self::style or self::textarea])]"
)
_MOST_BARE_URLS = 20_000  # any more stay as text
_SEARCH_BUDGET = 20_000_000  # characters read in search of line numbers, for one page


def hold_links(body: Element, hold: Callable[[tuple[str, bool]], str], unlinked: Container[str]) -> None:
    """Holds each local address, with whether it is an image's. A link to an `unlinked` one becomes text."""
    for element in list(body.iter(*TARGETS)):
        if element.tag == "img" and (player := player_for(wiki_target(element.get("src", "")))):
            _as_player(element, player)
        tag = str(element.tag)
        if tag == "video" and "autoplay" not in element.attrib:  # or nothing could start it
            element.set("controls", "")
        if tag == "img":
            element.set("alt", element.get("alt", ""))
            element.set("loading", element.get("loading", "lazy"))
        for name in TARGETS[tag]:
            written = element.get(name)
            if written is None or (tag == "a" and written.startswith("#fn") and _is_footnote_link(element)):
                continue
            if name == "srcset":
                held = SRCSET_URL.sub(
                    lambda url: url[0] if EXTERNAL(url[1]) else hold((url[1], True)) + url[2], written
                )
                element.set(name, held)
            elif (target := wiki_target(written.strip())) and not EXTERNAL(target):
                element.set(name, hold((target, tag == "img")))
                if target in unlinked:
                    _unlink(element, target)


def _as_player(image: Element, tag: str) -> None:
    """Another host's file loads only once it is played."""
    image.tag = tag
    image.attrib.update({"controls": "", "preload": "none" if EXTERNAL(image.get("src", "")) else "metadata"})
    if words := image.attrib.pop("alt", ""):
        image.set("aria-label", words)


def names_source(target: str) -> bool:
    """A dead link to a source file may name a draft, so its address is not published."""
    return target.startswith("[[") or re.split("[#?]", target)[0].lower().endswith(".md")


def _is_footnote_link(link: Element) -> bool:
    return link.get("class") == "footnote-back" or link.get("id", "").startswith("fnref")


def _unlink(element: Element, target: str) -> None:
    is_wiki = target.startswith("[[")
    if element.tag in ("img", "video", "audio") and is_wiki:
        remove(element, element.get("alt") or target[2:-2])
    elif element.tag == "a":
        before = element.xpath("string(preceding-sibling::node()[1][self::text()])")[-1:]
        if is_wiki and before.isascii() and before.isalnum() and element.text == target[2:-2]:
            element.text = target  # no link after all, but an index, as in table[[name]]
        element.tag = "span" if element.get("id") else "unwrapped"
        del element.attrib["href"]


def may_have_bare_url(html: str) -> bool:
    """Nine URLs in ten are a link's address or text, or lie in code."""
    tags_before = (html.rfind("<", 0, found.start()) for found in _URL_TO_NEXT_TAG.finditer(html))
    return not all(html.startswith(("<a ", "<code>", "<code "), start) for start in tags_before)


def link_bare_urls(body: Element) -> None:
    budget = _MOST_BARE_URLS
    for text in _TEXT_WITH_URL(body):
        if budget <= 0:
            return
        first, *rest = _BARE_URL.split(text, maxsplit=budget)
        budget -= len(rest) // 2
        links = []
        for url, tail in zip(rest[::2], rest[1::2], strict=True):
            links.append(link := new("a", text=url))
            link.set("href", url)
            link.tail = tail
        split_text(text, first, links)


def locate(text: str, dead: dict[str, bool]) -> tuple[Reference, ...]:
    most = _SEARCH_BUDGET // (len(text) + 1)
    return tuple(
        Reference(target, _line(text, target) if number <= most else 1, is_image)
        for number, (target, is_image) in enumerate(dead.items())
    )


def refusals(text: str, addresses: list[str]) -> list[Problem]:
    """A warning for each address that leads a visitor nowhere, or that the sanitizer took out."""
    hint = "put the file in the site and link to it there, or give an https address"
    return [
        warning("left-out", "", f"visitors cannot open {unquote(link.target)[:80]}", hint, link.line)
        for link in locate(text, dict.fromkeys(addresses, False))
    ]


def _line(text: str, target: str) -> int:
    """The line that most likely holds a link's target, outside code if possible; 1 if none does."""
    if target.startswith("[["):
        names, spellings = [target[:-2]], [target, target[:-2] + "|", target[:-2]]
    else:
        names = list(dict.fromkeys((target, unquote(target), escape(target, quote=False))))
        frames = ("({})", '"{}"', "({} ", "<{}>", ": {}", "{}")
        spellings = [frame.format(name) for frame in frames for name in names]
    is_repeated = sum(map(text.count, names)) > 1  # only then is the layout worth its cost
    for source in (layout_of(text).prose, text) if is_repeated else (text,):
        for spelling in spellings:
            if (offset := source.find(spelling)) >= 0:
                return text.count("\n", 0, offset) + 1
    return 1
