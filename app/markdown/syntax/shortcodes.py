"""Takes other generators' shortcodes out of the text, acting on the few that are standard. None can be prose."""

import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from ...model.text.unseen import is_unseen
from ..attributes import pairs
from ..signs import holds
from ..source import ASIDE_END, ASIDE_START, GAP, Edit, Note, is_alone, margin_of

# The name of the group that matches is the kind. What matches without a group is not meant for readers.
_IN_BRACES = re.compile(
    r"""\{(?: \{[<%]\ *comment\ *[>%]\}\} .*? (?:\{\{[<%]\ */comment\ *[>%]\}\}|\Z)
    | %-?\ *comment\ *-?%\} .*? (?:\{%-?\ *endcomment\ *-?%\}|\Z)
    | /\*\ *(?P<heading_id>\#[\w-]++)\ *\*/\}
    | (?<!\{\{)/\* (?:[^{*]++|\*(?!/\})|\{(?!/\*))*+ \*/\}                  # a comment in MDX
    | \#-?\s (?:[^{\#]++|\#(?!\})|\{(?!\#))*+ (?<=[\s-])\#\} | \#[^{}\#\n]++\#\}  # in Nunjucks, Jinja and Tera
    | ::comment\} .*? (?:\{:/(?:comment)?\}|\Z)                             # in kramdown
    | \{\ *site\.baseurl\ *\}\}
    | \{\ *["'](?P<address>[^"'{}\n]*+)["']\ *\|\ *(?:relative_url|absolute_url|url)\ *\}\}
    | \{\ *(?P<call>[A-Za-z_]\w*+)\((?:[^{}\n]++|\n(?=[^\n]*=|\s*+\)))*+(?<=[)\ ])\}\}
    | %-?\ *raw\ *-?%\} (?P<raw>.*?) (?:\{%-?\ *endraw\ *-?%\}|\Z)
    | (?:\{[<%]|%-?)\ *highlight\ ++(?P<language>[^{}]*+)\}\}?
        (?P<code>(?:[^{]++|\{(?!(?:\{[<%]\ */?|%-?\ *(?:end)?)\ *highlight))*+)
        \{(?:\{[<%]\ */|%-?\ *end)\ *highlight[^{}]*+\}\}?
    | \{[<%](?!/\*) \s*+ (?P<hugo>(?:/\ *)?\w[\w./-]*+) (?:[^{>%]++|[>%](?!\}\})|\{(?!\{[<%]))*+ [>%]\}\}
    | %[-+]? \ *+ (?P<liquid>[A-Za-z]\w*+) (?:[^{%\n]++|\n(?=[^\n]*[="']|\s*+-?%\})|%(?!\})|\{(?!%))*+ %\}
    | \{\ *(?P<mdbook>\#[a-z_]++)\ [^{}\n]*+\}\}
    | (?P<include>\*\ [^{}\n./]*+[./][^{}\n]*\*|![^{}\n./]*+[./][^{}\n]*!)\} )""",
    re.VERBOSE | re.DOTALL,
)
_ON_LINES = re.compile(
    r"""\n(?: (?:[-*]|1\.)\ [^\n]*+\n\ *\{:\ ?toc\ ?\}                      # kramdown's place for a list of contents
    | [ \t>]*+\[(?://|(?i:comment))\]:\ *+(?:\#|<>)\ ++[("'][^\n]*(?<=[)"'\ ])$  # a remark, even right under text
    | [ \t]*+(?P<snippet>-+8<-+)(?:[ \t]+["'][^\n]*|\n(?:[^\n<]*+\n)*?[ \t]*-+8<-+$)
    | (?P<vitepress><<<)\ [@.]++/[^\n]*
    | (?<![^\n]\n)(?P<export>export)\ (?:const\ [\w$]++\ =|(?:default\ )?function\ ?[\w$]*+\(|default\ (?:[{(]|\w++;))
        [^\n]*+(?:\n[^\n]++)*+
    | (?P<autodoc>:::\ [A-Za-z_][\w.]*+)[ \t]*$(?:\n[ \t]+\S[^\n]*)*
    | (?P<mdx>import)\ (?:(?:[\w*, ]|\{[\w\s,]*+\}){1,200}\ from\ |(?=.[@.]))['"][^'"\s]++['"];?[ \t]*$ )""",
    re.VERBOSE | re.MULTILINE,
)
_CAPTION = re.compile(r"\\?\[caption\b[^\[\]\n]*+\](?P<inner>(?:[^\[\n]++|\[(?!/?caption))*+)\[/caption\\?\]")
_CLOSER = re.compile(r"\{\{[<%] */ *([\w./-]+)|\{%[-+]? *end(\w+)")
_ESCAPED = re.compile(r"(\{\{[<%])/\*((?:[^{*]++|\*(?!/[>%]\}\})|\{(?!\{[<%]/\*))*+)\*/([>%]\}\})")
_LONG_COMMENT = Note("left-out", "the paragraphs from {# to #} are taken for a comment", "write one as <!-- -->")
# These show nothing in their own tool either, so no placeholder stands for them.
_SILENT = frozenset(("export", "import", "assign", "set", "else", "elif", "elsif", "when", "load", "from", "#title"))


