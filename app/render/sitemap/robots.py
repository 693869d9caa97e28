"""Writes robots.txt, and tells another tool's rules from our own in one that is already there."""

import re

from ...model.problems import Problem, warning
from ...model.robots import END, START, joined, with_last_group_ended
from ...model.settings import Settings
from ...model.site import Site
from ...model.urls import encode_external

SITEMAP_LINE = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+).*\n?", re.I | re.M)


def robots_txt(site: Site, has_sitemap: bool) -> bytes:
    settings = site.settings
    ours = f"{settings.base_url}/sitemap.xml"
    extra = [encode_external(url) for url in settings.sitemap.extra]
    named = {ours, *extra}

    def once(line: re.Match[str]) -> str:
        is_repeat = line[1] in named
        named.add(line[1])
        return "" if is_repeat else line[0]

    foreign = joined([site.options.foreign_rules])
    if foreign == site.robots_rules:  # the other tool only copied the owner's file
        foreign = ""
    foreign, rules = (SITEMAP_LINE.sub(once, text).strip() for text in (foreign, unmarked(site.robots_rules)))
    sitemaps = "\n".join(f"Sitemap: {url}" for url in dict.fromkeys([ours, *extra] if has_sitemap else extra))
    own = "\n\n".join(filter(None, (rules or ("" if foreign else "User-agent: *\nDisallow:"), sitemaps)))
    return f"{with_last_group_ended(foreign)}\n\n{START}\n{own}\n{END}\n".lstrip().encode()


def unmarked(rules: str) -> str:
    """An owner may start from a copy of our own file."""
    return rules.replace(START, "").replace(END, "")


def robots_notes(settings: Settings) -> list[Problem]:
    if not settings.base_path:
        return []
    host = settings.base_url.removesuffix(settings.base_path)
    message = f"crawlers read robots.txt only at the host's root, and this site lies in {settings.base_path}/"
    hint = f"add this line to {host}/robots.txt: Sitemap: {settings.base_url}/sitemap.xml"
    return [warning("robots", settings.origin.file, message, hint)]
