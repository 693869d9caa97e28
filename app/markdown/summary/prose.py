"""Reads the opening heading, the first real prose and the reading time from a page's HTML."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import takewhile

from ...model.plaintext import SENTENCE_END, clean_line, shorten
from ..dialect import ATTRIBUTE_LIST, HEADING_ATTRIBUTES
from ..opening import LINK, SEARCHED, TAG_ATTRIBUTES, find_opening_heading
from ..shortcodes import ASIDE_END, ASIDE_START, HOLE
from .formulas import spell

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WRAPPED_UNSPACED = re.compile(f"(?<=[{_UNSPACED}。，、])\n(?=[{_UNSPACED}])")
_TAG = re.compile(rf"</?[A-Za-z](?:{TAG_ATTRIBUTES}|[^<>]*+)>")
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg|rt)\b.*?(?:</\1>|\Z)|<sup class=\"footnote.*?(?:</sup>|\Z)", re.S | re.I
)
_FORMULA = re.compile(r'<span class="math math-\w+">([^<]*)</span>(\d?)')
_CODE = re.compile(r"<code>(?:#!\w++ )?([^<]*)</code>")  # "#!python x" asks MkDocs for colours
_BLOCK = re.compile(
    rf"<p(?: [^<>]*+)?>(?P<text>(?:[^<]++|<(?!/p>))*+)(?:</p>)?"
    rf"|(?P<enter>{ASIDE_START})|(?P<leave>{ASIDE_END})|<!--.*?(?:-->|\Z)"
    r"|<(?P<skip>pre|script|style|table|h[1-6])\b.*?(?:</(?P=skip)>|\Z)"
    r"|<(?P<slash>/?)(?P<box>blockquote|[oud]l|details|figure|aside|nav|div)\b(?P<attributes>[^<>]*+)>",
    re.DOTALL,
)
_SET_APART = re.compile(r"footnote|admonition|alert|callout|warning|note|banner|hidden")
_LIST = re.compile(r"\s*<([ou]l)\b[^<>]*>(.*?)</\1>", re.DOTALL)
_DECORATION = re.compile(rf"{ATTRIBUTE_LIST}|(?<![\w:]):[a-z][a-z0-9_+-]+:(?![\w:])|\[\^\w+\]| \^[a-z0-9]{{6}}$")
_MARKED = re.compile(r"(==|\^\^)(?=\S)([^=^]+)\1")
_VARIABLE = re.compile(r"\{\{[^{}]*\}\}")
# Syntax that no parser took up, and lines of data.
_NOT_PROSE = re.compile(
    r"\[!|\[+_?toc_?\]|[#|$%<{]\S|[#|]|///|:::|!!!|\?\?\?|---|\+\+\+|\*\[|export (?:const|default)|[\w.-]+ ?= ?[\"'\[]"
    r"|(?-i:by [A-Z])|\w+:: "
    r"|(?:last )?(?:updated|modified|author|date|tags|status|source|posted|published)(?: on| by)?:",
    re.IGNORECASE,
)
_RESIDUE = re.compile(r"\]\(|\*\*|\$\$|\\[a-z]+\{|\| *:?--|\{\{|\{%|```")
_BANNER = re.compile(
    r"th(?:is|e) (?:page|document|article|translation|content)\b.{0,40}\b(?:translated|out of date|outdated)"
    r"|this translation|(?:read this|also available) in\b|translated (?:by|from|with)\b|🌐"
    r"|(?:этот|данный) перевод|эта страница.{0,30}перевед"
    r"|この翻訳|本翻译|本文.{0,12}翻译|diese übersetzung|esta traducción",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://\S+")
_WORD = re.compile(r"[^\W\d_]")
_STOPS = tuple(".!?؟۔।։።…。！？")
_ENOUGH = 50  # characters that make a description by themselves
_LONGEST = 4_000  # of one paragraph's or heading's HTML


def opening_heading(html: str) -> str:
    heading = HEADING_ATTRIBUTES.sub("", (find_opening_heading(html) or "")[:_LONGEST].replace("&quot;", '"'))
    return clean_line(_text(heading).replace(HOLE, ""))


def first_prose(html: str, title: str, *, is_whole: bool = True) -> str:
    """A description from the main text, or failing that from a whole sentence in a quote, list or shortcode.

    Given only the start of a page, it gives "" unless the rest could not change the answer.
    """
    html = html[:SEARCHED]
    found = spare = ""
    for inner, end, is_aside in _paragraphs(html):
        if is_aside and (spare or found):
            continue
        text = _prose(inner, title)
        if is_aside:
            spare = text if text.endswith(_STOPS) else ""
            continue
        if not text:
            continue
        is_lead_in = text.endswith((":", "："))
        if is_lead_in:
            text = _finish_lead_in(text, html, end)
        elif not text.endswith(_STOPS) and _weight(text) < _ENOUGH and not SENTENCE_END.search(text):
            spare = spare or (text if _weight(text) > 12 else "")  # a label or a byline, if better follows
            continue
        found = f"{found}{'' if not found or found.endswith(('。', '！', '？')) else ' '}{text}"
        # What follows a heading or an example would not make sense without it.
        if found and (_weight(found) >= _ENOUGH or is_lead_in or html.startswith(("\n<h", "\n<pre"), end)):
            return shorten(found)
    return shorten(found or spare) if is_whole else ""


def reading_minutes(html: str) -> int:
    text = _TAG.sub(" ", _UNSEEN.sub("", html))
    spaced = text if text.isascii() else _UNSPACED_RUN.sub("", text)
    words = sum(len(spaced[start : start + 100_000].split()) for start in range(0, len(spaced), 100_000))
    minutes = words / 200 + (len(text) - len(spaced)) / 400
    return max(1, round(minutes)) if minutes else 0


def _paragraphs(html: str) -> Iterator[tuple[str, int, bool]]:
    """Each paragraph outside callouts: its HTML, where it ends, and whether it is set apart from the main text."""
    boxes: list[str] = []  # "" for a plain wrapper, else "aside" or "skip"
    for found in _BLOCK.finditer(html):
        if (inner := found["text"]) is not None:
            if boxes and inner.startswith("[!"):
                boxes[-1] = "skip"
            if "skip" not in boxes:
                yield inner[:_LONGEST], found.end(), "aside" in boxes
        elif found["leave"] or found["slash"]:
            del boxes[-1:]
        elif found["box"] == "div":
            boxes.append("skip" if _SET_APART.search(found["attributes"]) else "")
        elif found["enter"] or found["box"]:
            boxes.append("skip" if found["box"] in ("dl", "nav", "figure") else "aside")


def _prose(inner: str, title: str) -> str:
    """A paragraph's text, or "" if it is no prose."""
    text = _text(inner)
    bare = _text(_CODE.sub("c", inner)) if "<code" in inner and ("{" in text or "*" in text or text[:1] < "A") else text
    if _NOT_PROSE.match(bare) or _RESIDUE.search(_VARIABLE.sub("", bare)) or _BANNER.match(text):
        return ""
    if "<a " in inner or inner.startswith("<code") or "://" in text:
        own = _URL.sub("", _text(_CODE.sub("", LINK.sub("", inner))))
        letters = _weight("".join(_WORD.findall(own[:200])))
        if letters < (5 if own.endswith(_STOPS) else 12) or (letters < _ENOUGH and "://" in text):
            return ""
    if "{{" in bare:
        text = _VARIABLE.sub(HOLE, text)
    if HOLE in text:
        text = _before_hole(text)
    if not _WORD.search(text) or (title and text.rstrip(".。").casefold() == title.casefold()):
        return ""
    return text


