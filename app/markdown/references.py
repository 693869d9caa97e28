"""Finds the images and files that a page's HTML points to."""

import re
from urllib.parse import unquote

from ..model.urls import EXTERNAL, player_for
from .commonmark import mended, parse
from .elements import Element
from .layout import layout_of
from .signs import WIKI_BRACKETS
from .source import BLANK, HIDES, Source

# The attributes that hold addresses, by tag. Rendering rewrites the same ones.
TARGETS = {
    "a": ("href",),
    "img": ("src", "srcset"),
    "source": ("src", "srcset"),
    "video": ("src", "poster"),
    "audio": ("src",),
    "track": ("src",),
    "iframe": ("src",),
    "embed": ("src",),
    "object": ("data",),
    "area": ("href",),
    "link": ("href",),
    "script": ("src",),
}
SRCSET_URL = re.compile(r"([^\s,]\S*?)(?=,?\s|,?$)([^,]*)")

_SPACED_TARGET = re.compile(r"""\]\( *+((?:[^()<>"'\n]|\([^()\n]*+\)|(?<! )')++)(["'][^\n)]*+)?\)""")
_NO_FILE = r"https?://|#|[\w./%-]*+(?:(?<=/)|(?<=\.md))(?:[)#\"]|$)"
_NO_DEFINITION = r"""[ \t]*+\n\n|\s*+[^\s<{]++ ++[^\s"'(]"""  # a sentence goes on after the colon
_IMAGE, _WIKI_LINK = re.compile(r"!\["), re.compile(WIKI_BRACKETS)
_UNPLAIN_LINK = re.compile(rf"\](?:\((?!{_NO_FILE})|:(?!{_NO_DEFINITION}|\s*+(?:{_NO_FILE})))", re.MULTILINE)
_MAY_HOLD_ADDRESS = re.compile(rf"""<(?!a (?:href="(?:{_NO_FILE})|id="[^"]*+">))(?i:{"|".join(TARGETS)})[\s/]""")
_LEFT_LINK = re.compile(r"\][(:\[]").search
_SURE_CODE = re.compile(r"<code(?:(?<!<pre><code)>| class=)[^<]*+")  # an indented block may be none to Python-Markdown
_FIGURE = re.compile(r"\{(?:\{[<%]|%[-+]?)\s*+figure\b")
_DEFINITION = re.compile(r"\[[^\]]++\]:")


def wiki_target(target: str) -> str:
    """ "[[Name]]" for the target that stands for a wiki link; any other target as it is."""
    return unquote(target) if target.startswith("%5B%5B") and target.endswith("%5D%5D") else target


def last_reference(text: str) -> int:
    """An offset after which no image or file can be named, or -1 if none can. Most links are plainly to pages."""
    last = -1
    for sign, pattern in (
        ("!", _IMAGE),
        ("[", _WIKI_LINK),
        ("]", _UNPLAIN_LINK),
        ("<", _MAY_HOLD_ADDRESS),
        ("{", _FIGURE),
    ):
        if (first := text.find(sign, max(0, last))) >= 0:  # one character is found far sooner than a pattern
            for found in pattern.finditer(text, first):
                last = found.start()
    return last


def find_references(body: Element) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Image sources, and the other targets that may be local files."""
    images: dict[str, None] = {}
    links: dict[str, None] = {}
    for element in body.iter(*TARGETS):
        for name in TARGETS[tag := str(element.tag)]:
            value = element.get(name, "").strip()
            if name == "srcset":
                links.update((url, None) for url, _size in SRCSET_URL.findall(value) if _may_be_file(url))
            elif tag != "img" or player_for(wiki_target(value)):
                if _may_be_file(value := wiki_target(value)):
                    links[value] = None
            elif value and value[:5].lower() != "data:":
                images[wiki_target(value)] = None
    return tuple(images), tuple(links)


def _may_be_file(target: str) -> bool:
    if target.startswith("[["):
        path = target[2:-2].partition("#")[0]
        return "." in path and path[-3:].lower() != ".md"
    path = target.partition("#")[0].partition("?")[0]
    return bool(path) and path[-1] != "/" and path[-3:].lower() != ".md" and not EXTERNAL(path)


def may_hide_references(html: str) -> bool:
    """Whether CommonMark left something as text that Python-Markdown may take for a link."""
    if "]" in html and _LEFT_LINK(html) and _LEFT_LINK(_SURE_CODE.sub("", html)):
        return True
    return "&" in html and "<pre><code>" in html and "&lt;" in html  # indented HTML, taken for code


def as_python_markdown(source: Source) -> str:
    """HTML with the links that Python-Markdown would find, which takes a hundred times as long to run itself.

    It reads Markdown between and inside HTML tags, allows spaces in a target, and takes a definition on any line.
    """
    lines = []
    for line in layout_of(source.text).prose.split("\n"):
        line = line.lstrip(" \t>").replace(BLANK, "")
        if line.startswith("<") and not line.startswith(f"<hr {HIDES}"):
            line = "x " + line  # no longer the start of an HTML block
        elif _DEFINITION.match(line):
            line = "\n" + line
        lines.append(line)
    return mended(parse(_SPACED_TARGET.sub(lambda found: f"](<{found[1].strip()}>)", "\n".join(lines))), source)
