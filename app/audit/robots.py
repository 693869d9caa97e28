"""Reads and checks robots.txt, and says to whom it closes a URL."""

import codecs
from typing import IO

from msgspec import Struct
from protego import Protego

from ..model.protocol import MAX_ROBOTS_BYTES
from ..model.robots import groups_of, is_closed_by_grouping, parse_rules
from .document import is_html
from .findings import Log
from .urls import check_url

SEARCH_ENGINES = ("Googlebot", "Bingbot", "YandexBot")


class Robots(Struct, frozen=True):
    sitemaps: dict[str, int] = {}  # normal URLs, with their lines
    rules: Protego | None = None

    def closed_to(self, url: str) -> list[str]:
        """Those of `*` and the search engines that may not fetch the URL."""
        rules = self.rules
        return [agent for agent in ("*", *SEARCH_ENGINES) if not rules.can_fetch(url, agent)] if rules else []

    def allows(self, url: str) -> bool:
        """Whether a crawler with no group of its own, such as the audit, may fetch the URL."""
        return not self.rules or self.rules.can_fetch(url, "*")


def named(agents: list[str]) -> str:
    """The result of `closed_to`, for a message."""
    if "*" not in agents:
        return ", ".join(agents)
    spared = [engine for engine in SEARCH_ENGINES if engine not in agents]
    return f"all crawlers but {', '.join(spared)}" if spared else "crawlers"


def read_robots(body: IO[bytes], log: Log) -> Robots:
    data = body.read(MAX_ROBOTS_BYTES + 1)
    if is_html(data.partition(b"#")[0]):
        log.error("robots", 0, "robots.txt is an HTML page", "serve it as plain text")
        return Robots()
    if len(data) > MAX_ROBOTS_BYTES:
        log.error("robots", 0, f"robots.txt is over {MAX_ROBOTS_BYTES // 1024} KiB, and crawlers ignore the rest")
    if data.startswith(codecs.BOM_UTF8):
        log.error("robots", 1, "a byte order mark hides the first line from some crawlers", "save it without BOM")
    text = data[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace")
    sitemaps: dict[str, int] = {}
    for line, content in enumerate(text.splitlines(), 1):
        name, _, value = (part.strip() for part in content.partition("#")[0].partition(":"))
        if name.lower() == "sitemap":
            if url := check_url(value, line, log, "sitemap-line"):
                sitemaps.setdefault(url, line)
        elif name.lower() == "host":
            log.warning("robots", line, "Host: is retired", "remove it, and redirect the other hosts instead")
    return Robots(sitemaps, parse_rules(text) if _check_groups(text, log) else None)


def _check_groups(text: str, log: Log) -> bool:
    """Reports groups that do not mean what they seem to. Says whether any rule closes anything."""
    groups = groups_of(text)
    closing = [group for group in groups if any(map(_closes, group.rules))]
    if general := next((group for group in closing if "*" in group.agents), None):
        if is_closed_by_grouping(text, "/"):
            message = "the group of * has no Allow or Disallow of its own, so it takes those of the next group"
            log.warning("robots", general.agents["*"], message, "end it with an empty Disallow: line")
        ruled = {agent for group in groups if group.rules for agent in group.agents}
        for agent, line in groups[-1].agents.items():
            if agent not in ruled:
                message = (
                    f"the group for {agent} has no Allow or Disallow, so it lifts every rule of * for that crawler"
                )
                log.warning("robots", line, message, "repeat the rules in this group")
    return bool(closing)


def _closes(rule: str) -> bool:
    words = rule.partition("#")[0].replace(":", " ", 1).lower().split()
    return len(words) > 1 and words[0] != "allow"
