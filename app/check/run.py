"""Gathers a site's problems, going on past each one wherever that is possible."""

from msgspec import Struct
from msgspec.structs import replace

from ..load.settings import load_settings
from ..load.site import load_site
from ..model.problems import Failure, Problem
from ..model.settings import Settings
from ..render.sitemap.robots import robots_notes
from ..render.theme import Theme
from ..sources.markdown.cache import ScanCache
from ..sources.markdown.scan import scan
from ..workers import Advance
from .gaps import Coverage, coverage, find_gaps
from .trial import Trial, try_outputs
from .unused import unused_files


class Checked(Struct, frozen=True):
    problems: list[Problem]
    pages: int = 0
    translations: dict[str, Coverage] = {}


def check_site(folder: str, base_url: str | None = None, advance: Advance | None = None) -> Checked:
    try:
        settings = load_settings(folder, base_url)
    except Failure as failure:
        return Checked(list(failure.problems))
    # These stop only a --maps-only build, where the other tool decides the addresses.
    problems = [replace(problem, severity="warning") for problem in settings.origin.unsupported]
    problems += (*robots_notes(settings), *unused_files(settings))
    try:
        site = load_site(settings, advance=advance)
    except Failure as failure:  # the outline or the robots rules, without which only the files can be judged
        found = scan(settings, ScanCache(settings).records())
        problems += (problem for record in found.records.values() for problem in record.problems)
        return Checked([*failure.problems, *found.listing.problems, *problems], len(found.records))
    problems += (*site.problems, *find_gaps(site))
    problems += try_outputs(Trial(site, theme_of(settings, problems)), advance)
    return Checked(problems, sum(not page.is_generated for page in site.pages.values()), coverage(site))


def theme_of(settings: Settings, problems: list[Problem]) -> Theme:
    try:
        return Theme(settings)
    except Failure as failure:
        problems += failure.problems
        return Theme(replace(settings, templates="", stylesheet="", logo=""))
