"""Writes both maps for a site that is known only by a list of its pages."""

import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ..load.built import sites_own_rules
from ..load.built_settings import forget_mapped
from ..load.old_addresses import free_in_folder
from ..load.settings import missing_base_url
from ..model.content import Content, Listing
from ..model.names import language_key
from ..model.problems import Failure, error, has_errors
from ..model.settings import Settings
from ..model.site import Options
from ..model.urls import plain_origin
from ..render.theme import Theme
from ..sources.lists import read_lists, rows_in
from ..sources.robots import read_published_robots
from ..tree.assemble import assemble
from ..workers import Advance
from .add_maps import is_owners_page, refuse_to_replace_feeds
from .publish import Permissions
from .run import writing_into
from .target import opened
from .write import Built, write_site

IS_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*").fullmatch


def map_list(settings: Settings, *, force: bool, advance: Advance | None = None) -> Built:
    """The lists are those of `entries`. Raises Failure."""
    settings = replace(completed_by_rows(settings), search="titles")  # a row has no text
    lists = read_lists(settings)
    problems = list(lists.problems)
    if not lists.records and not has_errors(problems):
        problems.append(error("no-pages", settings.entries[0], "the list has no pages", "add a row for each"))
    if has_errors(problems):
        raise Failure(*problems)
    with writing_into(Path(settings.origin.output)), opened(settings) as target:
        refuse_to_replace_feeds(settings, target)
        settings = free_in_folder(settings, target.record, problems)
        options = Options(maps_only=True, with_redirects=True, owners_robots=read_published_robots(target.record)[0])
        rules = sites_own_rules(settings)
        content = Content(settings, lists.records, Listing(), robots_rules=rules, problems=tuple(problems))
        may = Permissions(force, is_protected=partial(is_owners_page, settings, target))
        built = write_site(assemble(content, options, time.time()), Theme(settings), target, may, advance)
    forget_mapped(settings)
    return built


def completed_by_rows(settings: Settings) -> Settings:
    """Where the settings do not say, the first full address gives the base URL, and the rows give the languages.

    The first language is one with an address that does not name it.
    """
    origin, has_folder = "", dict[str, bool]()
    for _, row in rows_in(settings, settings.entries[0]):
        url, code = str(row.get("url")).strip(), str(row.get("language") or settings.languages[0]).strip()
        code = code.replace("_", "-")
        names = re.split("[-_/=]", url.lower())
        has_folder[code] = has_folder.get(code, True) and code.partition("-")[0].lower() in names
        if not origin and url[:1] != "/":
            with suppress(ValueError):
                origin = plain_origin(url)
    if origin and (not settings.base_url or (settings.origin.has_guessed_base_url and origin not in settings.base_url)):
        settings = replace(settings, base_url=origin)
    if has_folder and not settings.base_url:
        raise Failure(missing_base_url(settings))
    codes = {language_key(code): code for code in sorted(has_folder, key=has_folder.__getitem__) if IS_LANGUAGE(code)}
    if codes and settings.languages == Settings().languages:
        settings = replace(settings, languages=tuple(codes.values()))
    return settings
