"""Writes llms.txt: the listed pages of the first language, as Markdown."""

import re
from collections.abc import Iterable

from ...model.site import Page, Site, descend

MARKUP = re.compile(r"[\\`*_\[\]<>&]")


def llms_txt(site: Site) -> bytes:
    lines = []
    if home := next((home for home in site.homes.values() if home.size), None):
        lines = [f"# {escaped(site.title(home.language))}", ""]
        if home.description:
            lines += [f"> {escaped(home.description)}", ""]
        loose = [page for page in home.children if not page.children]
        lines += section(site, home.title, [home, *loose])
        for top in home.children:
            if top.children:
                lines += section(site, top.title, descend([top]))
    return "\n".join(lines).encode()


def section(site: Site, title: str, pages: Iterable[Page]) -> list[str]:
    links = []
    for page in pages:
        if page.visibility.in_sitemap:
            link = f"- [{escaped(page.title)}]({site.settings.base_url}{page.href})"
            links.append(f"{link}: {escaped(page.description)}" if page.description else link)
    return [f"## {escaped(title)}", "", *links, ""] if links else []


def escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", text)
