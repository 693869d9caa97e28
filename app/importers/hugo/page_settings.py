"""Turns Hugo's permalinks, disabled kinds, cascades and date rules into our own."""

from collections.abc import Iterator
from typing import Any

from ...model.settings import DateKeys
from ...model.text.globs import matches
from ..values import is_on, items, table, words

KINDS = ("home", "page", "section", "taxonomy", "term")
ALIASES = {"publishdate": ("pubdate", "published"), "expirydate": ("unpublishdate",), "lastmod": ("modified",)}


def languages_of(target: dict[str, Any]) -> str:
    """The glob pattern for the languages that a mount or a page matcher names; "" for all."""
    codes = items(target.get("lang") or table(table(target.get("sites")).get("matrix")).get("languages"))
    return f"{{{','.join(words(code).strip('{}') for code in codes)}}}" if codes else ""


def applies(target: dict[str, Any], language: str) -> bool:
    return matches(languages_of(target), language) and matches(words(target.get("environment")), "production")


def within(section: str) -> str:
    return "/*" if section == "/" else f"/{section.strip('/')}{{,/**}}"


def url_rules(own: dict[str, Any], language: str, site: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The rules of one language."""

    def rule(**values: Any) -> dict[str, Any]:
        return {"language": language, **values}

    disabled = {words(kind).lower() for kind in items(own.get("disablekinds"))}
    for kind in KINDS:
        formats = [words(name).lower() for name in items(table(own.get("outputs")).get(kind))]
        if kind in disabled or (formats and "html" not in formats):
            yield rule(kind=kind, render=False)
    ugly = own.get("uglyurls")
    yield from (rule(path=within(name), url_style="html") for name, on in table(ugly).items() if is_on(on))
    if is_on(ugly) != is_on(site.get("uglyurls")):
        yield rule(url_style="html" if is_on(ugly) else "directory")
    permalinks = own.get("permalinks")
    for entry in map(table, permalinks) if isinstance(permalinks, list) else ():
        if applies(target := table(entry.get("target")), language):
            yield rule(
                path=words(target.get("path")), kind=words(target.get("kind")), pattern=words(entry.get("pattern"))
            )
    for key, value in sorted(table(permalinks).items(), key=lambda pair: not isinstance(pair[1], dict)):
        kind, patterns = (key, value) if isinstance(value, dict) else ("{page,term}", {key: value})
        for section, pattern in patterns.items():
            path = f"/{section}/**" if kind in ("page", "{page,term}") and section != "/" else within(section)
            yield rule(path=path, kind=kind, pattern=words(pattern))


def cascades(own: dict[str, Any], language: str) -> Iterator[dict[str, Any]]:
    for rules in map(table, items(own.get("cascade"))):
        if applies(target := table(rules.get("target") or rules.get("_target")), language):
            values = {key: value for key, value in rules.items() if key not in ("params", "_target", "target")}
            if values:
                yield values | {
                    "target": {key: words(target.get(key)) for key in ("path", "kind")} | {"lang": language}
                }
    if is_on(table(own.get("sitemap")).get("disable")):
        yield {"sitemap": False, "target": {"lang": language}}


def date_keys(site: dict[str, Any]) -> dict[str, list[str]]:
    found = {}
    for ours, theirs in (("date", "date"), ("publish", "publishdate"), ("expiry", "expirydate")):
        keys: list[str] = []
        for key in (words(key).lower() for key in items(table(site.get("frontmatter")).get(theirs))):
            if key != ":git" or is_on(site.get("enablegitinfo")):
                keys += getattr(DateKeys(), ours) if key == ":default" else (key, *ALIASES.get(key, ()))
        if keys:
            found[ours] = list(dict.fromkeys(keys))
    return found
