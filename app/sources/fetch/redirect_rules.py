"""Reads a folder's _redirects file, by which Netlify, Cloudflare Pages and GitLab Pages redirect."""

from urllib.parse import unquote

from msgspec import Struct

STATUSES = ("301", "302", "303", "307", "308")


class Rule(Struct, frozen=True):
    line: int
    target: str
    is_forced: bool  # it holds even where there is a file


class RedirectRules:
    """Rewrites, and rules that depend on a query, a host or the visitor, are passed over."""

    def __init__(self, text: str) -> None:
        self.exact: dict[tuple[str, ...], Rule] = {}
        self.patterns: list[tuple[tuple[str, ...], Rule]] = []
        for number, line in enumerate(text.splitlines()):
            match line.partition(" #")[0].split():
                case [old, new, *rest] if old[0] == "/" and " ".join(rest).rstrip("!") in ("", *STATUSES):
                    rule = Rule(number, new, line.partition(" #")[0].rstrip().endswith("!"))
                    if old.endswith("*") or "/:" in old:
                        self.patterns.append((_steps(old), rule))
                    else:
                        self.exact.setdefault(_steps(old), rule)

    def target(self, path: str, *, has_file: bool = False) -> str | None:
        """Where a path from the host's root is sent by the first rule that matches, as that rule writes it."""
        steps = _steps(path.partition("?")[0]) if self.exact or self.patterns else ()
        rule, values = self.exact.get(steps), {}
        for pattern, other in self.patterns:
            if rule and rule.line < other.line:
                break
            if (found := _placeholders(pattern, steps, path.endswith("/"))) is not None:
                rule, values = other, found
                break
        if rule is None or (has_file and not rule.is_forced):
            return None
        target = rule.target
        for name in sorted(values, key=len, reverse=True):
            target = target.replace(name, values[name])
        return target


def _steps(path: str) -> tuple[str, ...]:
    return tuple(unquote(path).strip("/").split("/"))


def _placeholders(pattern: tuple[str, ...], steps: tuple[str, ...], has_slash: bool) -> dict[str, str] | None:
    """What each :name and the closing * stand for, or None if the path does not match."""
    values: dict[str, str] = {}
    for at, wanted in enumerate(pattern):
        if wanted.endswith("*"):
            rest = "/".join((*steps[at:], "") if has_slash else steps[at:])
            return values | {":splat": rest[len(wanted) - 1 :]} if rest.startswith(wanted[:-1]) else None
        if at < len(steps) and wanted.startswith(":"):
            values[wanted] = steps[at]
        elif steps[at : at + 1] != (wanted,):
            return None
    return values if len(steps) == len(pattern) else None