def _before_hole(text: str) -> str:
    """The whole sentences before the first shortcode. One that stands before a sentence is only a badge."""
    rest = text.lstrip(HOLE + " ")
    if rest != text and not rest[:1].isupper():
        return ""
    before, hole, _ = rest.partition(HOLE)
    if not hole:
        return rest
    return before[: max((found.end() for found in SENTENCE_END.finditer(before.rstrip())), default=0)]


def _finish_lead_in(text: str, html: str, end: int) -> str:
    """Text that ends in a colon, completed by its list, or cut back to what stands without the example."""
    stem = text[:-1].rstrip()
    whole = max((found.end() for found in SENTENCE_END.finditer(stem)), default=0)
    if whole and _weight(stem[:whole]) >= _ENOUGH:
        return stem[:whole]
    unspaced = text[-1] == "：" or bool(_UNSPACED_RUN.search(stem[-3:]))
    stop = "。" if unspaced else "."
    if found := _LIST.match(html, end):
        items = [_text(re.split("<[ou]l|<pre|</p>", item)[0]) for item in found[2][:_LONGEST].split("<li>")[1:]]
        whole_items = list(takewhile(lambda item: HOLE not in item and not _RESIDUE.search(item), items))
        stop = stop if whole_items == items else "…"
        if items := [item.rstrip(".,;:。、：") for item in whole_items if item]:
            comma = "、" if unspaced else "; " if any("," in item for item in items) else ", "
            return f"{text}{'' if text[-1] == '：' else ' '}{comma.join(items)}{stop}"
    if whole:
        return stem[:whole]
    ends_section = html[end : end + 3] in ("\n<h", "\n")  # there, "It gives you the following:" says nothing
    return stem + stop if _weight(stem) > (_ENOUGH if ends_section else 20) else ""


def _weight(text: str) -> int:
    """Length, where a Chinese or Japanese character says as much as two or three letters."""
    return len(text) if text.isascii() else len(text) + 3 * sum(map(len, _UNSPACED_RUN.findall(text))) // 2


def _text(html: str) -> str:
    """Inline HTML as plain text, with a HOLE for each formula that cannot be spelled."""
    if "<s" in html or "<!" in html or "<rt" in html:
        html = _FORMULA.sub(_formula, _UNSEEN.sub("", html))
    if "{" in html or ":" in html or "^" in html or "==" in html or "#" in html:
        parts = _CODE.split(html.replace("&quot;", '"'))
        parts[::2] = [_MARKED.sub(r"\2", _DECORATION.sub("", part)) for part in parts[::2]]
        html = "".join(parts)
    if not html.isascii():
        html = _WRAPPED_UNSPACED.sub("", html)
    text = _TAG.sub("", html.replace("<br", " <br"))
    return clean_line(unescape(text) if "&" in text else text)


def _formula(found: re.Match[str]) -> str:
    if found[2]:  # prices, as in "$5-$10"
        return f"${found[1]}${found[2]}"
    text = spell(unescape(found[1]))
    return HOLE if text is None else text.replace("<", "&lt;")
