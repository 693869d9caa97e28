"""Reads Hugo's settings."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ...model.problems import Failure, Problem
from ...model.text.globs import glob_pattern
from .. import Imported
from ..values import holds_markdown, is_on, items, merged, table, web_address, words
from .config_files import Config, project_folder, read_config
from .page_settings import cascades, date_keys, languages_of, url_rules

# config.toml is also Zola's and many programs', so it is Hugo's only with one of these.
OWN_KEYS = frozenset(("baseurl", "languagecode", "defaultcontentlanguage", "contentdir", "permalinks", "disablekinds"))
SITE_WIDE = ("disablePathToLower", "removePathAccents", "buildFuture", "buildExpired", "frontmatter", "ignoreFiles")
TAXONOMIES = {"tag": "tags", "category": "categories"}


def read(root: str, file: str, is_named: bool) -> Imported | None:
    is_sure = is_named or file.startswith("hugo.") or os.path.isdir(os.path.join(root, "archetypes"))
    try:
        config = read_config(root, file)
    except Failure:
        if is_sure or file == "config/_default":
            raise
        return None
    site, home = config.values, project_folder(file)
    if not is_sure and file != "config/_default":
        has_content = "contentdir" in site or "languages" in site or os.path.isdir(os.path.join(root, "content"))
        if OWN_KEYS.isdisjoint(site) or not has_content:
            return None
    languages, disabled = languages_in(site)
    refusals = list(unsupported(config, languages))
    ignored = [words(pattern) for pattern in items(site.get("ignorefiles"))]
    if not all(map(compiles, ignored)):
        refusals.append(config.refusal("ignoreFiles", "holds a pattern in a syntax of Go's own"))
    ignored = [*filter(compiles, ignored), r"/#[^/]*$"]
    ignored += (rf"(?i)\.{re.escape(code)}\.(md|markdown)$" for code in disabled)
    folders = {code: path_in(home, own.get("contentdir") or "content") for code, own in languages.items()}
    folders |= mounted_folders(root, home, config, languages, ignored, refusals)
    first, main = next(iter(languages.items()))
    static = path_in(home, next(iter(items(site.get("staticdir"))), "static"))
    values = {
        "base_url": web_address(main.get("baseurl")),
        "title": words(main.get("title")),
        "description": description_of(main),
        "content": folders[first],
        "languages": list(languages),
        "language": {
            code: {
                "title": words(own.get("title")) if code != first else "",
                "description": description_of(own) if code != first else "",
                "content": folders[code] if folders[code] != folders[first] else "",
                "code": locale_of(own if code == first else table(site["languages"][code])),
            }
            for code, own in languages.items()
        },
        "first_language_at_root": not is_on(site.get("defaultcontentlanguageinsubdir")),
        "language_from": ["suffix"],
        "timezone": words(main.get("timezone")) or "UTC",
        "static": static if static != "." and os.path.isdir(os.path.join(root, static)) else "",
        "index_names": ["index.md", "_index.md"],
        "bundles": True,
        "hide_underscored": False,
        "exclude_regex": ignored,
        "slugs": "clean" if is_on(site.get("disablepathtolower")) else "lower",
        "strip_accents": is_on(site.get("removepathaccents")),
        "literal_urls": True,
        "url_style": "html" if is_on(site.get("uglyurls")) else "directory",
        "url_rules": [rule for code, own in languages.items() for rule in url_rules(own, code, site)],
        "taxonomies": [words(name).lower() for name in table(main.get("taxonomies", TAXONOMIES)).values()],
        "cascade": [rules for code, own in languages.items() for rules in cascades(own, code)],
        "date_keys": date_keys(site),
        "scheduled_by": "nothing" if is_on(site.get("buildfuture")) else "publish-date",
        "hide_expired": not is_on(site.get("buildexpired")),
    }
    return Imported(file, values, tuple(refusals))


def path_in(home: str, path: Any) -> str:
    return posixpath.normpath(posixpath.join(home, words(path).replace("\\", "/")))


def description_of(own: dict[str, Any]) -> str:
    return words(table(own.get("params")).get("description"))


def locale_of(own: dict[str, Any]) -> str:
    return words(own.get("locale") or own.get("languagecode"))


def compiles(pattern: str) -> bool:
    try:
        return "[:" not in pattern and bool(re.compile(pattern))
    except re.error:
        return False


def languages_in(site: dict[str, Any]) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """All the settings of each language that is built, the default one first; and the codes of the disabled ones."""
    given = {code: table(own) for code, own in table(site.get("languages")).items()}
    off = [words(code).lower() for code in items(site.get("disablelanguages"))]
    off += (code for code, own in given.items() if is_on(own.get("disabled")))
    weights = {code: int(w) if (w := words(own.get("weight"))).isdecimal() else 0 for code, own in given.items()}
    codes = sorted(given.keys() - off, key=lambda code: (not weights[code], weights[code], code))
    first = words(site.get("defaultcontentlanguage")).lower() or ("en" if "en" in codes or not codes else codes[0])
    return {code: merged(site, given.get(code, {})) for code in (first, *codes)}, off


def mounted_folders(
    root: str,
    home: str,
    config: Config,
    languages: dict[str, dict[str, Any]],
    ignored: list[str],
    refusals: list[Problem],
) -> dict[str, str]:
    """Each language's content folder, where mounts name one. Adds to `ignored` and `refusals`."""
    folders: dict[str, str] = {}
    first, others = next(iter(languages)), []
    for mount in map(table, items(table(config.values.get("module")).get("mounts"))):
        source, target = path_in(home, mount.get("source")), path_in("", mount.get("target")).strip("/")
        named = languages_of(mount) or first
        codes = [code for code in languages if glob_pattern(named).fullmatch(code)]
        if target.partition("/")[0] != "content" or not codes or not holds_markdown(root, source):
            continue
        globs = [words(glob) for glob in items(mount.get("files"))]
        left_out = [*map(words, items(mount.get("excludefiles"))), *(g[2:] for g in globs if g.startswith("! "))]
        ignored += (f"^/{re.escape(source)}/{glob_pattern(glob.lstrip('/')).pattern}$" for glob in left_out)
        if mount.get("includefiles") or not all(glob.startswith("! ") or glob == "**" for glob in globs):
            refusals.append(config.refusal("module.mounts", "picks only some of a folder's files"))
        if target == "content" and not codes[1:] and codes[0] not in folders and source not in folders.values():
            folders[codes[0]] = source
        else:
            others.append((codes[0], source, target))
    if any(source != target.replace("content", folders.get(code, "\0"), 1) for code, source, target in others):
        refusals.append(config.refusal("module.mounts", "puts pages from several folders together"))
    return {code: folders.get(code, folders[first]) for code in languages} if first in folders else folders


