"""Keeps what it can of the HTML that the sanitizer would drop, and warns of the rest."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from lxml import etree

from ...model.text.unseen import is_unseen
from ..commonmark import parse
from ..elements import SAFE_TAGS, parse_html
from ..layout import Tag
from ..signs import holds, may_have_unseen
from ..source import GAP, Edit, Note, remark_on

# Only their looks are lost.
_PLAIN = SAFE_TAGS | {"big", "body", "font", "head", "html", "main", "nobr", "address", "fieldset", "legend", "option"}
_UNSEEN = frozenset(("script", "style", "link", "meta", "base", "template", "noscript", "param"))
_EMBEDDED = frozenset(("iframe", "svg", "math", "object", "embed", "canvas", "form", "select", "textarea", "button"))
_NEVER_CLOSED = frozenset(("link", "meta", "base", "embed", "param"))
_NAME = re.compile(r"<([A-Za-z][A-Za-z0-9-]*+|!--)(?![:@.])")
_WORDS = re.compile(r"<(?!input|br|hr)[A-Za-z]++ ++(?!markdown)[^<>=/\n]{1,100}+>")  # "<table name>" is seldom a table
_COMMENT = re.compile(r"<!--(?<!\\<!--).*?(?:(-->)|\Z)", re.DOTALL)
_LONG_COMMENT = Note(
    "left-out", "the paragraphs from <!-- to --> are taken for a comment", r"to show them, write \<!--"
)
_TRUST = 'set raw_html = "trust" if you trust every author, or write it in Markdown'


@lru_cache(maxsize=1)  # the summary asks too
def may_contain_unsafe_tag(text: str) -> bool:
    if "<" not in text:
        return False
    names = {name.lower() for name in set(_NAME.findall(text))} - _PLAIN
    return bool(names - {"!--"} or _WORDS.search(text)) or ("!--" in names and _has_long_comment(text))


def _has_long_comment(text: str) -> bool:
    return text.rfind("<!--") > text.rfind("-->") or any("\n" in found[0] for found in _COMMENT.finditer(text))


def long_comments(prose: str) -> Iterator[Edit]:
    """To the parser, a comment that starts within a line is text if it outlasts its paragraph."""
    return (Edit(*found.span(), "", _LONG_COMMENT) for found in _COMMENT.finditer(prose) if found[1])


def has_unsafe_tag_outside_code(text: str) -> bool:
    """The parser escapes the tags in code. What it takes for indented code may be the text of a callout, though."""
    html = parse(text)
    return "<pre><code>" in html or holds(html, "&lt;!--") or may_contain_unsafe_tag(html)


def edits(text: str, tags: list[Tag], trust: bool) -> Iterator[Edit]:
    closers = closers_of(text, tags)
    done, listings = 0, []
    for tag in tags:
        typed, closer = text[tag.start : tag.end], closers.get(tag.start)
        if tag.closes or tag.start < done or (tag.name in _PLAIN and (closer or not _WORDS.fullmatch(typed))):
            continue
        is_whole = closer or typed.endswith("/>") or (tag.name in _NEVER_CLOSED and "=" in typed)
        given = attributes_of(typed)
        if is_unseen(tag.name, given.get) and (is_whole or (tag.name in _PLAIN and len(given) == 1)):
            done = (closer or tag).end if tag.name not in _PLAIN and not trust else done  # it goes whole, further on
        elif not is_whole:  # Vec<T>, or <your name>
            if not (trust and "=" in typed):
                yield Edit(tag.start, tag.start + 1, "&lt;")
        elif tag.name == "listing" and closer:
            listings.append((tag, closer, given))
        elif tag.name == "svg" and trust:
            done = (closer or tag).end
        elif tag.name in ("iframe", "svg", "math", "select", "script", "style") and not trust:
            done = (closer or tag).end
            yield _embedded(tag, done, text[tag.start : done])
        elif not trust and (not closer or "=" in typed or tag.name in _EMBEDDED):
            note = Note("left-out", f"the tag <{tag.name}> is left out, and any text inside it stays", _TRUST)
            is_empty = tag.name not in _UNSEEN and not (closer and text[tag.end : closer.start].strip())
            yield Edit(tag.start, (closer or tag).end, GAP, note) if is_empty else remark_on(tag.start, note)
    yield from _listings(listings) if listings else ()


def closers_of(text: str, tags: list[Tag]) -> dict[int, Tag]:
    """The end tag of each element that has one, by where the element starts."""
    closers = {}
    open_tags: dict[str, list[Tag]] = {}
    for tag in tags:
        if not tag.closes:
            if text[tag.end - 2] != "/":
                open_tags.setdefault(tag.name, []).append(tag)
        elif open_tags.get(tag.name):
            closers[open_tags[tag.name].pop().start] = tag
    return closers


def attributes_of(typed: str) -> dict[str, str]:
    body = parse_html(_NAME.sub("<span", typed, count=1))
    return dict(body[0].items()) if len(body) else {}


def _listings(listings: list[tuple[Tag, Tag, dict[str, str]]]) -> Iterator[Edit]:
    """The wrappers of the Rust book's listings, which other mdBooks have taken up. Their captions are Markdown."""
    parts = ((given.get("number") and f"Listing {given['number']}", given.get("caption")) for _, _, given in listings)
    lines = (" ".join(": ".join(filter(None, pair)).split()) for pair in parts)
    captions = parse("".join(f"&#32;{line}\n\n" for line in lines)).split("</p>\n")  # the space makes each a paragraph
    for (tag, closer, given), paragraph in zip(listings, captions, strict=False):
        name, caption = given.get("file-name"), paragraph.removeprefix("<p>").strip()
        title = f'<p class="code-title">{escape(name)}</p>' if name else ""
        yield Edit(tag.start, tag.end, f"<figure>{title}")
        yield Edit(closer.start, closer.end, f"<figcaption>{caption}</figcaption></figure>" if caption else "</figure>")


def _embedded(tag: Tag, end: int, typed: str) -> Edit:
    if tag.name == "iframe":
        given = attributes_of(typed[: tag.end - tag.start])
        address = "".join(given.get("src", "").split())
        address = f"https:{address}" if address.startswith("//") else address
        if address.lower().startswith("https://"):
            label = " ".join(given.get("title", "").split()) or address
            return Edit(tag.start, end, f'<a class="embed" href="{escape(address)}">{escape(label)}</a>')
    elif tag.name == "svg" and (image := _as_image(typed)):
        return Edit(tag.start, end, image)
    note = Note("left-out", f"the <{tag.name}> element is left out", _TRUST)
    if tag.name == "style" and may_have_unseen(typed):  # the sanitizer takes it out, after what it hides has gone
        return remark_on(tag.start, note)
    return Edit(tag.start, end, "" if tag.name in _UNSEEN else GAP, note)


def _as_image(svg: str) -> str:
    """A drawing in an <img> runs no script and loads nothing, yet keeps its styles."""
    try:
        root = etree.fromstring(svg.encode(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return ""
    if root.tag == "svg":  # HTML needs no namespace, but a file does
        root.set("xmlns", "http://www.w3.org/2000/svg")
    words = root.get("aria-label") or root.findtext("{*}title") or " ".join(root.itertext("{*}text", "{*}tspan"))
    data = b64encode(etree.tostring(root)).decode()
    return f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(" ".join(words.split()))}">'
