"""Finds the first paragraphs of a page's main text that read as prose."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import chain, islice

from turbohtml import Element, Node, Text

from ...markdown.source import GAP
from ...model.text.plaintext import SENTENCE_END, clean_line, shorten
from .words import CONTROLS, INLINE, STOPS, WORDLESS, is_wordless, visible_text

IN_A_RUN = INLINE | WORDLESS | CONTROLS | {"br"}
WRAPPERS = ("font", "b", "i")  # old pages put whole paragraphs in these
SECTION_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
HEADINGS = SECTION_HEADINGS | {"header", "dt"}
NOT_PROSE = frozenset({
    *HEADINGS, "address", "aside", "caption", "dialog", "figcaption", "figure", "pre", "summary", "th",
})  # fmt: skip
SET_APART = frozenset(("blockquote", "dd", "details", "li", "td"))
# Words in a class name that mark a part of the theme, a note, or the facts around an article.
NOT_PROSE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:admonition|alert|author|banner|breadcrumbs?|byline|callout|caption|caution|comments|cookies?|date"
    r"|deprecated|deprecation|epigraph|footnotes?|menu|meta|navbar|navfooter|navheader|note|notice|pagination|share"
    r"|signature|tagline|tags|tip|toc|toctree|versionadded|versionchanged|warning|post-info)(?:$|[\s_-])"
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
NAME_LABELS = frozenset(("name", "bezeichnung", "nazwa", "nom", "nombre", "nome", "имя", "名前", "名称", "이름"))
# The headings of sections that say something else than what their page is about.
ASIDE_LABELS = frozenset((
    "acknowledgements", "acknowledgments", "author", "authors", "caution", "copyright", "disclaimer", "example",
    "examples", "important", "license", "note", "notes", "parameters", "return value", "returns", "see also", "warning",
    "avertissement", "advertencia", "hinweis", "warnung", "внимание", "注意", "警告",
))  # fmt: skip
TYPED_NAME = re.compile(r"^NAME\n(.+(?:\n.+)?)", re.MULTILINE)
DASH = re.compile(" [—–−-] ")
# A quotation that stands alone, the name under it, or an item of a list that is typed with dashes.
QUOTED = re.compile(r"""[-–—―•*] ?\w|["“„«「][^"“”«»「」]+["“”»」]\.?(?:$| ?[-–—―~])""")
SMALL_WORD = re.compile(r"\s*([^\W\d_]+)[ ,\n]")
LEAD_IN = re.compile(r"(?<![?:=<>])[:：,，、]$")  # but not the operator ?:
RUNS_ON = " "  # begins a paragraph that stands right after the one before it
ITEM = "\t"  # begins one of several items or definitions, which is prose but does not tell what the page is about
ONWARD = ("...", "…", "»", "→")  # how a "Read more" link ends
MOST_PARAGRAPHS = 4
MOST_BLOCKS = 150  # that are looked at in search of prose
MOST_AFTER_PROSE = 6
LISTS = frozenset(("ul", "ol", "dl"))
MOST_IN_A_LIST = 10  # nodes; more items would tell no more
DEEPEST = 60
LONGEST = 320
ENOUGH = 50  # bytes that make a description by themselves


def first_paragraphs(main: Element, teasers: Container[Element]) -> tuple[str, ...]:
    """The first few that read as prose. Those in a list, a quote or a table come last, as they seldom introduce it.

    The `teasers` are passed over, since how another page begins does not describe this one.
    """
    if teasers and any(node in teasers for node in (main, *main.ancestors)):
        return ()
    running, apart = name_line(main) or labelled_summary(main), list[str]()
    last, is_body = MOST_BLOCKS, main.tag == "body"
    before = "h1"  # the tag of the block before, or "prose" or "text" for a run that was or was not taken
    is_aside = False
    for count, (run, block, is_apart) in enumerate(blocks(main, teasers, False, 0)):
        if (tag := block.tag) in SECTION_HEADINGS:
            is_aside = tag != "h1" and label_of(block) in ASIDE_LABELS
        is_wanted = run and not is_aside and (not is_apart or len(running) + len(apart) < MOST_PARAGRAPHS)
        if is_wanted and (text := prose_of(run, is_apart)) and stands_alone(text, run, tag, before):
            text = shorten(text, LONGEST)
            if is_apart:
                apart.append(ITEM + text if is_one_of_several(block) else text)
            else:
                running.append(RUNS_ON + text if before == "prose" else text)
            before = "text" if is_apart else "prose"
            if not is_body:  # in a body, the first prose may still be the theme's
                last = min(last, count + (MOST_AFTER_PROSE if running else 4 * MOST_AFTER_PROSE))
        else:
            is_open = before == "prose" and not is_finished(running[-1]) and running[-1][-1] != ","
            if is_open and (tag == "pre" or visible_text(run, is_prose=True).startswith(GAP)):
                running[-1] += ":"  # an example or a formula ends its sentence
            before = "text" if run else tag
            if block in teasers:  # what follows a list seldom introduces it
                last = min(last, count + MOST_AFTER_PROSE)
        if len(running) == MOST_PARAGRAPHS or count == last:
            break
    return tuple([*running, *apart][:MOST_PARAGRAPHS] or typed_name_line(main))


