"""Finds what pages lack: a description, a title of their own, a date, a translation."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from ..model.problems import Problem, warning
from ..model.site import Page, Site
from ..model.wording import counted

NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ](?=/|$)|/(?:con|prn|aux|nul|com\d|lpt\d)(?=[./]|$)', re.I).search
MOST_SHARERS = 3
"""A title that more pages share, each in its own folder, is the site's habit: "Exercises", say."""


class Coverage(Struct, frozen=True):
    """How many of the site's pages exist in one language."""

    pages: int
    of: int


def written_pages(site: Site) -> list[Page]:
    return [page for page in site.pages.values() if page.visibility.on_map and page.record.has_body]


def find_gaps(site: Site) -> Iterator[Problem]:
    pages = written_pages(site)
    for page in pages:
        if not page.description:
            hint = "start with a paragraph of prose, or add description: to the front matter"
            yield warning("missing-description", page.record.path, "the page has no description for the map", hint)
        if not page.lastmod and page.visibility.in_sitemap:
            hint = "keep the site in git with its whole history, or add lastmod: to the front matter"
            yield warning("no-date", page.record.path, "the page has no known date for the sitemap", hint)
    yield from unstorable(site)
    yield from duplicate_titles(pages)
    for page, missing in untranslated(site):
        if missing:
            message = f"the page has no translation into {', '.join(missing)}"
            hint = "add one under the same name, or give both the same translation_key"
            yield warning("missing-translation", page.record.path, message, hint)


def unstorable(site: Site) -> Iterator[Problem]:
    """The build would fail there, and so would a checkout of the built folder."""
    sources = {url: page.record.path for url, page in site.pages.items() if page.is_ours}
    sources |= {**site.files, **site.static}
    for url in (*sources, *site.redirects):
        if found := NOT_ON_WINDOWS(url):
            message = f'Windows cannot store the address {url}, because of "{found[0].strip("/")}"'
            file = sources.get(url, site.settings.origin.file)
            yield warning("windows-name", file, message, "rename it, or give it a slug")


def duplicate_titles(pages: list[Page]) -> Iterator[Problem]:
    """One warning for each title that a search result, or a list on the map, would show twice."""
    by_title: dict[tuple[str, str], list[Page]] = {}
    for page in pages:
        if page.visibility.in_sitemap:
            by_title.setdefault((page.language, page.title.casefold()), []).append(page)
    for sharers in by_title.values():
        if len(sharers) < 2:
            continue
        by_folder: dict[str, list[Page]] = {}
        for page in sharers:
            by_folder.setdefault(page.key.rstrip("/").rpartition("/")[0], []).append(page)
        groups = [group for group in by_folder.values() if len(group) > 1]
        if not groups and len(sharers) <= MOST_SHARERS and any(page.kind != "chapter" for page in sharers):
            groups = [sharers]
        for first, second, *others in groups:
            more = f" and {counted(len(others), 'other page')}" if others else ""
            message = f'the title "{second.title}" is also that of {first.record.path}{more}'
            yield warning("duplicate-title", second.record.path, message, "give each page a title that tells it apart")


def untranslated(site: Site) -> Iterator[tuple[Page, list[str]]]:
    """Each page once, as its first version, with the languages that it lacks."""
    languages = site.settings.languages
    for page in written_pages(site) if languages[1:] else ():
        versions = [version for version in site.translations.get(page.url, (page,)) if not version.is_generated]
        if page is next((version for version in versions if version.visibility.on_map), None):
            present = {version.language for version in versions}
            yield page, [language for language in languages if language not in present]


def coverage(site: Site) -> dict[str, Coverage]:
    gaps = [missing for _, missing in untranslated(site)]
    lacking = Counter(language for missing in gaps for language in missing)
    return {code: Coverage(len(gaps) - lacking[code], len(gaps)) for code in site.settings.languages if gaps}
