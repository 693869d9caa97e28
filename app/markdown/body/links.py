"""Points a page's links and images at their final addresses, and makes links of bare URLs."""

import re
from collections.abc import Callable
from html import escape
from urllib.parse import unquote

from ...model.problems import Problem, warning
from ...model.urls import EXTERNAL
from ..document import Element, new, remove, split_text
from ..layout import layout_of
from ..references import SRCSET_URL, TARGETS, wiki_target
from .records import Reference

Resolve = Callable[[str], str | None]

_BARE_URL = re.compile(
    r"\b(https?://[\w\[]"
    r"(?:[^\s<>\"()\u3000-\u303f\uff00-\uffef\ufdd0\ufffc«»“”]|\([^\s<>()]*+\)){0,4000}(?<![.,;:!?'*\]]))"
)
_TEXT_WITH_URL = (
    ".//text()[contains(., '://')]"
    "[not(ancestor::*[self::a or self::code or self::pre or self::math"
    " or self::script or self::style or self::textarea])]"
)
_MOST_BARE_URLS = 20_000  # any more stay as text
_SEARCH_BUDGET = 20_000_000  # characters read in search of line numbers, for one page


def final_address(target: str, resolve: Resolve) -> str | None:
    """None for a dead link."""
    if not target or EXTERNAL(target):
        return target
    return resolve(target[1:] if target.startswith("@/") else target)  # Zola's name for the content folder


def resolve_links(body: Element, resolve: Resolve) -> dict[str, bool]:
    """Returns the dead targets, and whether each is an image."""
    dead: dict[str, bool] = {}

    def place(target: str, is_image: bool) -> str | None:
        address = final_address(target, resolve)
        if address is None:
            dead.setdefault(target, is_image)
        return address

    for element in list(body.iter(*TARGETS)):
        tag = str(element.tag)
        if tag == "img":
            element.set("alt", element.get("alt", ""))
            element.set("loading", element.get("loading", "lazy"))
        for name in TARGETS[tag]:
            written = element.get(name)
            if written is None or (tag == "a" and written.startswith("#fn") and _is_footnote_link(element)):
                continue
            if name == "srcset":
                element.set(name, SRCSET_URL.sub(lambda url: (place(url[1], True) or url[1]) + url[2], written))
                continue
            target = wiki_target(written.strip())
            address = place(target, tag == "img")
            if address is None:
                _unlink(element, target)
            elif address != target:
                element.set(name, address)
    return dead


def _is_footnote_link(link: Element) -> bool:
    return link.get("class") == "footnote-back" or link.get("id", "").startswith("fnref")


def _unlink(element: Element, target: str) -> None:
    """A dead link to a source file may name a draft, so its address is not published."""
    is_wiki = target.startswith("[[")
    if element.tag == "img" and is_wiki:
        remove(element, element.get("alt") or target[2:-2])
    elif element.tag == "a" and (is_wiki or re.split("[#?]", target)[0].lower().endswith(".md")):
        before = element.xpath("string(preceding-sibling::node()[1][self::text()])")[-1:]
        if is_wiki and before.isascii() and before.isalnum() and element.text == target[2:-2]:
            element.text = target  # no link after all, but an index, as in table[[name]]
        element.tag = "span" if element.get("id") else "unwrapped"
        del element.attrib["href"]


def may_have_bare_urls(html: str) -> bool:
    return ":" in html and html.count("://") > html.count('="https://')


def link_bare_urls(body: Element) -> None:
    budget = _MOST_BARE_URLS
    for text in body.xpath(_TEXT_WITH_URL):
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
    masked = layout_of(text).prose
    most = _SEARCH_BUDGET // (len(text) + 1)
    return tuple(
        Reference(target, _line(text, masked, target) if number <= most else 1, is_image)
        for number, (target, is_image) in enumerate(dead.items())
    )


def refusals(text: str, addresses: list[str]) -> list[Problem]:
    """A warning for each address that leads a visitor nowhere, or that the sanitizer took out."""
    hint = "put the file in the site and link to it there, or give an https address"
    return [
        warning("left-out", "", f"visitors cannot open {unquote(link.target)[:80]}", hint, link.line)
        for link in locate(text, dict.fromkeys(addresses, False))
    ]


def line_of(text: str, target: str) -> int:
    """The line that most likely holds a link's target, outside code if possible; 1 if none does."""
    return _line(text, layout_of(text).prose, target)


def _line(text: str, masked: str, target: str) -> int:
    if target.startswith("[["):
        spellings = [target, target[:-2] + "|", target[:-2]]
    else:
        names = dict.fromkeys((target, unquote(target), escape(target, quote=False)))
        frames = ("({})", '"{}"', "({} ", "<{}>", ": {}", "{}")
        spellings = [frame.format(name) for frame in frames for name in names]
    for source in (masked, text):
        for spelling in spellings:
            if (offset := source.find(spelling)) >= 0:
                return text.count("\n", 0, offset) + 1
    return 1
