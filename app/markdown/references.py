"""Finds the images and files that a page's HTML points to."""

import re
from html import unescape
from urllib.parse import unquote

from ..model.urls import EXTERNAL
from .dialect import parse
from .masking import BLANK, holds, mask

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

_TAG = re.compile(
    rf"""<(?![/p]) (?: !--.*?(?:-->|\Z)
    | ((script)|{"|".join(TARGETS)}) (?=[\s>]) ((?:[^<>"']++|"[^"]*+"|'[^']*+')*+)> (?(2).*?(?:</script|\Z))
    | (?:style|textarea)[\s>].*?(?:</(?:style|textarea)|\Z) )""",
    re.DOTALL | re.IGNORECASE | re.ASCII | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_ENTITY = re.compile(r"&#?\w{1,32};")
_SPACED_TARGET = re.compile(r"""\]\( *+((?:[^()<>"'\n]|\([^()\n]*+\)|(?<! )')++)(["'][^\n)]*+)?\)""")
_UNPLAIN_LINK = re.compile(r"\](?::|\((?!https?://|#|[\w./%-]*(?:/|\.md)[)#]))")
_QUOTE_MARKS = re.compile(r"^(?:> ?)++", re.MULTILINE)
_DEFINITION = re.compile(r"\[[^\]]++\]:")


def wiki_target(target: str) -> str:
    """ "[[Name]]" for the target that stands for a wiki link; any other target as it is."""
    return unquote(target) if target.startswith("%5B%5B") and target.endswith("%5D%5D") else target


def may_name_files(source: str) -> bool:
    """False where every link is plainly to a page or to another site, as most are, and there is no image."""
    first = source.find("[")
    return "<" in source or (first >= 0 and bool(_UNPLAIN_LINK.search(source, first) or holds(source, "![")))


def find_references(html: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Image sources, and the other targets that may be local files."""
    images: dict[str, None] = {}
    links: dict[str, None] = {}
    for tag, _, attributes in _TAG.findall(html):
        tag = tag.lower()
        for name, double, single, bare in _ATTRIBUTE.findall(attributes):
            name = name.lower()
            if name not in TARGETS[tag]:
                continue
            value = (double or single or bare).strip()
            if "&" in value:
                value = _ENTITY.sub(lambda entity: unescape(entity[0]), value)
            if name == "srcset":
                links.update((url, None) for url, _size in SRCSET_URL.findall(value) if _may_be_file(url))
            elif tag != "img":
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
    if "]" in html and ("](" in html or "]:" in html or "][" in html):
        return True
    return "&" in html and "<pre><code>" in html and "&lt;" in html  # indented HTML, taken for code


def as_python_markdown(source: str) -> str:
    """HTML with the links that Python-Markdown would find, which takes a hundred times as long to run itself.

    It reads Markdown between and inside HTML tags, allows spaces in a target, and takes a definition on any line.
    """
    lines = []
    for line in mask(_QUOTE_MARKS.sub("", source)).split("\n"):
        line = line.lstrip(" \t>").replace(BLANK, "")
        if line.startswith("<"):
            line = "x " + line  # no longer the start of an HTML block
        elif _DEFINITION.match(line):
            line = "\n" + line
        lines.append(line)
    return parse(_SPACED_TARGET.sub(lambda found: f"](<{found[1].strip()}>)", "\n".join(lines)))
