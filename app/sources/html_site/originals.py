"""Matches built pages to the source files that they were made from. A wrong match is worse than none."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from ...disk.paths import is_within
from ...model.names import SOURCE_ENDINGS
from ...model.records import NO_RECORD, Record
from ..html.links import stem_of
from ..walk import NOT_CONTENT

DATE_OR_NUMBER = re.compile(r"(?:^|(?<=/))(?:\d{4}-\d\d-\d\d|\d{1,3})[-_]")
DATED_NAME = re.compile(r"\d{4}-\d\d-\d\d-.+").search
NOT_SOURCES = frozenset(("node_modules", "vendor", "themes", "layouts", "_layouts", "_includes", "archetypes"))
MOST_ENTRIES = 20_000  # folders and sources, and more for a large site. Past that, the folder is not one site's


def source_files(root: str, built: str, pages: int) -> list[str]:
    """The files in a site's folder that a generator may have made pages from."""
    found, seen = list[str](), 0
    for at, folders, names in os.walk(root):
        if is_within(at, built) or (at != root and not NOT_CONTENT.isdisjoint((*folders, *names))):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in NOT_SOURCES)
        prefix = "" if at == root else os.path.relpath(at, root).replace(os.sep, "/") + "/"
        paths = (prefix + name for name in sorted(names) if name.lower().endswith(SOURCE_ENDINGS))
        found += filter(str.isprintable, paths)
        if (seen := seen + len(folders)) + len(found) > MOST_ENTRIES + 20 * pages:
            return []
    return found


def match_sources(
    titles: Mapping[str, str], sources: Mapping[str, Record], file_at: Callable[[str], str | None]
) -> dict[str, Record]:
    """Each file's source: by the address that it asks for, by path, by title, then by name and a like title."""
    if not sources:
        return {}
    urls = {path: url for path, source in sources.items() if (url := source.placement.traits.url).startswith("/")}
    asked = unique(urls, lambda path: file_at(urls[path][1:]) or "")
    found = by_path(titles, sources) | {file: path for file, path in asked.items() if file in titles}
    for page_key, source_key in (
        (lambda file: words(titles[file]), lambda path: words(sources[path].label.title)),
        (lambda file: last_name(stem_of(file)), lambda path: last_name(source_stem(path))),
        (lambda file: dated_name(stem_of(file)), lambda path: dated_name(source_stem(path))),
    ):
        taken = set(found.values())
        if set(map(page_key, titles.keys() - found.keys())).isdisjoint(map(source_key, sources.keys() - taken)):
            continue
        pages, files = unique(titles, page_key), unique(sources, source_key)
        for key in pages.keys() & files.keys():
            file, path = pages[key], files[key]
            if file not in found and path not in taken and may_be_same(file, titles[file], sources[path]):
                found[file] = path
    return {file: sources[path] for file, path in found.items()}


def by_path(titles: Mapping[str, str], sources: Mapping[str, Record]) -> dict[str, str]:
    """A page /a/b/ comes from docs/a/b.md if their titles agree, or if most pages have such a file in docs/."""
    pages = unique(titles, lambda file: f"/{stem_of(file).casefold()}")
    candidates: dict[str, list[tuple[str, str]]] = {}
    for path in sources:
        for folder, rest in splits(source_stem(path)):
            if rest in pages:
                candidates.setdefault(folder, []).append((pages[rest], path))
    ranked = sorted(candidates.values(), key=len, reverse=True)
    best = ranked[0] if ranked and not (ranked[1:] and len(ranked[1]) == len(ranked[0])) else []
    # Any folder has an index or a README, so a few matches count only where the titles agree as well.
    alike = [(file, path) for pairs in ranked for file, path in pairs if may_be_same(file, titles[file], sources[path])]
    sure = best if len(dict(best)) > 2 else list(set(best).intersection(alike))
    return only_matches(alike) | only_matches(sure)


def only_matches(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Without the pages that have several sources, and the sources that have several pages."""
    files, paths = (Counter(pair[side] for pair in set(pairs)) for side in (0, 1))
    return {file: path for file, path in pairs if files[file] == paths[path] == 1}


def source_stem(path: str) -> str:
    stem = posixpath.splitext(path.casefold())[0]
    folder, _, name = stem.rpartition("/")
    return folder if name in ("index", "_index", "readme") else stem


def splits(stem: str) -> Iterator[tuple[str, str]]:
    """ "docs/a" as ("", "/docs/a") and ("docs", "/a"), and so on, each also without numbers such as "01-"."""
    folder, rest, plain = "", stem, DATE_OR_NUMBER.sub("", stem)
    while True:
        yield folder, f"/{rest}"
        if plain != rest:
            yield folder, f"/{plain}"
        if not rest:
            return
        name, _, rest = rest.partition("/")
        folder, plain = f"{folder}/{name}" if folder else name, plain.partition("/")[2]


def last_name(stem: str) -> str:
    return DATE_OR_NUMBER.sub("", stem.casefold().rpartition("/")[2])


def dated_name(stem: str) -> str:
    """The same for the page 2021/03/04/news and the source _posts/2021-03-04-news."""
    return found[0] if (found := DATED_NAME(stem.casefold().replace("/", "-"))) else ""


def words(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))


def may_be_same(file: str, title: str, source: Record) -> bool:
    """Front matter that gives no title, as when it is broken, may still be hiding the page of its name."""
    if written := words(source.label.title):
        return written in words(title) or written.startswith(words(title) or " ")
    return bool(stem_of(file)) and source.placement != NO_RECORD.placement


def unique(names: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """Each key that only one name has, with that name."""
    keys = {name: key(name) for name in names}
    counts = Counter(keys.values())
    return {found: name for name, found in keys.items() if found and counts[found] == 1}
