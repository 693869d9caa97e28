"""Pairs the versions of a page in different languages."""

from collections.abc import Iterable, Iterator

from ..model.problems import Problem, warning
from ..model.protocol import hreflang
from ..model.settings import Settings
from ..model.site import Page
from ..model.urls import language_root
from ..model.visibility import Visibility


def hreflangs(settings: Settings) -> dict[str, str]:
    """The code of each language that search engines accept. Two languages cannot share one."""
    codes: dict[str, str] = {}
    for language in settings.languages:
        code = hreflang(settings.of_language(language).code or language)
        if code and code != "x-default" and code not in codes.values():
            codes[language] = code
    return codes


def without_hreflang(settings: Settings) -> Iterator[Problem]:
    for language in settings.languages if settings.languages[1:] else ():
        if language not in hreflangs(settings):
            code = settings.of_language(language).code or language
            message = f'search engines do not accept the language code "{code}", so its pages have no hreflang'
            hint = f'if a code such as "pt-BR" or "uz-Latn" fits, set code under [language.{language}]'
            yield warning("hreflang", settings.origin.file, message, hint)


def pair(settings: Settings, pages: Iterable[Page], problems: list[Problem]) -> dict[str, tuple[Page, ...]]:
    """By `translation_key`, else by address within the language, else by the file's name."""
    if not settings.languages[1:]:
        return {}
    roots = {language: language_root(settings, language) for language in settings.languages}

    def within(page: Page) -> str:
        """A host application's page may lie outside its language's folder."""
        root = roots[page.language]
        return page.url[len(root) - 1 :] if page.url.startswith(root) else page.url

    groups: dict[str, dict[str, Page]] = {}
    keyed: dict[str, dict[str, Page]] = {}
    unkeyed = []
    for page in pages:
        if page.visibility is Visibility.REDIRECT:
            continue
        if not (key := page.record.placement.traits.translation_key):
            unkeyed.append(page)
        elif (other := (group := keyed.setdefault(key, {})).setdefault(page.language, page)) is page:
            groups.setdefault(within(page), group)
        else:
            message = f'{other.record.path} has the translation_key "{key}" too, in the same language'
            problems.append(warning("translation", page.record.path, message, "give each page its own key"))
    for page in unkeyed:
        inner = within(page)
        for group in (groups.get(inner, {}), groups.get(page.key, {})):
            if group and page.language not in group:
                break
        else:
            group = {}
        group[page.language] = page
        groups.setdefault(inner, group)
        groups.setdefault(page.key, group)
    paired: dict[str, tuple[Page, ...]] = {}
    for group in (*keyed.values(), *groups.values()):
        if len(group) > 1:
            versions = tuple(group[language] for language in settings.languages if language in group)
            paired.update((page.url, versions) for page in versions)
    return paired
