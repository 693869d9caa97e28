"""Chooses a page's description from its paragraphs, which are plain text whatever the page was written in."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import Struct

from ...model.text.plaintext import SENTENCE_END, clean_line, shorten
from ..opening import STOPS, is_data
from ..source import GAP
from ..spelling import UNSPACED

_UNSPACED_RUN = f"[{UNSPACED}]+"  # compiled only when needed, as it takes 1 ms
_VARIABLE = re.compile(r"\{\{[^{}]*\}\}")
# Syntax that no parser took up, and bylines.
_NOT_PROSE = re.compile(
    r"\[!|\[+_?toc_?\]|[#|%<{]\S|\$[^\s\d]|[#|]|///|:::|!!!|\?\?\?|---|\+\+\+|\*\[|[\w.-]+ ?= ?[\"'\[]"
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
_ENOUGH = 50  # characters that make a description by themselves


class Paragraph(Struct):
    """One line of text, with what its markup told of it."""

    text: str
    without_code: str | None = None  # the text with one letter for each piece of code, if it has any
    without_links: str | None = None  # the text outside links and code, if it has any
    is_aside: bool = False  # it lies in a quote, a list or the like
    ends_section: bool = False  # a heading follows, or nothing
    has_example: bool = False  # a block of code follows
    items: Sequence[str] = ()  # of the list that follows


def describe(paragraphs: Iterable[Paragraph | str], title: str = "", *, is_whole: bool = True) -> str:
    """A description from the main text, or failing that from a whole sentence in an aside.

    It reads no more paragraphs than it needs. Given only the start of a page, it gives "" unless the rest could not
    change the answer.
    """
    found = spare = ""
    for paragraph in paragraphs:
        if isinstance(paragraph, str):
            paragraph = Paragraph("" if is_data(paragraph) else clean_line(paragraph))
        if paragraph.is_aside and (spare or found):
            continue
        text = _prose(paragraph, title)
        if paragraph.is_aside:
            spare = text if text.endswith(STOPS) else ""
            continue
        if not text:
            continue
        is_lead_in = text.endswith((":", "："))
        if is_lead_in:
            text = _finish_lead_in(text, paragraph)
        elif not text.endswith(STOPS) and _weight(text) < _ENOUGH and not SENTENCE_END.search(text):
            spare = spare or (text if _weight(text) > 12 else "")  # a label or a byline, if better follows
            continue
        found = f"{found}{'' if not found or found.endswith(('。', '！', '？')) else ' '}{text}"
        # What follows a heading or an example would not make sense without it.
        if found and (_weight(found) >= _ENOUGH or is_lead_in or paragraph.ends_section or paragraph.has_example):
            return shorten(found)
    return shorten(found or spare) if is_whole else ""


def reading_minutes(text: str) -> int:
    spaced = text if text.isascii() else re.sub(_UNSPACED_RUN, "", text)
    words = sum(len(spaced[start : start + 100_000].split()) for start in range(0, len(spaced), 100_000))
    minutes = words / 200 + (len(text) - len(spaced)) / 400
    return max(1, round(minutes)) if minutes else 0


def _prose(paragraph: Paragraph, title: str) -> str:
    """A paragraph's text, or "" if it is no prose."""
    text = paragraph.text
    bare = paragraph.without_code or text
    if (
        _NOT_PROSE.match(bare)
        or _RESIDUE.search(_VARIABLE.sub("", bare) if "{" in bare else bare)
        or _BANNER.match(text)
    ):
        return ""
    if paragraph.without_links is not None or "://" in text:
        own = text if paragraph.without_links is None else paragraph.without_links
        own = " ".join(word for word in own.split() if "://" not in word)
        letters = _weight("".join(filter(str.isalpha, own[:200])))
        if letters < (5 if own.endswith(STOPS) else 12) or (letters < _ENOUGH and "://" in text):
            return ""
    if "{{" in bare:
        text = _VARIABLE.sub(GAP, text)
    if GAP in text:
        text = _before_gap(text)
    if not any(map(str.isalpha, text)) or (title and text.rstrip(".。").casefold() == title.casefold()):
        return ""
    return text


def _before_gap(text: str) -> str:
    """The whole sentences before what is left out. A gap before a sentence stands only for a badge."""
    rest = text.lstrip(GAP + " ")
    if rest != text and not rest[:1].isupper():
        return ""
    before, gap, after = rest.partition(GAP)
    if not gap or (before.rstrip().endswith((":", "：")) and not after.strip(GAP + " ")):
        return before.rstrip()
    return before[: max((found.end() for found in SENTENCE_END.finditer(before.rstrip())), default=0)]


def _finish_lead_in(text: str, paragraph: Paragraph) -> str:
    """Text that ends in a colon, completed by its list, or cut back to what stands without the example."""
    stem = text[:-1].rstrip()
    whole = max((found.end() for found in SENTENCE_END.finditer(stem)), default=0)
    if whole and _weight(stem[:whole]) >= _ENOUGH:
        return stem[:whole]
    unspaced = text[-1] == "：" or bool(re.search(_UNSPACED_RUN, stem[-3:]))
    stop = "。" if unspaced else "."
    whole_items = list(takewhile(lambda item: GAP not in item and not _RESIDUE.search(item), paragraph.items))
    if items := [item.rstrip(".,;:。、：") for item in whole_items if item]:
        stop = stop if len(whole_items) == len(paragraph.items) else "…"
        comma = "、" if unspaced else "; " if any("," in item for item in items) else ", "
        return f"{text}{'' if text[-1] == '：' else ' '}{comma.join(items)}{stop}"
    if whole:
        return stem[:whole]
    # At the end of a section, "It gives you the following:" says nothing.
    return stem + stop if _weight(stem) > (_ENOUGH if paragraph.ends_section else 20) else ""


def _weight(text: str) -> int:
    """Length, where a Chinese or Japanese character says as much as two or three letters."""
    return len(text) if text.isascii() else len(text) + 3 * sum(map(len, re.findall(_UNSPACED_RUN, text))) // 2
