"""The python-markdown dialect: Markdown as MkDocs reads it, with a fixed choice of extensions."""

import re
import threading
from html import escape
from typing import Any

from markdown import Markdown

from ...model.text.unseen import UNSEEN_TAGS
from ..attributes import ATTRIBUTES
from ..complexity import count_marks
from ..containers import KINDS
from ..layout import layout_of
from ..source import BLANK

_Settings = dict[str, dict[str, Any]]


def _fence(source: str, language: str, class_name: str, options: dict[str, str], md: Markdown, **more: Any) -> str:
    """Plain code, since both dialects are highlighted later."""
    language = language or next(iter(more.get("classes", ())), "")
    return f'<pre><code class="language-{escape(language)}">{escape(source)}\n</code></pre>'


def _any_options(*_: object) -> bool:
    return True


_ALWAYS: _Settings = {
    "abbr": {},
    "admonition": {},
    "attr_list": {},
    "def_list": {},
    "footnotes": {},
    "md_in_html": {},
    "tables": {},
    "pymdownx.blocks.admonition": {"types": [kind for kind in KINDS if kind != "details"]},
    "pymdownx.blocks.details": {},
    "pymdownx.blocks.tab": {"alternate_style": False},
    "pymdownx.details": {},
    "pymdownx.highlight": {"use_pygments": False},
    "pymdownx.superfences": {
        "custom_fences": [{"name": "*", "class": "", "format": _fence, "validator": _any_options}]
    },
    "pymdownx.tabbed": {"alternate_style": False},
    "pymdownx.tasklist": {},
    "pymdownx.tilde": {"subscript": False},
}
# These change what ordinary text means, so a site has to ask for them. None of them reads a file.
_ON_REQUEST = frozenset({
    "nl2br", "sane_lists", "smarty", "pymdownx.betterem", "pymdownx.blocks.caption", "pymdownx.blocks.definition",
    "pymdownx.caret", "pymdownx.critic", "pymdownx.emoji", "pymdownx.escapeall", "pymdownx.fancylists",
    "pymdownx.inlinehilite", "pymdownx.keys", "pymdownx.mark", "pymdownx.saneheaders", "pymdownx.smartsymbols",
    "pymdownx.tilde",
})  # fmt: skip
_DEEP = re.compile(r"^(?:[ \t]*+(?:>|[-+*:][ \t]|\d++\.[ \t])){16}|^[ \t]{100}", re.MULTILINE)
_FENCE_FLAGS = re.compile(r"(```\w++),[\w,]++$", re.MULTILINE)  # "rust,ignore" would not be taken for a fence
_MARKDOWN_TAG = re.compile(r"<(div|section|article|aside|details|figure|blockquote)\s[^<>]*?\bmarkdown\b")
_DEFINITION = re.compile(r"\]:.*\n?.*")
_local = threading.local()


def is_affordable(source: str) -> bool:
    """Whether Python-Markdown ends in about a second: its time grows with the square of a block's markup, or worse."""
    if len(source) > 1_000_000 or count_marks(source) > 60_000:
        return False
    masked = layout_of(source).prose
    if _DEEP.search(masked):
        return False
    blocks = masked.replace(BLANK, "").split("\n\n")
    cost = len(blocks) * len(source) // 500 + (source.count("```") + source.count("~~~")) * len(blocks) // 10
    cost += max(map(len, _DEFINITION.findall(source)), default=0) * source.count("[")
    for block in blocks:
        columns = block.lstrip().partition("\n")[0].count("|")
        cost += columns * block.count("\n") * 100  # short table rows are filled out
        cost += 300 + (count_marks(block) + block.count("^") + block.count("=")) * (100 + len(block) // 4)
    return cost < 8_000_000


def python_markdown(source: str, extensions: tuple[str, ...]) -> str:
    wanted = _ON_REQUEST.intersection(name.removeprefix("markdown.extensions.") for name in extensions)
    # Making a converter costs more than most pages. It is put back only after a clean run.
    idle: dict[frozenset[str], Markdown] = _local.__dict__.setdefault("idle", {})
    converter = idle.pop(wanted, None) or _converter(wanted)
    html = converter.convert(_FENCE_FLAGS.sub(r"\1", source) + _missing_end_tags(source))
    idle[wanted] = converter.reset()
    return html


def _missing_end_tags(source: str) -> str:
    """Python-Markdown drops the text of nested <div markdown> blocks that are left open."""
    names = dict.fromkeys(_MARKDOWN_TAG.findall(source))
    masked = layout_of(source).prose if names else ""
    return "".join(f"\n</{name}>" * (masked.count(f"<{name}") - masked.count(f"</{name}")) for name in names)


def _converter(wanted: frozenset[str]) -> Markdown:
    settings: _Settings = _ALWAYS | {name: {} for name in sorted(wanted)}
    if "pymdownx.emoji" in wanted:
        from pymdownx.emoji import to_alt  # type: ignore[import-untyped]

        settings["pymdownx.emoji"] = {"emoji_generator": to_alt}  # characters, not pictures from another host
    settings = {name if "." in name else f"markdown.extensions.{name}": value for name, value in settings.items()}
    converter = Markdown(extensions=list(settings), extension_configs=settings, output_format="html")
    converter.ESCAPED_CHARS += "$", "%"
    converter.block_level_elements += UNSEEN_TAGS  # or a paragraph would end one, and show what it holds
    # Left to itself, attr_list takes any words in braces for attributes, as in "GET /users {id}".
    lists: Any = converter.treeprocessors["attr_list"]
    braces = rf"\{{:? *(?=[^\n}}]*+\}})({ATTRIBUTES})\}}"
    lists.HEADER_RE, lists.BLOCK_RE, lists.INLINE_RE = map(re.compile, (rf" {braces} *$", rf"\n *{braces} *$", braces))
    return converter
