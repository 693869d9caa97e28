"""Takes other generators' shortcodes and includes out of Markdown source, acting on the few that are standard."""

import re
from html import escape
from urllib.parse import quote

from .masking import holds, mask, rewrite

# For the reader of prose: where words are missing from a sentence, and what a pair of shortcodes encloses.
HOLE = "\ufffc"
ASIDE_START, ASIDE_END = "<!--aside-->", "<!--/aside-->"

# The name of the group that matches is the kind. What matches without a group is not meant for readers.
_SHORTCODE = re.compile(
    r"""\{\{[<%]\ *comment\ *[>%]\}\} .*? (?:\{\{[<%]\ */comment\ *[>%]\}\}|\Z)
    | \{%-?\ *comment\ *-?%\} .*? (?:\{%-?\ *endcomment\ *-?%\}|\Z)
    | \{/\*\ *(?P<heading_id>\#[\w-]++)\ *\*/\}
    | \{(?<!\{\{)/\* (?:[^{*]++|\*(?!/\})|\{(?!/\*))*+ \*/\}                 # a comment in MDX
    | \{\#\s (?:[^{\#]++|\#(?!\})|\{(?!\#))*+ \#\}                          # in Nunjucks, Jinja and Tera
    | ^%% (?:[^%]++|%(?!%))*+ %%[ \t]*$                                     # in Obsidian, as lines
    | %%(?<!\S%%) (?:\ [^%\n]++(?<=\ ) | (?![A-Z_]+%|\ )[^%\n]++(?<!\ )) %%  # and within one
    | ^(?:[-*]|1\.)\ [^\n]*+\n\ *\{:\ ?toc\ ?\}                             # kramdown's place for a list of contents
    | \{\{\ *site\.baseurl\ *\}\}
    | \{\{\ *["'](?P<address>[^"'{}\n]*+)["']\ *\|\ *(?:relative_url|absolute_url|url)\ *\}\}
    | \{\{\ *(?P<call>\w++)\([^{}]*+(?<=[)\ ])\}\}
    | \{%-?\ *raw\ *-?%\} (?P<raw>.*?) (?:\{%-?\ *endraw\ *-?%\}|\Z)
    | \{\{[<%](?!/\*) \s*+ (?P<hugo>(?:/\ *)?\w[\w./-]*+) (?:[^{>%]++|[>%](?!\}\})|\{(?!\{[<%]))*+ [>%]\}\}
    | \{%[-+]? \s*+ (?P<liquid>\w++) (?:[^{%]++|%(?!\})|\{(?!%))*+ %\}
    | \{\{\ *(?P<mdbook>\#\w++)[^{}\n]*+\}\}
    | \{(?P<include>\*\ [^{}\n]+\*|![^{}\n]+!)\}
    | ^[ \t]*+(?P<snippet>-+8<-+)(?:[ \t]+[^\n]*|\n(?:[^\n<]*+\n)*?[ \t]*-+8<-+$)
    | ^(?P<vitepress><<<)\ [@.][^\n]*
    | ^(?P<export>export)\ (?:const|default|function)\ [^\n]*+(?:\n[^\n]++)*+
    | ^(?P<autodoc>:::\ [\w.]++)[ \t]*$(?:\n[ \t]+\S[^\n]*)*
    | ^(?P<mdx>import)\ (?:(?:[\w*, ]|\{[\w\s,]*+\}){1,200}\ from\ )?['"][^'"\n]++['"];?[ \t]*$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_OPENER = re.compile(r"\{(?:[{%*!]|/\*|#\s|: ?toc)")
_CLOSER = re.compile(r"\{\{[<%] */ *([\w./-]+)|\{%[-+]? *end(\w+)")
_CONTAINER_END = re.compile(r"^:::+ *$", re.MULTILINE)
_ESCAPED = re.compile(r"(\{\{[<%])/\*((?:[^{*]++|\*(?!/[>%]\}\})|\{(?!\{[<%]/\*))*+)\*/([>%]\}\})")
_ARGUMENT = re.compile(r"""(?:([\w-]{1,40}+)\s*=\s*)?(?:"((?:[^"\\]|\\.)*+)"|`([^`]*+)`|'([^']*+)'|([^\s"]++))""")
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")


def may_have_shortcodes(text: str) -> bool:
    return (
        ("{" in text and (bool(_OPENER.search(text)) or "\nexport " in text or text.startswith("export ")))
        or ("<" in text and ("-8<-" in text or holds(text, "<<< ")))
        or holds(text, "%%")
        or holds(text, "::: ")
        or (("'" in text or '"' in text) and ("\nimport " in text or text.startswith("import ")))
    )


def expand_shortcodes(text: str, *, marks: bool = False) -> tuple[str, list[tuple[int, str]]]:
    """The text without shortcodes, and the offset and name of each unknown one. `marks` leaves HOLEs and ASIDEs."""
    unknown: list[tuple[int, str]] = []
    paired = {hugo or liquid for hugo, liquid in _CLOSER.findall(text)}
    has_containers = bool(_CONTAINER_END.search(text))

    def replace(found: re.Match[str], source: str) -> str:
        kind, (start, end) = found.lastgroup, found.span()
        if kind is None:
            return ""
        if kind in ("raw", "address"):
            return text[found.start(kind) : found.end(kind)]
        if kind == "heading_id":
            return f"{{{found[kind]}}}"
        if kind == "autodoc" and has_containers:
            return source
        name = found[kind]
        before = text[max(0, start - 80) : start].rpartition("\n")[2]
        alone = not before.strip(" \t>") and bool(_LINE_END.match(text, end))
        closes = name.startswith("/") or (kind == "liquid" and name.startswith("end"))
        if kind in ("hugo", "liquid"):
            name = name.lstrip("/ ").removeprefix("end") if closes else name
            arguments = text[found.end(kind) : end].removesuffix("}").removesuffix("}")[:-1]
            if (known := _standard(name, "" if closes else arguments, alone, before)) is not None:
                return known
        if not closes:
            unknown.append((start, f"{{{name}}}" if kind == "include" else name))
        if not marks:
            return ""
        if name in paired and not source.endswith(("/>}}", "/%}}")):
            return "" if not alone else ASIDE_END if closes else ASIDE_START
        return "" if alone else HOLE

    expanded = rewrite(_SHORTCODE, replace, text, mask(text))
    return _ESCAPED.sub(r"\1\2\3", expanded) if "/*" in expanded else expanded, unknown


def _standard(name: str, arguments: str, alone: bool, margin: str) -> str | None:
    """What a shortcode that comes with Hugo or Jekyll stands for."""
    if name not in ("ref", "relref", "link", "highlight", "figure"):
        return None
    values = [(key, "".join(value).replace('\\"', '"')) for key, *value in _ARGUMENT.findall(arguments)]
    named = dict(reversed(values))
    first = named.get("", "")
    if name == "highlight":
        return f"``````{first}" if alone else "``"
    if name == "figure":
        return _figure(named) + (f"\n{margin}" if alone else "") if "src" in named else ""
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
    return f"<figure>{image}<figcaption>{caption}</figcaption></figure>" if caption else f"<figure>{image}</figure>"
