"""Mends a <title> or a meta description into which a generator copied the page's own markup, escaped or stripped."""

import re
from itertools import chain, islice

from turbohtml import Element, Node, Text

from ...model.text.plaintext import clean_line, without_entities
from .parser import parse
from .words import visible_text

NOT_LETTERS = re.compile(r"[\W_]+")
MARKUP = re.compile(r"<(p|a|b|i|em|strong|code|span|su[bp])(?: [^<>]*)?>[^<]+</\1>")
MOST_STARTS = 5  # blocks at which a copy may begin


def title_as_shown(title: str, heading: Element, shown: str) -> str:
    """Where it holds the heading without its tags, as "103" for 10³, it gets the heading's words."""
    whole = heading.text
    if not shown or clean_line(whole).rstrip("¶") == shown:
        return title
    permalink = heading.select_one("a[href^='#']")
    for text in (whole, whole.replace(permalink.text, "")) if permalink else (whole,):
        flat = clean_line(text)
        for copy in (flat, flat.replace("−", "-")):
            before, found, after = title.partition(copy) if copy else ("", "", "")
            if found and not (before[-1:].isalnum() or after[:1].isalnum()):
                return before + shown + after
    return title


def description_as_shown(declared: str, main: Element) -> str:
    """Gives "" for a copy of the text's start that lost something with its tags. The text itself then describes it."""
    if "</" in declared and MARKUP.search(declared):
        return visible_text(parse(declared.encode(), "charset=utf-8").select("body"))
    declared = without_entities(declared)
    letters = NOT_LETTERS.sub("", declared)
    for start in islice(main.iter_elements(("h1", "h2", "h3", "p")), MOST_STARTS):
        if letters.startswith(NOT_LETTERS.sub("", start.text[:12])) and (copied := copied_from(start, letters)):
            is_faithful = "".join(visible_text(copied).split()) == "".join("".join(n.text for n in copied).split())
            return declared if is_faithful else ""
    return declared


def copied_from(start: Element, letters: str) -> list[Node]:
    """The run of blocks with whose letters these begin, if it has a paragraph. The copy may be cut short."""
    copied: list[Node] = []
    for node in chain([start], start.next_siblings):
        if type(node) in (Element, Text):
            own = NOT_LETTERS.sub("", node.text[:1000])
            if not letters or own[: len(letters)] != letters[: len(own)]:
                break
            if own:
                copied.append(node)
            letters = letters[len(own) :]
    return copied if any(type(node) is Element and node.tag == "p" for node in copied) else []