def stands_alone(text: str, run: list[Node], tag: str, before: str) -> bool:
    """Unlike the rest of a sentence that an example broke, a label, or a line that is all bold or all code."""
    first = run[0]
    if type(first) is Text:
        if before not in HEADINGS and text[0].islower() and (word := SMALL_WORD.match(text)) and word[1].islower():
            return False
    elif type(first) is Element and first.tag in ("b", "strong", "code") and len(text) < 2 * ENOUGH:
        return text.endswith((".", "。", "!")) or len(first.text.strip()) < len(text) - 1
    return tag != "div" or not text.endswith(":") or bool(SENTENCE_END.search(text))


def is_finished(text: str) -> bool:
    return text.rstrip("\"'”’»)」』）").endswith(STOPS)


def label_of(heading: Element) -> str:
    return heading.text.strip(" \n\xa0¶#:：").lower()


def name_line(main: Element) -> list[str]:
    """A manual page says what it is under NAME, which its converter may put above the main text."""
    heading = (main.closest("body") or main).select_one("h2")
    if not heading or label_of(heading) not in NAME_LABELS:
        return []
    text = next(filter(None, (visible_text([node]) for node in heading.next_siblings)), "")
    return [shorten(text, LONGEST)] if DASH.search(text) else []


def typed_name_line(main: Element) -> list[str]:
    """Of a manual page that is one <pre>."""
    found = (whole := main.select_one("pre")) and TYPED_NAME.search(whole.text, 0, 400)
    return [clean_line(found[1])] if found else []


def labelled_summary(main: Element) -> list[str]:
    """A reference page often opens with a table of facts, whose first row says what its subject is."""
    label = main.select_one("th, h2, h3")
    if not label or label.tag != "th" or label_of(label) not in SUMMARY_LABELS:
        return []
    cell = next((node for node in label.next_siblings if type(node) is Element), None)
    text = before_gap(visible_text(cell, is_prose=True)) if cell and cell.tag == "td" else ""
    return [shorten(text, LONGEST)] if text else []


def blocks(
    node: Element, teasers: Container[Element], is_apart: bool, depth: int
) -> Iterator[tuple[list[Node], Element, bool]]:
    """Each run of text and inline elements, the block that holds it, and whether it is set apart.

    A block that is no prose, such as a heading or an example, gives an empty run.
    """
    run: list[Node] = []
    holder = node.tag
    for child in islice(node, MOST_IN_A_LIST) if holder in LISTS else node:
        if type(child) is Text:
            if run or not child.data.isspace():
                run.append(child)
        elif type(child) is not Element:
            continue
        # Any block but a table closes a <p>, so whatever else is in one, such as a custom element, is in its line.
        elif ((tag := child.tag) in IN_A_RUN or (holder == "p" and tag != "table")) and not (
            tag in WRAPPERS and child.select_one("p, div, ul, table")
        ):
            if run or len(child) or tag not in ("a", "span"):  # an empty anchor begins none
                run.append(child)
        else:
            if run:
                yield run, node, is_apart
                run = []
            if tag in NOT_PROSE or depth == DEEPEST or child in teasers or is_beside_the_text(child):
                yield [], child, is_apart
            else:
                # A table's cell that holds a main heading is a column of the page.
                is_set_apart = tag in SET_APART and not (tag == "td" and child.select_one("h1, h2"))
                yield from blocks(child, teasers, is_apart or is_set_apart, depth + 1)
    if run:
        yield run, node, is_apart


def is_one_of_several(block: Element) -> bool:
    item = block.closest("li, dd")
    if not item:
        return False
    return has_twin(item) or (item.tag == "dd" and type(item.parent) is Element and has_twin(item.parent))


def has_twin(node: Element) -> bool:
    return any(
        type(other) is Element and other.tag == node.tag for other in chain(node.previous_siblings, node.next_siblings)
    )


def prose_of(run: list[Node], is_apart: bool) -> str:
    """Its words without a closing "Read more", or "" if they do not read as prose."""
    size, linked, before = 0, 0, ""
    for at, node in enumerate(run):
        text = node.text
        if type(node) is Element and node.tag == "a" and node.attr("href") is not None:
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
    if QUOTED.match(text) or CODE.match(text):
        return False
    if text.endswith((":", "：")):
        is_worded = size > ENOUGH
    elif text.endswith(STOPS) or SENTENCE_END.search(text):
        is_worded = not (linked and len(text) < 80 and FIELD.match(text))
    else:  # with no full stop it may be a subtitle, or only a label
        has_words = text.count(" ") > 2 or not (text.isascii() or "_" in text)
        is_worded = not is_apart and size >= 24 and has_words and not FIELD.match(text)
    return is_worded and (is_lettered(text[:60]) or is_lettered(text[:200])) and not is_small_print(text)


def is_lettered(text: str) -> bool:
    return 2 * sum(map(str.isalpha, text)) >= len(text)


def is_small_print(text: str) -> bool:
    """A licence, a copyright line or a dateline."""
    if ("redistribute" in text or text.startswith(("Permission", "This"))) and LICENCE.search(text, 0, 80):
        return True
    if "©" in text or "Copyright" in text:
        return bool(COPYRIGHT.search(text, 0, 40))
    is_brief = len(text) < (ENOUGH if text.endswith(STOPS) or SENTENCE_END.search(text) else 4 * ENOUGH)
    return is_brief and ("20" in text or "19" in text) and bool(DATE.search(text))
