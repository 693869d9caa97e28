"""Tells the pages that only serve other pages: error pages, search forms, the later pages of lists, and archives."""

import re
from collections.abc import Iterator, Mapping
from http import HTTPStatus

from ..html.links import Files, stem_of
from ..html.page import HtmlPage

LANGUAGE = r"[a-z]{2}(?:[-_]\w+)?"
NOT_FOUND = re.compile(rf"(?:{LANGUAGE}/)?404(?:\.{LANGUAGE})?").fullmatch  # at the top, or for a language
ERROR_NAME = re.compile(
    rf"(?:(?P<code>40[0134]|410|429|50[0234x])|(?P<word>error)|error[-_]?[45]\d[\dx]|(?:page[-_]?)?not[-_]?found)"
    rf"(?:\.{LANGUAGE})?"
).fullmatch
SAYS_NOT_FOUND = re.compile(
    r"(?:error )?(?:404\W+)?(?:(?:page )?not found|seite nicht gefunden|página no encontrada|страница не найдена"
    r"|sahifa topilmadi|page (?:introuvable|non trouvée))\W*|error 404\W*",
    re.IGNORECASE,
).fullmatch
APOLOGY = re.compile(r"sorry|went wrong|occurred|try again|not found", re.IGNORECASE).search
LONGEST_ERROR_PAGE = 450  # bytes of main text. An article about an error says more
LONGEST_NOTICE = 60  # bytes of main text, as in "No products found"
PAGE_NUMBER = re.compile(r"(?:((?:^|/)(?:page|index)[/-]?|/)|[_-]?)\d{1,6}$")
DATE_ONLY = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[/-]?[01]?\d(?:[/-]?[0-3]?\d)?)?$").search
PICTURE_ENDINGS = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")
WORD = re.compile(r"\w+")
PHRASES = {str(status.value): status.phrase.lower() for status in HTTPStatus}


def is_error_page(page: HtmlPage) -> bool:
    """By its name and its words, since a room or a post may be numbered 500."""
    name = ERROR_NAME(stem_of(page.file).rpartition("/")[2].lower())
    if not name:
        return page.minutes == 1 and bool(SAYS_NOT_FOUND(page.heading))
    if page.size > LONGEST_ERROR_PAGE:
        return False
    words = f"{page.heading}\n{page.title}".lower()
    if code := name["code"]:
        return f"\n{code}" in f"\n{words}" or "error" in words or PHRASES.get(code, "error") in words
    return not (name["word"] and page.paragraphs) or bool(APOLOGY(" ".join((words, *page.paragraphs))))


def is_finding_aid(page: HtmlPage, pages: Mapping[str, HtmlPage], files: Files) -> bool:
    """A word index, a search form, or a later page or another view of a list."""
    name = stem_of(page.file).rpartition("/")[2]
    if name.partition("-")[0] == "genindex":
        return len(page.paragraphs) < 3
    if name == "search":
        return page.minutes == 1 and (page.has_search_form or not page.paragraphs)
    firsts = (files.at(path) for path in first_pages(page.file)) if name[-1:].isdigit() or "?" in page.file else ()
    return any(continues(page, pages[first]) for first in filter(None, firsts) if first != page.file)


def first_pages(file: str) -> Iterator[str]:
    """The paths of the pages that this one may only continue: its own without a number, or without a parameter."""
    path, _, query = file.partition("?")
    if query:
        pairs = query.split("&")
        yield path
        yield from (f"{path}?{'&'.join(other for other in pairs if other != pair)}" for pair in pairs if pairs[1:])
    elif number := PAGE_NUMBER.search(stem := stem_of(file)):
        yield stem[: number.start()]


def lies_below(page: HtmlPage, other: HtmlPage) -> bool:
    return stem_of(page.file).startswith(f"{stem_of(other.file)}/")


def is_view(page: HtmlPage, pages: Mapping[str, HtmlPage], files: Files, home: HtmlPage) -> bool:
    path = page.file.partition("?")[0]
    parent = stem_of(path).rpartition("/")[0]
    above = map(files.at, (path, parent, parent.rpartition("/")[0]))
    return any(is_view_of(page, pages[file], home) for file in above if file)


def continues(page: HtmlPage, first: HtmlPage) -> bool:
    """It has the same title but for the likes of "page 2 of 9", and it lists others or says nothing new."""
    own, theirs = (set(WORD.findall(each.title.casefold())) for each in (page, first))
    added = own - theirs
    if added and not (any(map(str.isdigit, added)) and sum(not word.isdigit() for word in added) <= 2):
        return False
    number = PAGE_NUMBER.search(stem_of(page.file)) if "?" not in page.file else None
    if number and not number[1]:  # "Python 3" is no second page of "Python"
        return page.heading == first.heading and bool(page.teasers)
    if page.teasers and not page.paragraphs:
        return True
    says_the_same = page.paragraphs[:1] == first.paragraphs[:1] and (page.paragraphs or page.images == first.images)
    return page.heading.startswith(first.heading) and bool(page.teasers or says_the_same)


def is_view_of(page: HtmlPage, other: HtmlPage, home: HtmlPage) -> bool:
    """It lies below the other, has its heading and adds no prose, as a filtered list or a form for a review does."""
    if page.heading != other.heading or page.heading in ("", home.heading) or not lies_below(page, other):
        return False
    if page.paragraphs and page.size > LONGEST_NOTICE:
        return (page.paragraphs[:1], page.second_heading) == (other.paragraphs[:1], other.second_heading)
    return page.title == other.title if "?" in page.file else bool(page.teasers)


def is_archive_by_date(page: HtmlPage) -> bool:
    """Its address is only a date, and it has no prose of its own. A post may be numbered 2021, but has no teasers."""
    found = DATE_ONLY(stem_of(page.file))
    return bool(found and not page.paragraphs and (page.teasers or len(found[0]) > len("/2021")))


def is_attachment(page: HtmlPage) -> bool:
    """It shows one picture, links to that at its full size, and has no prose."""
    is_bare = len(page.images) == 1 and not page.paragraphs and not page.teasers and not page.category
    return is_bare and any(link.lower().endswith(PICTURE_ENDINGS) for link in page.links)
