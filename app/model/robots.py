"""The owner's robots rules: where they are, how several files join, and which pages they close."""

import re
from collections.abc import Callable, Iterable

DIRECTIVE = re.compile(r"^[ \t]*(user[- ]?agent|allow|disallow)[ \t]*:", re.I | re.M)


def joined(blocks: Iterable[str]) -> str:
    """Files of rules, one after the other, each meaning what it did alone."""
    return "\n\n".join(map(with_last_group_ended, dict.fromkeys(filter(None, map(str.strip, blocks)))))


def with_last_group_ended(rules: str) -> str:
    """A last group with no rule would take on those of whatever group came next."""
    directives = DIRECTIVE.findall(rules)
    return f"{rules}\nDisallow:" if directives and directives[-1].lower().startswith("user") else rules


def make_disallow_check(rules: str, base_url: str) -> Callable[[str], bool] | None:
    """Tells whether an href is closed to all crawlers. None where the rules close nothing."""
    if not re.search(r"^[ \t]*d\w+[ \t:]+[^\s#:]", rules, re.I | re.M):
        return None
    from protego import Protego

    parsed = Protego.parse(rules)
    return lambda href: not parsed.can_fetch(base_url + href, "*")


START = "# Start of the part that Twinmap writes"
END = "# End of the part that Twinmap writes"


def foreign_rules(robots: str) -> str:
    return re.sub(f"{START}\n.*?{END}", "", robots, flags=re.S).strip()
