"""Checks robots.txt."""

import codecs
from typing import IO

from ...model.protocol import MAX_ROBOTS_BYTES
from ...model.robots import SEARCH_ENGINES, Robots
from ...model.robots_part import text_of
from ...sources.html.parser import is_html
from ..findings import Log
from .urls import check_url


def named(agents: list[str]) -> str:
    """The result of `Robots.closed_to`, for a message."""
    if "*" not in agents:
        return ", ".join(agents)
    spared = [engine for engine in SEARCH_ENGINES if engine not in agents]
    return f"all crawlers but {', '.join(spared)}" if spared else "crawlers"


def check_robots(body: IO[bytes], log: Log) -> tuple[Robots, dict[str, int]]:
    """Gives its rules, and the normal address of each sitemap that it names, with its line."""
    data = body.read(MAX_ROBOTS_BYTES + 1)
    if is_html(data.partition(b"#")[0]):
        log.error("robots", 0, "robots.txt is an HTML page", "serve it as plain text")
        return Robots(), {}
    if len(data) > MAX_ROBOTS_BYTES:
        log.error("robots", 0, f"robots.txt is over {MAX_ROBOTS_BYTES // 1024} KiB, and crawlers ignore the rest")
    if data.startswith(codecs.BOM_UTF8):
        log.error("robots", 1, "a byte order mark hides the first line from some crawlers", "save it without BOM")
    robots, sitemaps = Robots(text_of(data[:MAX_ROBOTS_BYTES])), dict[str, int]()
    for key, value, line in robots.others:
        if key == "sitemap" and (url := check_url(value, line, log, "sitemap-line")):
            sitemaps.setdefault(url, line)
        elif key == "host":
            log.warning("robots", line, "Host: is retired", "remove it, and redirect the other hosts instead")
    _check_groups(robots, log)
    return robots, sitemaps


def _check_groups(robots: Robots, log: Log) -> None:
    """Reports groups that do not mean what they seem to."""
    general = next((group for group in robots.groups if group.closes_something and "*" in group.agents), None)
    if general is None:
        return
    if robots.is_closed_by_grouping("/"):
        message = "the group of * has no Allow or Disallow of its own, so it takes those of the next group"
        log.warning("robots", general.agents["*"], message, "end it with an empty Disallow: line")
    ruled = {agent for group in robots.groups if group.rules for agent in group.agents}
    for agent, line in robots.groups[-1].agents.items():
        if agent not in ruled:
            message = f"the group for {agent} has no Allow or Disallow, so it lifts every rule of * for that crawler"
            log.warning("robots", line, message, "repeat the rules in this group")