def unsupported(config: Config, languages: dict[str, dict[str, Any]]) -> Iterator[Problem]:
    site = config.values
    if len(languages) > 1 and any("baseurl" in table(own) for own in site["languages"].values()):
        yield config.refusal("languages.baseURL", "gives each language a host of its own")
    for key in SITE_WIDE:
        if any(own.get(key.lower()) != site.get(key.lower()) for own in languages.values()):
            yield config.refusal(f"languages.{key}", "differs between languages")
    for key in ("versions", "roles"):
        if len(table(site.get(key))) > 1 or is_on(site.get(f"defaultcontent{key[:-1]}insubdir")):
            yield config.refusal(key, "publishes pages under further folders")
    if items(site.get("rendersegments")):
        yield config.refusal("renderSegments", "builds only a part of the site")
    html = table(table(site.get("outputformats")).get("html"))
    is_moved = words(html.get("path")) or words(html.get("basename", "index")) != "index"
    if is_moved or is_on(html.get("ugly")) or (is_on(html.get("nougly")) and site.get("uglyurls")):
        yield config.refusal("outputFormats", "changes where HTML pages are written")
    if items(table(table(site.get("mediatypes")).get("text/html")).get("suffixes"))[:1] not in ([], ["html"]):
        yield config.refusal("mediaTypes", "changes the ending of HTML files")
