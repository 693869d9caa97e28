"""The owner's robots rules: where they are, how several files join, and which pages they close."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from protego import Protego

SEARCH_ENGINES = ("Googlebot", "Bingbot", "YandexBot", "DuckDuckBot", "Baiduspider", "Applebot", "Slurp")
USER_AGENT = re.compile(r"user[- ]?agent", re.I).fullmatch
DIRECTIVE = re.compile(r"^[ \t]*(user[- ]?agent|allow|disallow)[ \t]*:", re.I | re.M)


def joined(blocks: Iterable[str]) -> str:
    """Files of rules, one after the other, each meaning what it did alone."""
    return "\n\n".join(map(with_last_group_ended, dict.fromkeys(filter(None, map(str.strip, blocks)))))


def with_last_group_ended(rules: str) -> str:
    """A last group with no rule would take on those of whatever group came next."""
    directives = DIRECTIVE.findall(rules)
    return f"{rules}\nDisallow:" if directives and directives[-1].lower().startswith("user") else rules


def make_disallow_check(rules: str, base_url: str) -> Callable[[str], bool] | None:
    """Tells whether an href is closed to all crawlers, the search engines too. None where the rules close nothing."""
    if not re.search(r"^[ \t]*d\w+[ \t:]+[^\s#:]", rules, re.I | re.M):
        return None
    parsed = parse_rules(rules)
    agents = ("*", *(name for name in SEARCH_ENGINES if name[:6].lower() in rules.lower()))
    return lambda href: not any(parsed.can_fetch(base_url + href, agent) for agent in agents)


class Group(Struct):
    agents: dict[str, int] = {}  # names in lower case, each with its line
    rules: list[str] = []  # its Allow and Disallow lines


def groups_of(rules: str) -> list[Group]:
    """As RFC 9309 reads them: only a rule ends a run of User-agent lines, and a version is no part of a name."""
    groups: list[Group] = []
    for number, line in enumerate(rules.splitlines(), 1):
        key, _, value = (part.strip().lower() for part in line.partition("#")[0].partition(":"))
        if USER_AGENT(key):
            if not groups or groups[-1].rules:
                groups.append(Group())
            groups[-1].agents[value.partition("/")[0].strip()] = number
        elif groups and ("llow" in key or key.startswith("dis")):  # crawlers forgive misspellings
            groups[-1].rules.append(line)
    return groups


def parse_rules(rules: str) -> "Protego":
    """Protego would end a group at any line, so it is given only the agents and the rules."""
    from protego import Protego

    lines = []
    for group in groups_of(rules):
        lines += [*(f"User-agent: {agent}" for agent in group.agents), *group.rules]
    return Protego.parse("\n".join(lines))


def is_closed_by_grouping(rules: str, url: str) -> bool:
    """Whether a line such as Crawl-delay seems to end the group of *, which really runs on into one that closes."""
    from protego import Protego

    return Protego.parse(rules).can_fetch(url, "*") and not parse_rules(rules).can_fetch(url, "*")


START = "# Start of the part that Twinmap writes"
END = "# End of the part that Twinmap writes"


def foreign_rules(robots: str) -> str:
    return re.sub(f"{START}\n.*?{END}", "", robots, flags=re.S).strip()
