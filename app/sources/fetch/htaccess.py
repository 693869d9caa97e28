"""Reads what one .htaccess file of Apache's closes to visitors, or marks for crawlers."""

import re
from collections.abc import Iterator
from fnmatch import translate

from msgspec import Struct

CLOSING = re.compile(r"require\s+(?!all\s+granted|not\s)|deny\s+from\s+all", re.I).match
OPENING = re.compile(r"require\s+all\s+granted|allow\s+from\s+all", re.I).match
ROBOTS_HEADER = re.compile(r"header\s+(?:always\s+)?(?:set|add|append|merge)\s+x-robots-tag:?\s+(.*)").match
SECTION = re.compile(r"""<(/?)(files(?:match)?|limit(?:except)?|if|requirenone)\b\s*(~?)\s*["']?(.*?)["']?\s*>""", re.I)
IF_PATH = re.compile(r"%\{REQUEST_URI\}\s*=~\s*m?(\W)(.*)\1i?", re.I).fullmatch
REFUSING = re.compile(r"\[(?:.*,)?(?:f|forbidden|g|gone|r=4\d\d)(?:,.*)?\]", re.I).fullmatch
ANY_FILE = re.compile("")


class Rule(Struct, frozen=True):
    """For the files that a pattern finds: by their names, or else by their addresses."""

    pattern: re.Pattern[str]
    closes: bool | None = None
    robots_tag: str = ""
    detaches: bool = False  # the X-Robots-Tag of the rules before it
    below: str | None = None  # for a pattern of addresses, the start of the path that it does not see


def rules_in_htaccess(text: str, folder: str) -> list[Rule]:
    """`folder` is its path on the host. Within one file and section, a line that closes outweighs one that opens."""
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    rules, marked = list(refusals(lines, folder)), paths_marked_for_password(lines)
    sections: list[Rule | None] = [Rule(ANY_FILE)]  # None where it is not about showing a page
    for line in lines:
        section = sections[-1]
        if found := SECTION.match(line):
            sections = (sections[:-1] or sections) if found[1] else [*sections, section and section_of(found, section)]
        elif section and (header := ROBOTS_HEADER(line.lower())) and not re.search(r"\s\W?(env|expr)=", header[1]):
            rules.append(Rule(section.pattern, robots_tag=header[1].replace('"', ""), below=section.below))
        elif section and CLOSING(line):
            rules += marked or [Rule(section.pattern, True, below=section.below)]
        elif section and OPENING(line):
            rules.append(Rule(section.pattern, False, below=section.below))
    return sorted(rules, key=lambda rule: bool(rule.closes))


def section_of(opening: re.Match[str], outer: Rule) -> Rule | None:
    kind, argument = opening[2].lower(), opening[4]
    if kind.startswith("limit"):
        return outer if ("GET" in argument.upper()) is (kind == "limit") else None
    if kind.startswith("files"):  # Apache's wildcards have [ranges], as fnmatch's do
        return Rule(compiled(argument if opening[3] or kind == "filesmatch" else f"^{translate(argument)}"))
    path = IF_PATH(argument)  # any other condition is on the visitor
    return Rule(compiled(path[2]), below="") if path else None


def refusals(lines: list[str], folder: str) -> Iterator[Rule]:
    """The lines that turn every visitor away from some addresses."""
    for before, line in zip(["", *lines], lines, strict=False):
        name, *words = [word.strip('"') for word in line.split()]
        if name.lower() == "rewriterule" and words[2:] and REFUSING(words[2]) and "rewritecond" not in before.lower():
            yield Rule(compiled(words[0]), True, below=folder)
        elif name.lower() in ("redirect", "redirectmatch") and words[1:] and re.fullmatch(r"4\d\d|gone", words[0]):
            pattern = words[1] if name.lower() == "redirectmatch" else rf"^{re.escape(words[1].rstrip('/'))}(/|$)"
            yield Rule(compiled(pattern), True, below="")


def paths_marked_for_password(lines: list[str]) -> list[Rule]:
    """With "SetEnvIf Request_URI ^/a/ auth" and "Deny from env=auth", only those addresses ask for one."""
    denied = re.findall(r"^deny\s+from\s+env=(\w+)", "\n".join(lines), re.I | re.M)
    marks = re.findall(r'^setenvif\w*\s+request_uri\s+"?([^"\s]+)"?\s+(\w+)', "\n".join(lines), re.I | re.M)
    return [Rule(compiled(pattern), True, below="") for pattern, name in marks if name in denied]


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error:  # Apache knows more syntax, and it may be closing any file
        return ANY_FILE