def may_contain_shortcode(text: str) -> bool:
    return bool(("{" in text and _IN_BRACES.search(text)) or _ON_LINES.search(f"\n{text}") or holds(text, "[/caption"))


def shows_shortcode(text: str) -> bool:
    """Whether the text escapes a shortcode as Hugo does, which works in code too."""
    return "{" in text and bool(_ESCAPED.search(text))


def edits(text: str, prose: str, asides: bool) -> Iterator[Edit]:
    paired = {hugo or liquid for hugo, liquid in _CLOSER.findall(prose)}
    for found in _IN_BRACES.finditer(prose):
        if found.lastgroup == "raw":  # what lies between is still Markdown
            yield from (Edit(found.start(), found.start("raw")), Edit(found.end("raw"), found.end()))
        else:
            yield _in_braces(text, found, paired, asides)
    has_containers = holds(prose, ":::") and ":::" in map(str.strip, prose.split("\n"))
    for found in _ON_LINES.finditer("\n" + prose):
        start, end, kind = found.start(), found.end() - 1, found.lastgroup
        if not kind:
            yield Edit(start, end)
        elif kind != "autodoc" or not has_containers:
            yield _left_out(text, start + len(found[0][1:]) - len(found[0][1:].lstrip()), end, found[kind])
    for found in _CAPTION.finditer(prose):  # WordPress's, which some exporters escape
        inner_end = found.end("inner") - found["inner"].endswith("\\")
        yield Edit(found.start(), found.start("inner"), '<span class="captioned">')
        yield Edit(inner_end, found.end(), "</span>")
    yield from (Edit(*found.span(), "".join(found.groups())) for found in _ESCAPED.finditer(text))


def _in_braces(text: str, found: re.Match[str], paired: set[str], asides: bool) -> Edit:
    kind, (start, end) = found.lastgroup, found.span()
    if kind is None:  # two stray signs could enclose a whole section
        return Edit(start, end, "", _LONG_COMMENT if found[0][1] == "#" and "\n\n" in found[0] else None)
    name = text[found.start(kind) : found.end(kind)]
    if kind == "address":
        return Edit(start, end, name)
    if kind == "heading_id":
        return Edit(start, end, f"{{{name}}}")
    alone = is_alone(text, start, end)
    if kind == "code":
        language = next((value for _, value in pairs(found["language"])), "")
        code = _ESCAPED.sub(r"\1\2\3", name)
        return Edit(start, end, f"``````{language}{code}``````" if alone and code.startswith("\n") else f"`` {code} ``")
    if name.startswith("/") or (kind == "liquid" and name.startswith("end")):
        return Edit(start, end, ASIDE_END if asides and alone else "")
    if kind in ("hugo", "liquid"):
        arguments = text[found.end(kind) : end].removesuffix("}").removesuffix("}")[:-1]
        if (known := _standard(name, arguments)) is not None:
            return Edit(start, end, f"{known}\n{margin_of(text, start)}" if alone and name == "figure" else known)
    if name in paired and not text.endswith(("/>}}", "/%}}"), start, end):
        return Edit(start, end, ASIDE_START if asides and alone else "", _unknown(name))
    return _left_out(text, start, end, f"{{{name}}}" if kind == "include" else name)


def _left_out(text: str, start: int, end: int, name: str) -> Edit:
    gap = "" if name in _SILENT else f"{GAP}\n{margin_of(text, start)}" if is_alone(text, start, end) else GAP
    return Edit(start, end, gap, _unknown(name))


def _unknown(name: str) -> Note:
    message = f'"{name}" is a shortcode or include of another tool, and is left out'
    return Note("unknown-shortcode", message, "write what it stands for in Markdown")


def _standard(name: str, arguments: str) -> str | None:
    """What a shortcode that comes with Hugo or Jekyll stands for."""
    if name not in ("ref", "relref", "link", "figure"):
        return None
    values = pairs(arguments)
    named = dict(reversed(values))
    first = named.get("", "")
    if name == "figure":
        return _figure(named) if "src" in named else None
    if name == "link":  # Jekyll's, which starts from the root; a Hugo theme's has named arguments
        return "/" + first.lstrip("/") if first.endswith(".md") and len(values) == 1 else None
    return quote(named.get("path") or first, safe="/#%")


def _figure(arguments: dict[str, str]) -> str:
    value = {key: escape(" ".join(text.split())) for key, text in arguments.items()}
    caption = " ".join(value[key] for key in ("title", "caption", "attr") if key in value)
    size = "".join(f' {key}="{value[key]}"' for key in ("width", "height") if key in value)
    image = f'<img src="{value["src"]}" alt="{value.get("alt", "")}"{size}>'
    if "link" in value:
        image = f'<a href="{value["link"]}">{image}</a>'
    opening = "<figure hidden>" if is_unseen("figure", arguments.get) else "<figure>"
    return f"{opening}{image}<figcaption>{caption}</figcaption></figure>" if caption else f"{opening}{image}</figure>"
