"""The one reading of robots.txt: its groups, the sitemaps that it names, and to whom it closes an address."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from protego import Protego

# Each one's main crawler, with the names that it answers to, the most particular first.
SEARCH_ENGINES = {
    "Googlebot": ("googlebot",),
    "Bingbot": ("bingbot",),
    "YandexBot": ("yandexbot", "yandex"),
    "DuckDuckBot": ("duckduckbot",),
    "Baiduspider": ("baiduspider",),
    "Applebot": ("applebot",),
    "Slurp": ("slurp",),
}
OUR_AGENT = "Twinmap"
USER_AGENT = re.compile(r"user[- ]?agent", re.I).fullmatch
DIRECTIVE = re.compile(r"^[ \t]*(user[- ]?agent|allow|disallow)[ \t]*:", re.I | re.M)


class Group(Struct):
    agents: dict[str, int] = {}  # names in lower case, each with its line
    rules: list[str] = []  # its Allow and Disallow lines
    delay: float = 0

    @property
    def closes_something(self) -> bool:
        lines = (rule.partition("#")[0].replace(":", " ", 1).lower().split() for rule in self.rules)
        return any(len(words) > 1 and words[0] != "allow" for words in lines)


class Robots:
    """As RFC 9309 reads it: only a rule ends a run of User-agent lines, and a name must match whole.

    Protego does neither, so it is given only the rules that bind one crawler.
    """

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.groups: list[Group] = []
        self.others: list[tuple[str, str, int]] = []  # every other key, with its value as written and its line
        for number, line in enumerate(text.splitlines(), 1):
            key, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            self.read_line(key.lower(), value, line, number)
        self.closes_something = any(group.closes_something for group in self.groups)
        self.parsed: dict[str, Protego] = {}
        named = {agent for group in self.groups for agent in group.agents}
        # The name of the group that each crawler obeys.
        self.obeyed = {
            crawler: next(filter(named.__contains__, names), "*")
            for crawler, names in ({"*": ("*",), OUR_AGENT: (OUR_AGENT.lower(),)} | SEARCH_ENGINES).items()
        }

    def read_line(self, key: str, value: str, line: str, number: int) -> None:
        if USER_AGENT(key):
            if not self.groups or self.groups[-1].rules:
                self.groups.append(Group())
            self.groups[-1].agents[value.lower().partition("/")[0].strip()] = number
        elif self.groups and ("llow" in key or key.startswith("dis")):  # crawlers forgive misspellings
            self.groups[-1].rules.append(line)
        elif self.groups and key == "crawl-delay":
            with suppress(ValueError):
                self.groups[-1].delay = max(0, float(value))
        elif key:
            self.others.append((key, value, number))

    @property
    def sitemaps(self) -> list[tuple[str, int]]:
        """Each as written, with its line."""
        return [(value, line) for key, value, line in self.others if key == "sitemap"]

    @property
    def delay(self) -> float:
        """The seconds that we are to leave between two requests."""
        return max((group.delay for group in self.groups if self.obeyed[OUR_AGENT] in group.agents), default=0)

    def allows(self, url: str, crawler: str = OUR_AGENT) -> bool:
        return not self.closes_something or self.group_allows(self.obeyed[crawler], url)

    def group_allows(self, name: str, url: str) -> bool:
        if name not in self.parsed:
            from protego import Protego

            rules = (rule for group in self.groups if name in group.agents for rule in group.rules)
            self.parsed[name] = Protego.parse("\n".join(("User-agent: *", *rules)))
        return self.parsed[name].can_fetch(url, "*")

    def closed_to(self, url: str) -> list[str]:
        """Those of `*` and the search engines that may not fetch the address."""
        if not self.closes_something:
            return []
        crawlers = ("*", *SEARCH_ENGINES)
        is_open = {name: self.group_allows(name, url) for name in set(map(self.obeyed.__getitem__, crawlers))}
        return [crawler for crawler in crawlers if not is_open[self.obeyed[crawler]]]

    def is_closed(self, url: str) -> bool:
        """To all crawlers, the search engines too. Such a page belongs in no sitemap."""
        return not self.allows(url, "*") and len(self.closed_to(url)) > len(SEARCH_ENGINES)

    def is_closed_by_grouping(self, url: str) -> bool:
        """Whether a line such as Crawl-delay seems to end the group of *, which really runs on into one that closes."""
        from protego import Protego

        return not self.allows(url, "*") and Protego.parse(self.text).can_fetch(url, "*")


def make_disallow_check(rules: str, base_url: str) -> Callable[[str], bool] | None:
    """Tells whether an href is closed to all crawlers. None where the rules close nothing."""
    robots = Robots(rules)
    return (lambda href: robots.is_closed(base_url + href)) if robots.closes_something else None


def joined(blocks: Iterable[str]) -> str:
    """Files of rules, one after the other, each meaning what it did alone."""
    return "\n\n".join(map(with_last_group_ended, dict.fromkeys(filter(None, map(str.strip, blocks)))))


def with_last_group_ended(rules: str) -> str:
    """A last group with no rule would take on those of whatever group came next."""
    directives = DIRECTIVE.findall(rules)
    return f"{rules}\nDisallow:" if directives and directives[-1].lower().startswith("user") else rules
