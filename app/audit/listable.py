"""Asks the rule of `twinmap map` which of the pages that an audit has read are worth listing."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from ..sources.crawl.answers import Answer
from ..sources.fetch.folder import Folder
from ..sources.html.files import html_files
from ..sources.html.links import Files
from ..sources.html.page import HtmlPage
from ..sources.html_site.selection import HIDES_ONWARD, Reason, front_pages, helpers, own_reason, reached, refusals
from .inspector import Inspector


class AnsweredFiles(Files):
    """Finds a page by where its address was seen to lead."""

    def __init__(self, answers: Mapping[str, Answer], reader: Inspector) -> None:
        super().__init__(answers, [reader.visit.base.removesuffix("/")])
        self.reader, self.by_name = reader, {answer.name: file for file, answer in answers.items()}

    def find(self, link: str) -> str | None:
        route = self.reader.route(self.reader.asker.scope[link])
        return next((self.by_name.get(answer.name) for answer in route if answer.is_html), None)


class InFull(dict[str, HtmlPage]):
    """Holds the pages to be judged, and reads any other that one is compared with."""

    def __init__(self, answers: Mapping[str, Answer], judged: Collection[str], reader: Inspector) -> None:
        self.answers, self.reader = answers, reader
        super().__init__(zip(judged, reader.in_full([answers[file] for file in judged]), strict=True))

    def __missing__(self, file: str) -> HtmlPage:
        return self.reader.in_full([self.answers[file]])[0]


def listable(reader: Inspector, asked: Iterable[Answer], site: str = "") -> set[str]:
    """The names of those among these that `map` would list, if no sitemap of the site's own omitted them.

    `site` is the folder of the owner's settings and sources, if that is known.
    """
    visit = reader.visit
    shown = (answer for answer in asked if answer.is_page and answer.is_html and not answer.page.noindex)
    # A canonical with the other scheme names another site's page.
    names = {answer.name for answer in shown if (answer.canonical or visit.base).startswith(visit.base)}
    if not names:
        return names
    within = (answer for answer in reader.answers.values() if answer.is_html and answer.url.startswith(visit.base))
    answers = {reader.file_of(answer): answer for answer in within if not answer.page.is_map}
    pages = {file: replace(answer.page, file=file) for file, answer in answers.items()}
    files = AnsweredFiles(answers, reader)
    judged = [file for file, answer in answers.items() if answer.name in names and not own_reason(pages[file], files)]
    if not judged:
        return set()
    # Only a server's archives are left out, and they are known by the links of all its pages.
    whole = InFull(answers, answers if reader.is_served else judged, reader)
    left_out = {*refusals(whole, files, {}), *helpers(whole, files, is_served=reader.is_served)}
    if not (judged := [file for file in judged if file not in left_out]):
        return set()
    hidden = _hidden(answers, pages, reader, site)
    hiding = {file for file, reason in hidden.items() if reason in HIDES_ONWARD}
    linked, _ = reached(pages, files, front_pages(pages, files), hiding)
    wanted = (answers[file] for file in judged if file in linked and file not in hidden)
    return {answer.name for answer in wanted if visit.robots.allows(answer.url)}


def _hidden(
    answers: Mapping[str, Answer], pages: Mapping[str, HtmlPage], reader: Inspector, site: str
) -> dict[str, Reason]:
    """Those that are only another spelling of one or a symbolic link to it, or that the host or the owner hides."""
    from ..load import from_folder, from_server  # most audits never come this far
    from .site_folder import left_out_by_owner

    by_owner = left_out_by_owner(site, pages, reader.visit) if site else {}
    if not isinstance(reader.source, Folder):
        same = from_server.same_pages(answers, dict.fromkeys(reader.visit.pages, ""))
        return dict.fromkeys(same, Reason.SAME) | by_owner
    links: dict[str, str] = {}
    list(html_files(reader.source.inside[:-1], links=links))
    same = from_folder.same_pages(pages, links, [reader.visit.base.removesuffix("/")])
    return dict.fromkeys(same, Reason.SAME) | from_folder.hidden_by_host(pages, links, reader.source.rules) | by_owner
