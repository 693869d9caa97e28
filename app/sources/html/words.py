"""Gives the words that a visitor sees of an element, as one line of plain text.

The parts that an author hid are gone before this. What is left to do here is icons, labels for screen readers,
readings of ruby, notes and their marks, what is struck out, and whatever would change its meaning on one line.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import category, normalize

from turbohtml import Element, Node, Text

from ...markdown.source import GAP
from ...model.text.plaintext import clean_line
from .formulas import as_code, from_code, may_be_formula, spell_element, spell_raised, spell_tex_in

INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font", "i", "img", "ins",
    "kbd", "mark", "math", "mjx-container", "nobr", "output", "picture", "q", "rb", "ruby", "samp", "small", "span",
    "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
WORDLESS = frozenset({
    "audio", "canvas", "del", "iframe", "noscript", "object", "rp", "rt", "rtc", "s", "script", "select", "strike",
    "style", "svg", "textarea", "video",
})  # fmt: skip
CONTROLS = frozenset(("button", "input", "label"))
NOTE_ROLES = ("tooltip", "doc-footnote", "doc-noteref")
MAY_CHANGE_WORDS = ", ".join(
    (
        *WORDLESS,
        "img",
        "math",
        "mjx-container",
        "sub",
        "sup",
        "[aria-hidden]",
        *(f"[role={role}]" for role in NOTE_ROLES),
    )
)
STOPS = tuple(".!?…:。！？：؟।")
CODE = frozenset(("code", "kbd", "pre", "samp", "tt"))
FOR_SCREEN_READERS = re.compile(
    r"(?:^|[\s_-])(?:a11y|assistive-text|element-invisible|off-?screen|screen-?reader(?:-text|-only)?|show-for-sr"
    r"|(?<!not-)sr-only|visually-?hidden|hidden-visually|skip-link)(?:$|[\s_-])",
    re.IGNORECASE,
)
# Links to a heading or a footnote, line numbers, notes beside the line, and what MathJax 2 shows of its <script>.
MARKS = re.compile(
    r"(?:^|\s)(?:headerlink|footnote-(?:ref|back)\w*|linenos|(?:side|margin)-?note|margin-toggle|tooltip-?text"
    r"|MathJax(?:_\w+)?)(?:$|\s)"
)
ICON_FONT = re.compile(r"icon|material-symbols", re.IGNORECASE)
ICON_NAME = re.compile(r"\W*|\s*[a-z][a-z0-9_]*\s*").fullmatch
ANCHOR_SIGNS = frozenset(("¶", "#", "§", "🔗", "⚓"))
# Soft hyphens, spaces of no width, and the glyphs of icon fonts.
INVISIBLE = re.compile("[\u00ad\u200b\u2060-\u2064\ue000-\uf8ff]")


def visible_text(nodes: Iterable[Node], *, is_prose: bool = False) -> str:
    """Of an element's children, or of any run of nodes. Blocks are parted by a space.

    In prose, a GAP stands for each formula that one line would garble. Elsewhere it is spelled all the same.
    """
    return as_line(raw_text(nodes, is_prose), is_prose=is_prose)


def as_line(text: str, *, is_prose: bool = False) -> str:
    """Also for the text of a <title> or a <meta>, into which generators copy a page's TeX."""
    if "\\" in text or "$" in text:
        text = spell_tex_in(text, is_prose)
    text = " ".join((text if is_prose else text.replace(GAP, "…")).split())
    return normalize("NFC", text) if text.isprintable() else clean_line(INVISIBLE.sub("", from_code(text)))


def raw_text(nodes: Iterable[Node], is_prose: bool) -> str:
    text = ""
    for node in nodes:
        if type(node) is Text:
            text += node.data
        elif type(node) is Element:
            tag, classes = node.tag, node.attr("class") or ""
            if may_be_formula(tag, classes) and (formula := spell_element(node, is_prose)) is not None:
                text += formula
            elif not is_wordless(node, tag, classes):
                inner = raw_text(node, is_prose)
                if tag in CODE:
                    inner = as_code(inner)
                elif tag in ("sup", "sub"):
                    inner = spell_raised(inner, tag)
                elif tag == "a" and inner.strip() in ANCHOR_SIGNS:
                    continue
                elif tag == "img":
                    inner = emoji_of(node)
                elif is_prose and tag in CONTROLS:
                    text += (inner or caption_of(node)) if is_in_sentence(node, text) else ""
                    continue
                text += inner if tag in INLINE else f" {inner} "
    return text


def take_raw_text(top: Element) -> str:
    """`raw_text` of a whole page, whose tree it uses up. Leaving plain elements to the parser halves the time."""
    parts = top.select(MAY_CHANGE_WORDS)
    parts += [node for node in top.select("[class]") if may_change_words(node.attr("class") or "")]
    text = top.text
    for selector, signs in ((", ".join(CODE), "\\$"), ("a", ANCHOR_SIGNS)):
        for sign in filter(text.__contains__, signs):
            parts += [node for node in top.select(selector) if sign in node.text]
    for node, words in {node: raw_text([node], False) for node in parts}.items():
        node.replace_with(Text(words))
    top.strip_tags(", ".join(INLINE))
    top.normalize()
    return " ".join(top.strings)


@lru_cache(maxsize=4096)
def may_change_words(classes: str) -> bool:
    return bool(role_of(classes)) or may_be_formula("span", classes)


def emoji_of(image: Element) -> str:
    alt = image.attr("alt") or ""
    return alt if alt and category(alt[0]) == "So" and not any(map(str.isalnum, alt)) else ""


def caption_of(control: Element) -> str:
    return control.attr("value") or "" if control.attr("type") in ("button", "submit", "reset") else ""


def is_in_sentence(control: Element, before: str) -> bool:
    """As in "Press Start now", unlike a "Copy" that is stuck to a word or stands between sentences."""
    if before.strip() and not before.rstrip().endswith(STOPS):
        return not (before[-1].isascii() and before[-1].isalnum())
    after = control.next_sibling
    return type(after) is Text and after.data.lstrip()[:1].islower()


def is_wordless(node: Element, tag: str, classes: str) -> bool:
    if tag in WORDLESS or (node.attr("role") in NOTE_ROLES and tag != "aside"):
        return True
    role = classes and role_of(classes)
    if role and (role != "icon" or (tag in ("i", "span") and ICON_NAME(node.text))):
        return True
    if node.attr("aria-hidden") == "true":
        # "Q1" beside a "first quarter" for screen readers is the half that is seen.
        beside = (node.previous_sibling, node.next_sibling)
        return bool(ICON_NAME(node.text)) or not any(map(is_for_screen_readers, beside))
    return tag == "sup" and is_footnote_mark(node)


def is_footnote_mark(raised: Element) -> bool:
    link = raised.select_one("a[href*='#']") or raised.closest("a[href*='#']")
    return bool(link and link.text.strip(" []()") == raised.text.strip(" []()"))


@lru_cache(maxsize=4096)
def role_of(classes: str) -> str:
    if FOR_SCREEN_READERS.search(classes):
        return "label"
    return "mark" if MARKS.search(classes) else "icon" if ICON_FONT.search(classes) else ""


def is_for_screen_readers(node: Node | None) -> bool:
    return isinstance(node, Element) and role_of(node.attr("class") or "") == "label"
