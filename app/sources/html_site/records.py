"""Makes the records of a folder's listed pages."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import date
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from ...model.addresses import decoded
from ...model.dates import Instants
from ...model.records import NO_RECORD, PLAIN, Label, Placement, Record, Switches, Traits
from ...model.settings import Settings
from ...model.site import Page
from ...model.urls import encode
from ...model.visibility import Visibility
from ..html.links import Files, spellings, stem_of
from ..html.menu import Step
from ..html.page import HtmlPage
from .choices import Choices
from .labels import Labels
from .languages import translation_key
from .selection import is_named_index, listed_spelling
from .structure import Facts, Structure

DATE_IN_PATH = re.compile(r"/((?:19|20)\d\d)[-/](\d\d)[-/](\d\d)[-/]")
MOST_SHARING_AN_IMAGE = 3  # one that more pages show is the theme's


class Known(Struct, frozen=True, gc=False):
    """What is known of a page apart from its HTML."""

    path: str
    address: str
    href: str  # only where it is not the address, encoded
    language: str
    lastmod: str
    source: Record | None
    original: Page | None  # as Twinmap would have made it from that source
    outline: tuple[Step, ...]
    section: str


def make_records(
    pages: Mapping[str, HtmlPage],
    known: Mapping[str, Known],
    fronts: Collection[str],
    files: Files,
    settings: Settings,
    now: float,
    public_address: Callable[[str], str],
) -> tuple[dict[str, Record], Settings]:
    """Also gives the settings with the site's languages, and its name in each."""
    by_language: dict[str, dict[str, HtmlPage]] = {}
    # The home page's language comes first.
    for file in sorted(pages, key=lambda file: (file not in fronts, len(stem_of(file)), file)):
        by_language.setdefault(known[file].language, {})[file] = pages[file]
    shown_on = Counter(image for page in pages.values() for image in page.images)
    category_names = {files[page.category.link]: page.category.title for page in pages.values() if page.category}
    instants, records, language_settings = Instants(settings.timezone), {}, {}
    for language, own in by_language.items():
        home = home_of(own, fronts)
        labels = Labels(own.values(), own.get(home))
        facts, titles = {}, {}
        for file, page in own.items():
            source, original = known[file].source or NO_RECORD, known[file].original
            title = titles[file] = labels.title(page, category_names.get(file, ""))
            if original and original.number and known[file].outline and not title[:1].isdigit():
                title = f"{original.number}. {title}"
            day = page.published or source.placement.date or date_in_path(file)
            facts[file] = Facts(
                page,
                title,
                day if day and instants[day] <= now else "",
                source.placement.order,
                known[file].outline,
                known[file].section,
            )
        for file, place in Structure(facts, files, home, language).places().items():
            page, its = own[file], known[file]
            traits = Traits(home=file == home, translation_key=translation_key(page, files))
            traits = with_front_matter(traits, its)
            placement = Placement(
                place.order,
                facts[file].date,
                own_images(page, shown_on, public_address) if page.images else (),
                linked_pdfs(page, public_address) if settings.list_pdfs else (),
                address=its.address,
                href=its.href,
                language=language,
                parent=known[place.parent].address if place.parent else "/",
                groups=place.groups,
                traits=PLAIN if traits == PLAIN else traits,
            )
            lastmod = (its.source and its.source.label.lastmod) or its.lastmod
            label = Label(facts[file].title, labels.description(page, titles[file]), lastmod, page.minutes, page.text)
            records[its.path] = Record(its.path, placement, label, page.digest)
        given = settings.of_language(language)
        language_settings[language] = replace(given, title=given.title or settings.title or labels.site_name)
    order = [code for code in settings.languages if code in by_language] if settings.languages[1:] else []
    languages = tuple(dict.fromkeys([*order, *by_language]))
    return records, replace(settings, languages=languages, language=language_settings)


def address_of(page: HtmlPage, href: str, files: Files, choices: Choices) -> tuple[str, str]:
    """From the site's top, and not encoded; and the href, if encoding would not give it. A server's is kept."""
    if not href:
        path = files.path(page.canonical) if page.canonical else listed_spelling(page.file, choices)
        path = spellings(normalize("NFC", page.file))[0] if path is None else path
        if "?" not in page.canonical:
            return f"/{path}", ""
        href = f"/{encode(path)}?{page.canonical.partition('?')[2]}"
    path, sign, query = href.partition("?")
    address = decoded(path) + sign + query
    return address, "" if href == encode(address) else href


def home_of(pages: Collection[str], fronts: Collection[str]) -> str:
    """The index page at which visitors arrive, or that of the one folder that holds most of a language's pages."""
    if front := next((file for file in fronts if file in pages and is_named_index(file)), ""):
        return front
    file = min(pages, key=lambda file: len(stem_of(file)))
    folder = f"{stem_of(file)}/"
    return file if 2 * sum(other.startswith(folder) for other in pages) > len(pages) else ""


def with_front_matter(traits: Traits, known: Known) -> Traits:
    """What the source says of the sitemap, which the HTML cannot."""
    if known.source is None:
        return traits
    own, page = known.source.placement.traits, known.original
    is_unlisted = own.switches.sitemap is False or (page and page.visibility is Visibility.NOT_IN_SITEMAP)
    return replace(
        traits,
        switches=Switches(sitemap=False) if is_unlisted else traits.switches,
        textbook=own.textbook,
        priority=own.priority or (page.inherited.priority if page else ""),
        changefreq=own.changefreq or (page.inherited.changefreq if page else ""),
        translation_key=traits.translation_key or own.translation_key,
    )


def date_in_path(file: str) -> str:
    if found := DATE_IN_PATH.search(f"/{file}"):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    return ""


def own_images(page: HtmlPage, shown_on: Counter[str], public_address: Callable[[str], str]) -> tuple[str, ...]:
    images = (image for image in page.images if shown_on[image] <= MOST_SHARING_AN_IMAGE)
    return tuple(filter(None, map(public_address, images)))


def linked_pdfs(page: HtmlPage, public_address: Callable[[str], str]) -> tuple[str, ...]:
    links = sorted(link for link in page.onward if link.lower().endswith(".pdf"))
    return tuple(address for address in map(public_address, links) if address.startswith("/"))
