"""Reads a folder's _redirects file, by which Netlify, Cloudflare Pages and GitLab Pages redirect."""

import re
import sys
from urllib.parse import quote, unquote

from msgspec import Struct

from ...model.addresses import normal, origin

HOSTS_OWN = "/.netlify/"
STATUS = re.compile(r"([2-5]\d\d)?(!?)").fullmatch
WILDCARD = re.compile(r"(\*|(?<=[/.]):[A-Za-z]\w*)")


class Rule(Struct, frozen=True):
    line: int
    source: str
    target: str
    status: int  # 200 shows the target at the old address, and 404 shows it as an error
    is_forced: bool  # it holds even where there is a file

    @property
    def is_catch_all(self) -> bool:
        """Whether it sends many addresses to one place."""
        return bool(WILDCARD.search(self.source)) and not re.search(r":[A-Za-z]", self.target)


def pattern_of(source: str) -> str:
    """In both of the hosts' files, * stands for anything, and :name for one part of a path."""
    parts = enumerate(WILDCARD.split(source))
    return "".join(("(.*)" if part == "*" else "([^/]+)") if at % 2 else re.escape(unquote(part)) for at, part in parts)


class RedirectRules:
    """Those for the host `site`, given with its scheme. Rules that depend on the visitor are passed over."""

    def __init__(self, text: str, site: str) -> None:
        self.exact: dict[str, Rule] = {}
        self.patterns: list[tuple[re.Pattern[str], Rule]] = []
        for number, line in enumerate(text.splitlines()):
            match line.partition(" #")[0].split():
                case [old, new, *rest] if status := STATUS(" ".join(rest)):
                    if (url := normal(old)) and origin(url) == site:
                        old = url.removeprefix(site)
                    rule = Rule(number, old, new, int(status[1] or 301), bool(status[2]))
                    if old[0] == "/" and WILDCARD.search(old):
                        self.patterns.append((re.compile(pattern_of(old)), rule))
                    elif old[0] == "/":
                        self.exact.setdefault(unquote(old).removesuffix("/"), rule)
                case [old, query, _, *_] if old[0] == "/" and "=:" in query:  # so the answer there is not known
                    self.exact.setdefault(unquote(old).removesuffix("/"), Rule(sys.maxsize, old, HOSTS_OWN, 200, False))

    def first(self, path: str, *, has_file: bool) -> tuple[Rule, str] | None:
        """The rule that counts for a path from the host's root, with its target filled in. A last slash is ignored."""
        if not (self.exact or self.patterns):
            return None
        path = unquote(path.partition("?")[0])
        twin = path[:-1] if path.endswith("/") else f"{path}/"
        rule, values = self.exact.get(path.removesuffix("/")), {}
        for pattern, other in self.patterns:
            if rule and rule.line < other.line:
                break
            if found := pattern.fullmatch(path) or pattern.fullmatch(twin):
                names = (name.replace("*", ":splat") for name in WILDCARD.findall(other.source))
                rule, values = other, dict(zip(names, map(quote, found.groups()), strict=True))
                break
        if rule is None or (has_file and not rule.is_forced):
            return None
        return rule, re.sub(r":[A-Za-z]\w*", lambda name: values.get(name[0], name[0]), rule.target)
