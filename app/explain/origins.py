"""Finds the file and line that each of a page's values came from."""

from collections.abc import Iterator
from contextlib import suppress

from ..disk.read import read_bytes, read_text
from ..frontmatter.fields import reading_plan
from ..frontmatter.formats import line_of_key
from ..frontmatter.values import Unreadable, is_absent
from ..lastmod.changes import Changes
from ..model.names import Names, readable
from ..model.problems import Failure
from ..model.settings import Settings
from ..model.site import Page, Site
from ..sources.markdown.read import split_page
from ..tree.attachments import dialect_of
from ..tree.order import goes_by_date
from ..tree.visibility import FIRST_DAY
from .account import Fact

DATE_SOURCES = {
    "git": "the last commit that changed the text",
    "uncommitted": "when the file was saved, as it is not committed",
    "seen": "when the file was seen to change",
}


def keys_in(settings: Settings, path: str) -> dict[str, str]:
    """Each field that a file's front matter sets, with where: "draft at content/a.md:3"."""
    found: dict[str, str] = {}
    with suppress(Failure):  # a generated listing has no file, and a broken one has its own report
        header = split_page(read_bytes(settings.origin.root, path), path)
        for key, name, read in reading_plan(tuple(header.values))[0]:
            value, line = header.values[key], header.line_of(key)
            if value != "" and (name == "title" or not is_absent(value)):
                with suppress(Unreadable):
                    for field, setting in read(value, settings.timezone).items():
                        # Of two keys for one switch, the one that hides the page wins.
                        if setting != "" and (field not in found or setting is True):
                            found[field] = f"{key} at {path}:{line}" if line else f"{key} at {path}"
    return found


def in_settings(settings: Settings, key: str) -> str:
    """Where a setting is written, or "" if it is not."""
    file = settings.origin.file
    with suppress(Failure):
        if line := line_of_key(read_text(settings.origin.root, file), key):
            return f"{key} at {file}:{line}"
    return ""


def values_of(site: Site, changes: Changes, page: Page) -> Iterator[Fact]:
    settings, record, traits = site.settings, page.record, page.record.placement.traits
    keys = keys_in(settings, record.path)
    yield Fact("title", page.title, keys.get("title") or title_origin(site, page))
    if page.description:
        own = keys.get("description") or "the first paragraph"
        yield Fact("description", page.description, own if record.label.description else "the settings")
    else:
        yield Fact("description", "none", "add description: to " + ("an index file" if page.is_generated else "it"))
    if page.url:
        own = keys.get("url", keys.get("slug", "")) if traits.url or traits.slug or traits.exact_url else ""
        yield Fact(
            "URL",
            settings.base_url + page.href,
            own or ("its path and url_rules" if settings.url_rules else "its path"),
        )
    if page.visibility.on_map and (trail := site.trail(page)):
        yield order_of(site, page, trail[-1], keys)
    yield Fact("language", page.language, language_origin(settings, page))
    yield lastmod_of(changes, page, keys)
    for field in ("priority", "changefreq"):
        value = getattr(record.placement.traits, field) or getattr(page.inherited, field)
        yield Fact(field, value or "none", keys.get(field) or inherited(settings, page, field))
    if not page.is_generated:
        origin = keys.get("markdown") or inherited(settings, page, "markdown") or in_settings(settings, "markdown")
        yield Fact("dialect", dialect_of(settings, page), origin or "the site's default")


def inherited(settings: Settings, page: Page, field: str) -> str:
    index = getattr(page.inherited, f"{field}_from")
    return keys_in(settings, index).get(field, index) if index else ""


def title_origin(site: Site, page: Page) -> str:
    settings, path = site.settings, page.record.path
    if page.record.label.title:
        source = split_page(read_bytes(settings.origin.root, path), path)
        line = source.body_line + source.body[: -len(source.body.lstrip())].count("\n")
        return f"the opening heading at {path}:{line}" if source.body.lstrip()[0] == "#" else "the opening heading"
    name = Names(settings).page(path if not page.is_generated else f"{path}.md")[1].rstrip("/").rpartition("/")[2]
    if not name:
        return in_settings(settings, "title") or "the site's name"
    return f"the {'folder' if page.is_generated else 'file'}'s name" if page.title == readable(name) else "the outline"


def language_origin(settings: Settings, page: Page) -> str:
    names, (folder, slash, name) = Names(settings), page.record.path.rpartition("/")
    if name and names.file(name)[0]:
        return "the suffix of its name"
    return "its folder" if names.folder(folder + slash)[0] else in_settings(settings, "languages") or "the default"


def order_of(site: Site, page: Page, parent: Page, keys: dict[str, str]) -> Fact:
    siblings, value = parent.children, place_among(page, parent)
    if page.outline_item:
        return Fact("order", value, f"the outline at {page.outline_item}")
    if page.order is not None:
        original = site.translations.get(page.url, (page,))[0]
        return Fact("order", value, keys.get("order") or keys_in(site.settings, original.record.path).get("order", ""))
    if goes_by_date(siblings, page.inherited.in_textbook):
        return Fact("order", value, f"newest first, by {keys.get('date', 'date')}")
    return Fact("order", value, "by file name; set weight: to move it")


def lastmod_of(changes: Changes, page: Page, keys: dict[str, str]) -> Fact:
    record = page.record
    if page.is_generated:
        return Fact("lastmod", "none", "a generated listing has no date")
    if page.lastmod and page.lastmod == record.label.lastmod:
        return Fact("lastmod", page.lastmod, keys.get("lastmod", ""))
    when = "before 1970" if record.label.lastmod < FIRST_DAY else "in the future"
    passed_over = f"; {keys['lastmod']} lies {when}" if "lastmod" in keys else ""
    if not page.lastmod:
        return Fact("lastmod", "none", "keep the site in git with its whole history, or add lastmod:" + passed_over)
    date, source = changes.dates.get(record.path, ("", "seen"))
    origin = DATE_SOURCES[source] if date == page.lastmod else keys.get("date", "")
    return Fact("lastmod", page.lastmod, origin + passed_over)


def given_values(site: Site, page: Page, lastmod_origin: str = "") -> Iterator[Fact]:
    """Of a page that another program makes, which has no front matter to point to."""
    yield Fact("title", page.title)
    yield Fact("description", page.description or "none")
    yield Fact("URL", site.settings.base_url + page.href)
    if page.visibility.on_map and (trail := site.trail(page)):
        yield Fact("order", place_among(page, trail[-1]))
    yield Fact("language", page.language)
    yield Fact("lastmod", page.lastmod or "none", lastmod_origin)


def place_among(page: Page, parent: Page) -> str:
    place = f"{parent.children.index(page) + 1:,} of {len(parent.children):,} in {parent.title}"
    return f"{place}, numbered {page.number}" if page.number else place
