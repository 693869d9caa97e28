"""What is wrong with a site as a whole."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice

from ..model.content import Listing
from ..model.problems import Problem, error, warning
from ..model.robots import Robots
from ..model.settings import Settings
from ..model.site import Page
from ..model.text.scripts import language_of_script
from ..model.visibility import Visibility


def site_warnings(
    settings: Settings,
    homes: Mapping[str, Page],
    pages: Collection[Page],
    robots_rules: str,
    is_closed: Callable[[str], bool] | None,
) -> Iterator[Problem]:
    if homes and settings.languages[0] not in homes:
        message = f'the first language, "{settings.languages[0]}", has no page on its map'
        yield warning("translation", settings.origin.file, message, "list another language first")
    yield from script_warning(settings, pages)
    if is_closed and Robots(robots_rules).is_closed_by_grouping(f"{settings.base_url}/"):
        message = "the group for * has no rule of its own, so it shares the next group's, which close the whole site"
        yield warning("robots", "robots.txt", message, 'add the line "Disallow:" to the group for *')
    elif is_closed and pages and all(page.visibility is Visibility.CLOSED for page in pages):
        yield warning(
            "robots", "robots.txt", "the rules close every page, so none is in the sitemap", "allow the pages"
        )
    if is_closed and is_closed("/sitemap.xml") and any(page.visibility.in_sitemap for page in pages):
        message = "the rules close /sitemap.xml, so crawlers cannot read it"
        yield warning("robots", "robots.txt", message, f"add Allow: {settings.base_path}/sitemap*.xml")


def script_warning(settings: Settings, pages: Iterable[Page]) -> Iterator[Problem]:
    if settings.languages == ("en",) and not settings.origin.imported:
        sample = [
            language_of_script(f"{page.title} {page.description}") for page in islice(pages, 50) if page.record.has_body
        ]
        if code := next((code for code in set(sample) - {"en", ""} if 2 * sample.count(code) > len(sample)), None):
            message = "the pages are marked as English, but are written in another script"
            yield warning("language", settings.origin.file, message, f'name their language: languages = ["{code}"]')


def nothing_to_publish(settings: Settings, listing: Listing, hidden: Iterable[Page]) -> Problem:
    folder = next(iter(settings.content_folders()))
    if page := next(iter(hidden), None):
        hint = f"{page.record.path} is left out because {page.visibility.value}"
        return error("no-pages", folder or ".", "no page in the content folder is published", hint)
    if folder in listing.missing:
        return error("no-pages", folder, "the content folder is not there", "check `content` in the settings")
    hint = "add a .md file, or run twinmap init for a starter site"
    return error("no-pages", folder or ".", "the content folder has no pages", hint)
