"""Finds the first paragraphs of a page's main text that read as prose."""

import re
from collections.abc import Iterator
from functools import lru_cache

from turbohtml import Element, Node, Text

from ...markdown.source import GAP
from ...model.plaintext import SENTENCE_END, shorten
from .words import INLINE, WORDLESS, is_wordless, visible_text

IN_A_RUN = INLINE | WORDLESS | {"br"}
WRAPPERS = ("font", "b", "i")  # old pages put whole paragraphs in these
NOT_PROSE = frozenset({
    "address", "button", "caption", "dialog", "dt", "figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "label", "pre", "summary", "th",
})  # fmt: skip
SET_APART = frozenset(("blockquote", "dd", "details", "li", "td"))
# Words in a class name that mark a part of the theme, a note, or the facts around an article.
NOT_PROSE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:admonition|alert|author|banner|breadcrumbs?|byline|callout|caption|caution|comments|cookies?|date"
    r"|deprecated|deprecation|footnotes?|menu|meta|navbar|navfooter|navheader|note|notice|pagination|share|signature"
    r"|tagline|tags|tip|toc|toctree|versionadded|versionchanged|warning|post-info)(?:$|[\s_-])"
)
FIELD = re.compile(r"[^\s:]+(?: [^\s:]+){0,2} ?[:：] ?\S")  # "Source code: Lib/json"
# A year beside a day: "30 May 2021", "May 30, 2021" or "2021-05-30".
DATE = re.compile(r"\b\d\d?(?:\w\w|\.)?(?:,| [^\W\d]+\.?,?) (?:19|20)\d\d\b|\b(?:19|20)\d\d[-/]\d\d[-/]\d\d")
COPYRIGHT = re.compile(r"©|Copyright (?:\([Cc]\)|\d{4})")
LICENCE = re.compile(r"you (?:can|may) redistribute it|^Permission is (?:hereby )?granted|^This \w+ is licensed under")
SUMMARY_LABELS = frozenset((
    "abstract", "description", "purpose", "summary", "açıklama", "beschreibung", "descripción", "descrição",
    "описание", "描述", "说明", "説明", "설명",
))  # fmt: skip
CODE = re.compile(r"#\w|\w+ ?<\w")  # how "#include" and "template<class T>" begin
STOPS = tuple(".!?…:。！？：؟।")
ONWARD = ("...", "…", "»", "→")  # how a "Read more" link ends
MOST_PARAGRAPHS = 4
MOST_BLOCKS = 150  # that are looked at in search of prose
MOST_AFTER_PROSE = 6
DEEPEST = 60
LONGEST = 320
ENOUGH = 50  # bytes that make a description by themselves


def first_paragraphs(main: Element) -> tuple[str, ...]:
    """The first few that read as prose. Those in a list, a quote or a table come last, as they seldom introduce it."""
    running, apart = labelled_summary(main), list[str]()
    last, is_body = MOST_BLOCKS, main.tag == "body"
    for count, (run, is_apart) in enumerate(blocks(main, False, 0)):
        is_wanted = not is_apart or len(running) + len(apart) < MOST_PARAGRAPHS
        if is_wanted and (text := prose_of(run, is_apart)):
            (apart if is_apart else running).append(shorten(text, LONGEST))
            if not is_body:  # in a body, the first prose may still be the theme's
                last = min(last, count + (MOST_AFTER_PROSE if running else 4 * MOST_AFTER_PROSE))
        if len(running) == MOST_PARAGRAPHS or count == last:
            break
    return tuple([*running, *apart][:MOST_PARAGRAPHS])


def labelled_summary(main: Element) -> list[str]:
    """A reference page often opens with a table of facts, whose first row says what its subject is."""
    label = main.select_one("th, h2, h3")
    if not label or label.tag != "th" or visible_text(label).rstrip(" :：").lower() not in SUMMARY_LABELS:
        return []
    cell = next((node for node in label.next_siblings if type(node) is Element), None)
    text = before_gap(visible_text(cell, is_prose=True)) if cell and cell.tag == "td" else ""
    return [shorten(text, LONGEST)] if text else []


