"""Reads and checks robots.txt, and says to whom it closes a URL."""

import codecs
import re
from typing import IO

from msgspec import Struct
from protego import Protego

from ..model.protocol import MAX_ROBOTS_BYTES
from .document import is_html
from .findings import Log
from .urls import check_url

SEARCH_ENGINES = ("Googlebot", "Bingbot", "Yandex")


class Robots(Struct, frozen=True):
    sitemaps: dict[str, int] = {}  # normal URLs, with their lines
    rules: Protego | None = None

    def closed_to(self, url: str) -> list[str]:
        """Those of `*` and the search engines that may not fetch the URL."""
        rules = self.rules
        return [agent for agent in ("*", *SEARCH_ENGINES) if not rules.can_fetch(url, agent)] if rules else []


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
    groups: list[tuple[dict[str, int], list[tuple[str, str]]]] = []  # agents with their lines, then rules
    for line, content in enumerate(re.split(r"\r\n?|\n", text), 1):
        name, _, value = (part.strip() for part in content.partition("#")[0].partition(":"))
        name = name.lower()
        if name == "sitemap":
            if url := check_url(value, line, log, "sitemap-line"):
                sitemaps.setdefault(url, line)
        elif name == "host":
            log.warning("robots", line, "Host: is retired", "remove it, and redirect the other hosts instead")
        elif name == "user-agent":
            if not groups or groups[-1][1]:
                groups.append(({}, []))
            groups[-1][0][value.lower()] = line
        elif name and groups:
            groups[-1][1].append((name, value))
    closing = [agents for agents, rules in groups if any(name == "disallow" and value for name, value in rules)]
    if any("*" in agents for agents in closing):
        ruled = {agent for agents, rules in groups if {"allow", "disallow"} & dict(rules).keys() for agent in agents}
        for agent, line in (item for agents, _ in groups for item in agents.items() if item[0] not in ruled):
            message = f"the group for {agent} has no Allow or Disallow, so it lifts every rule of * for that crawler"
            log.warning("robots", line, message, "repeat the rules in this group")
    return Robots(sitemaps, Protego.parse(text) if closing else None)
