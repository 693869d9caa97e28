"""Decides which of a site's pages are listed."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping
from enum import Enum
from itertools import chain
from unicodedata import normalize

from ..html.links import INDEXES, Files, spellings, stem_of
from ..html.page import HtmlPage
from .choices import Choices
from .kinds import NOT_FOUND, is_archive_by_date, is_attachment, is_error_page, is_finding_aid, is_view

AT_ONCE = 200  # pages whose links are followed together, as most of them are the same
INCLUDE = "name it under include in twinmap.toml"

Pages = Mapping[str, HtmlPage]


class Reason(Enum):
    """Why a page is left out: the words for a summary, and the remedy."""

    UNLINKED = "no links lead to it from the home page", f"link to it from a listed page, or {INCLUDE}"
    OMITTED = "the site's own sitemap omits it", f"list it there, or {INCLUDE}"
    DRAFT = "its source is a draft, or is not published today", "change its front matter, or that of its section"
    DOUBTFUL = "its source has an error, and may be hiding it", "mend its front matter; twinmap check names the line"
    UNINDEXED = "its source says noindex", "remove that key from its front matter, or from its section's"
    EXCLUDED = "it matches exclude in the settings", "change the pattern"
    CLOSED = "it needs a password, or the server turns visitors away", "open it to all visitors"
    LISTS_HIDDEN = "it only lists pages that are hidden", ""
    PASSWORD_FORM = "it only asks for a password", ""
    NOINDEX = "it is marked noindex", "remove its robots <meta> or header"
    REDIRECT = "it redirects to another address", ""
    COPY = "it names another address as canonical", "make it its own canonical"
    SAME = "it is a listed page under another address", ""
    NOT_FOUND_PAGE = "it is the page for addresses that do not exist", ""
    ERROR_PAGE = "it is an error page", INCLUDE
    FINDING_AID = "it is a search form, a word index, a later page of a list or another view of a page", INCLUDE
    ARCHIVE = "it is an archive by tag, author or date, or shows one attachment", INCLUDE
    UNREADABLE = "it cannot be read", "mend it, or remove it"
    SCRIPT = "a server must run it", "map the running site: twinmap map URL -o FOLDER"
    OTHER_ENDING = "it holds HTML, and its name does not end in .html", "rename it, or map the running site"
    GONE = "no page is there", "correct the links to it"
    FAILED = "the server failed to give it", "mend the page, and run the command again"
    DISALLOWED = "robots.txt closes it, so it was not fetched", "allow it there"

    def __init__(self, why: str, remedy: str) -> None:
        self.why, self.remedy = why, remedy


# What only such a page leads to is hidden with it.
HIDES_ONWARD = (Reason.DRAFT, Reason.DOUBTFUL, Reason.EXCLUDED, Reason.CLOSED)
SECRET = (*HIDES_ONWARD, Reason.PASSWORD_FORM, Reason.UNINDEXED)


def own_reason(page: HtmlPage, files: Files) -> Reason | None:
    """What the page itself says against being listed."""
    if page.fault:
        return Reason.UNREADABLE
    if "?" not in page.file and NOT_FOUND(stem_of(page.file)):
        return Reason.NOT_FOUND_PAGE
    if page.redirect and files[page.redirect] != page.file:
        return Reason.REDIRECT
    if page.noindex:
        return Reason.NOINDEX
    return Reason.COPY if page.canonical and files[page.canonical] != page.file else None


def refusals(pages: Pages, files: Files, hidden: Mapping[str, Reason]) -> dict[str, Reason]:
    """The pages that nothing can list. `hidden` are those that their sources, the host or the settings keep out."""
    forms = [file for file, page in pages.items() if page.asks_password]
    if 2 * len({pages[file].digest for file in forms}) > max(len(pages), 4):  # so the form is the theme's
        forms = []
    found = {file: reason for file, page in pages.items() if (reason := own_reason(page, files))}
    lesser = {file: reason for file, reason in hidden.items() if file in pages and reason not in HIDES_ONWARD}
    greater = {file: reason for file, reason in hidden.items() if file in pages and reason in HIDES_ONWARD}
    refused = lesser | dict.fromkeys(forms, Reason.PASSWORD_FORM) | found | greater
    secret = {file for file, reason in {**hidden, **refused}.items() if reason in SECRET}
    lists = (file for file, page in pages.items() if page.teasers and not page.paragraphs and file not in INDEXES)
    emptied = [file for file in lists if secret.issuperset(map(files.__getitem__, pages[file].teasers))]
    return dict.fromkeys(emptied, Reason.LISTS_HIDDEN) | refused


def helpers(pages: Pages, files: Files, *, is_served: bool) -> dict[str, Reason]:
    """The pages that only serve others. A folder's archives are its generator's choice, and are listed."""
    found, home = {}, pages[fronts[-1]] if (fronts := front_pages(pages, files)) else HtmlPage("")
    archives = {files[link] for page in pages.values() for link in page.archives} if is_served else set()
    for file, page in pages.items():
        if file in INDEXES:
            continue
        if is_error_page(page):
            found[file] = Reason.ERROR_PAGE
        elif is_served and ((file in archives and page.teasers) or is_archive_by_date(page) or is_attachment(page)):
            found[file] = Reason.ARCHIVE
        elif is_finding_aid(page, pages, files) or (is_served and is_view(page, pages, files, home)):
            found[file] = Reason.FINDING_AID
    return found


def is_named_index(file: str) -> bool:
    return file.rpartition("/")[2].partition(".")[0].lower() in ("index", "default")


def front_pages(pages: Pages, files: Files) -> list[str]:
    """Where a visitor to the site's address arrives: index.html or the likes of index.en.html, and where they lead."""
    tops = [*filter(pages.__contains__, INDEXES)] or [f for f in pages if "/" not in f and is_named_index(f)]
    return tops + [target for file in tops if (target := files[pages[file].redirect])]


def reached(pages: Pages, files: Files, starts: Iterable[str], hiding: Container[str]) -> tuple[set[str], set[str]]:
    """The pages that links lead to from these, but not through those that are `hiding`; and all the links followed."""
    found = set(starts)
    queue, followed = list(found), set[str]()
    while queue:
        few, queue[-AT_ONCE:] = queue[-AT_ONCE:], []
        links = set(chain.from_iterable(pages[file].onward for file in few)) - followed
        followed |= links
        targets = {file for file in map(files.__getitem__, links) if file and file in pages} - found
        found |= targets
        queue += (file for file in targets if file not in hiding)
    return found, followed


def listed_spelling(file: str, choices: Choices) -> str | None:
    return next(filter(choices.lists, spellings(normalize("NFC", file))), None)


def unwanted(
    pages: Iterable[str],
    linked: Collection[str],
    aids: Mapping[str, Reason],
    choices: Choices,
    is_included: Callable[[str], bool],
) -> dict[str, Reason]:
    """The pages that are left out unless the settings include them."""
    left_out = {}
    for file in pages:
        if file not in linked and listed_spelling(file, choices) is None:
            left_out[file] = Reason.UNLINKED
        elif reason := aids.get(file) or (choices.omits(file) and Reason.OMITTED):
            left_out[file] = reason
    return {file: reason for file, reason in left_out.items() if not is_included(file)}