def blocks(node: Element, is_apart: bool, depth: int) -> Iterator[tuple[list[Node], bool]]:
    """Each run of text and inline elements between block elements, and whether it is set apart."""
    run: list[Node] = []
    for child in node:
        if type(child) is Text:
            if run or not child.data.isspace():
                run.append(child)
        elif type(child) is not Element:
            continue
        elif (tag := child.tag) in IN_A_RUN and not (tag in WRAPPERS and child.select_one("p, div, ul, table")):
            run.append(child)
        else:
            if run:
                yield run, is_apart
                run = []
            if tag not in NOT_PROSE and depth < DEEPEST and not is_beside_the_text(child):
                # A table's cell that holds a main heading is a column of the page.
                is_set_apart = tag in SET_APART and not (tag == "td" and child.select_one("h1, h2"))
                yield from blocks(child, is_apart or is_set_apart, depth + 1)
    if run:
        yield run, is_apart


def prose_of(run: list[Node], is_apart: bool) -> str:
    """Its words without a closing "Read more", or "" if they do not read as prose."""
    size, linked, before = 0, 0, ""
    for at, node in enumerate(run):
        text = node.text
        if type(node) is Element and node.tag == "a" and "href" in node.attrs:
            if text.endswith(ONWARD) and before.endswith(STOPS):
                run = run[:at]
                break
            linked += len(text)
        if text := text.strip():
            size, before = size + len(text), text
    if size < 4 or linked > 0.6 * size:
        return ""
    text = before_gap(visible_text(run, is_prose=True)[:2000])
    return text if is_prose(text, linked, is_apart) else ""


def before_gap(text: str) -> str:
    """The whole sentences before a formula that one line would garble, or else the words that lead up to it."""
    before, gap, _ = text.partition(GAP)
    if not gap:
        return text
    before = before.rstrip()
    whole = max((found.end() for found in SENTENCE_END.finditer(before)), default=0)
    return before[:whole] or (before.rstrip(" ,;:(：，") + "…" if len(before.encode()) >= ENOUGH / 2 else "")


def is_beside_the_text(node: Element) -> bool:
    if not node.attrs:
        return False
    classes = node.attr("class") or ""
    # A wrapper round the whole page may be called "has-menu" or "with-toc".
    is_named_so = node.attr("id") == "comments" or is_not_prose_class(classes)
    return (is_named_so or is_wordless(node, node.tag, classes)) and not node.select_one("h1")


@lru_cache(maxsize=4096)
def is_not_prose_class(names: str) -> bool:
    """Two count only as the whole class. "fragment" is Doxygen's for a listing of code."""
    return names in ("title", "fragment") or bool(NOT_PROSE_CLASS.search(names))


def is_prose(text: str, linked: int, is_apart: bool) -> bool:
    size = len(text.encode())
    if size < 12:
        return False
    if text.endswith((":", "：")):
        is_worded = size > ENOUGH
    elif text.endswith(STOPS) or SENTENCE_END.search(text):
        is_worded = not (linked and len(text) < 80 and FIELD.match(text))
    else:  # with no full stop it may be a subtitle, or only a label
        has_words = text.count(" ") > 2 or not (text.isascii() or "_" in text)
        is_worded = not is_apart and size >= 24 and has_words and not FIELD.match(text) and not CODE.match(text)
    return is_worded and 2 * sum(map(str.isalpha, text[:60])) >= len(text[:60]) and not is_small_print(text)


def is_small_print(text: str) -> bool:
    """A licence, a copyright line or a dateline."""
    if ("redistribute" in text or text.startswith(("Permission", "This"))) and LICENCE.search(text, 0, 80):
        return True
    if "©" in text or "Copyright" in text:
        return bool(COPYRIGHT.search(text, 0, 40))
    is_brief = len(text) < (ENOUGH if text.endswith(STOPS) or SENTENCE_END.search(text) else 4 * ENOUGH)
    return is_brief and ("20" in text or "19" in text) and bool(DATE.search(text))
