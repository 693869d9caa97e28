"""Writes robots.txt: the owner's text as it stands, and below it our own part."""

from ...model.problems import Problem, warning
from ...model.robots import with_last_group_ended
from ...model.robots_part import MARKER, OPEN_TO_ALL, SITEMAP_LINE, joined_with_part, text_of
from ...model.settings import Settings
from ...model.site import Site
from ...model.urls import encode_external


def robots_txt(site: Site, has_sitemap: bool) -> bytes:
    settings, owners = site.settings, site.options.owners_robots
    ours = f"{settings.base_url}/sitemap.xml"
    if not has_sitemap:
        owners = SITEMAP_LINE.sub(lambda line: b"" if line[1] == ours.encode() else line[0], owners)
    named = set(map(text_of, SITEMAP_LINE.findall(owners)))
    wanted = [*([ours] if has_sitemap else []), *map(encode_external, settings.sitemap.extra)]
    sitemaps = "\n".join(f"Sitemap: {url}" for url in dict.fromkeys(wanted) if url not in named)
    # Another tool may have copied the site's own file into the folder.
    is_copied = lines_of(site.robots_rules) in lines_of(text_of(owners))
    rules = "" if is_copied else without_repeats(site.robots_rules, {ours, *named, *wanted})
    if rules:
        typed = text_of(owners).strip()
        rules = f"{with_last_group_ended(typed).removeprefix(typed)}\n{rules}".strip()
    part = "\n\n".join(filter(None, (rules or ("" if owners else OPEN_TO_ALL), sitemaps)))
    return joined_with_part(owners, part) if part else owners


def lines_of(text: str) -> str:
    return "".join(f"\n{line.strip()}" for line in text.splitlines() if line.strip()) + "\n"


def without_repeats(rules: str, named: set[str]) -> str:
    """Without the sitemaps that are named elsewhere, and our markers: an owner may start from a copy of our file."""
    kept = []
    for line in MARKER.sub(b"", rules.encode()).splitlines():
        url = text_of(found[1]) if (found := SITEMAP_LINE.match(line)) else ""
        if not url or url not in named:
            kept.append(line)
        named.add(url)
    return text_of(b"\n".join(kept)).strip()


def robots_notes(settings: Settings) -> list[Problem]:
    if not settings.base_path:
        return []
    host = settings.base_url.removesuffix(settings.base_path)
    message = f"crawlers read robots.txt only at the host's root, and this site lies in {settings.base_path}/"
    hint = f"add this line to {host}/robots.txt: Sitemap: {settings.base_url}/sitemap.xml"
    return [warning("robots", settings.origin.file, message, hint)]
