"""Makes the pages of one language from its folders: titles, addresses, visibility and order."""

import posixpath
from collections.abc import Mapping

from msgspec.structs import replace

from ..model.content import DateSource
from ..model.names import readable
from ..model.problems import Problem, error, warning
from ..model.records import NO_RECORD, PLAIN, Record
from ..model.settings import Settings
from ..model.site import Kind, Options, Page, descend, heading
from ..model.urls import BadAddress, encode, folder_slug, language_root, page_url
from ..model.visibility import Inherited, Visibility
from .folders import Folder
from .order import Sibling, in_order
from .visibility import VisibilityRules, cascaded


class TreeBuilder:
    """Holds what is the same for every page of a language, and gathers the pages that stay off its map."""

    def __init__(
        self,
        settings: Settings,
        options: Options,
        rules: VisibilityRules,
        dates: Mapping[str, tuple[str, DateSource]],
        denied: Mapping[str, Visibility],
        language: str,
    ) -> None:
        self.settings, self.options, self.rules, self.dates = settings, options, rules, dates
        self.denied, self.language = denied, language
        self.root = language_root(settings, language)
        self.off_map: list[Page] = []
        self.served_places: set[str] = set()
        self.hidden_places: set[str] = set()
        self.folder_urls: dict[str, str] = {}  # each folder's place -> the address of its page
        self.problems: list[Problem] = []

    def branch(self, folder: Folder, original: Folder | None, parent: str, above: Inherited) -> Page | None:
        """`original` is the same folder in the first language."""
        index, model = folder.index, original.index if original else NO_RECORD
        index_name, is_namesake = folder.indexes[0][0] if folder.indexes else "", folder.namesake is not NO_RECORD
        is_bundle = index_name == "index" and bool(folder.place)
        below = self.leave_out_spares(folder, parent, above) if folder.indexes[1:] else above
        # A translation with no index file takes the first language's, so that a draft section hides it too.
        below = self.rules.passed_down(model if index is NO_RECORD else index, below, is_bundle, not folder.place)
        for other in (*folder.other_indexes, *(original.other_indexes if original and not folder.indexes else ())):
            below = self.under_other_index(other, below, is_home=not folder.place)
        if index is not NO_RECORD and index.placement.traits.cascades:
            above = replace(above, cascades=below.cascades)
        is_book = (
            index.placement.traits.textbook
            or model.placement.traits.textbook
            or (not folder.place and self.settings.kind == "textbook")
        )
        if is_book:
            below = replace(below, in_textbook=True)
        if index.placement.traits.bundle and not below.hidden:
            below = replace(below, hidden=Visibility.BUNDLED, hidden_from=index.path)

        url = f"{parent}{folder_slug(folder.name, self.settings)}/" if folder.place else self.root
        off_map_start = len(self.off_map)
        children = self.children(folder, original, url, below)
        role = "home" if not folder.place else "page" if is_bundle or is_namesake else "section"
        if index is not NO_RECORD:
            page = self.page(index, folder.name, parent, folder.place, above, role, is_index=not is_namesake)
        else:
            page = self.listing(folder, parent, below, role, children)
        if index is not NO_RECORD and not page.visibility.on_map:
            self.off_map.append(page)
        if role == "home" and page.visibility is Visibility.SCHEDULED and index is not NO_RECORD:
            message = "the home page is not published, since its date has not come yet; the other pages do not wait"
            hint = "correct the date; to make them all wait, write cascade: {publishDate: …}"
            self.problems.append(warning("scheduled-home", index.path, message, hint))
        if page.url:
            self.folder_urls[folder.place] = page.url
        if children or any(own.visibility.served for own in (page, *self.off_map[off_map_start:])):
            self.served_places.add(folder.place)
        elif index is not NO_RECORD or page.visibility not in (Visibility.NO_ADDRESS, Visibility.BUNDLED):
            self.hidden_places.add(folder.place)

        if not page.visibility.on_map:
            if not children:
                return None
            # The index file is hidden, so the folder becomes a heading that shows nothing of that file.
            title = readable(folder.name) if folder.place else ""
            page = heading(title, "", self.language, below)
        is_section = children or index_name == "_index" or not folder.place
        kind: Kind = "textbook" if is_book else "section" if is_section else "article"
        size = bool(page.url) + sum(child.size for child in children)
        return replace(page, key=url[len(self.root) - 1 :], kind=kind, children=children, size=size)

    def leave_out_spares(self, folder: Folder, parent: str, above: Inherited) -> Inherited:
        """Only the first index file is published. A spare of the same name, or in another real folder, still hides."""
        (first_name, first), *spares = folder.indexes
        left_out = Inherited(hidden=Visibility.SPARE_INDEX, hidden_from=first.path)
        for name, spare in spares:
            message = f"the folder is described by {first.path}, so this file is left out"
            self.problems.append(warning("spare-index", spare.path, message, "merge the two, or rename this one"))
            self.off_map.append(self.page(spare, "", parent, "", left_out, "page"))
            if name == first_name or posixpath.dirname(spare.path) != posixpath.dirname(first.path):
                above = self.rules.passed_down(spare, above, is_bundle=False, is_home=not folder.place)
        return above

    def under_other_index(self, index: Record, above: Inherited, is_home: bool) -> Inherited:
        below = self.rules.passed_down(index, above, is_bundle=False, is_home=is_home)
        if below.hidden and below.hidden_from == index.path:
            message = f"this file makes no page, but holds its section back: {below.hidden.value}"
            hint = "correct its front matter if that is not meant, or else say the same in _index.md"
            self.problems.append(warning("other-index", index.path, message, hint))
        return below

    def children(self, folder: Folder, original: Folder | None, url: str, below: Inherited) -> tuple[Page, ...]:
        siblings: list[Sibling] = []
        orders = {name: record.placement.order for name, record in original.pages} if original else {}
        place = folder.place
        for name, record in folder.pages:
            page = self.page(record, name, url, place + name, below, "page")
            if page.visibility.on_map:
                if page.order is None and name in orders:
                    page = replace(page, order=orders[name])
                siblings.append((page.order, name, page))
            else:
                self.off_map.append(page)
        for name, inner in folder.folders.items():
            model = original.folders.get(name) if original else None
            if branch := self.branch(inner, model, url, below):
                order = (
                    model.index.placement.order
                    if model and inner.index.placement.order is None
                    else inner.index.placement.order
                )
                siblings.append((order, name, replace(branch, order=order)))
        return in_order(siblings, below.in_textbook, self.rules.instants)

    def page(
        self, record: Record, name: str, parent: str, place: str, above: Inherited, role: str, is_index: bool = False
    ) -> Page:
        rules, traits = self.rules, record.placement.traits
        denied = self.denied.get(record.path) if self.denied else None
        try:
            url = record.placement.address or page_url(self.settings, self.root, parent, name, is_index, traits)
            key = url if traits is PLAIN or record.placement.address else self.plain_url(parent, name, is_index) or url
        except BadAddress as fault:
            self.problems.append(error("address", record.path, *fault.args))
            url, key, denied = "", "", Visibility.BROKEN
        href = record.placement.href or encode(url)
        switches = traits.switches
        if above.cascades:
            switches = cascaded(switches, above.cascades, f"/{place.rstrip('/')}", role, self.language)
        visibility = rules.visibility(record, url, href, above, switches)
        if denied and visibility.served:
            visibility = denied
        elif place == "404" and visibility is Visibility.REDIRECT and url.endswith("/"):
            message = f"the redirect is only from {url}: any other wrong address gets the built-in page"
            self.problems.append(warning("alias", record.path, message, "remove redirect_to, and link to that page"))
        elif place == "404" and visibility.served:
            visibility = Visibility.NOT_FOUND_PAGE
        elif rules.is_restricted and url and visibility.on_map and rules.is_restricted(url):
            visibility = Visibility.RESTRICTED
        return Page(
            url,
            href,
            key[len(self.root) - 1 :] if self.root != "/" and key.startswith(self.root) else key,
            record.label.title or (readable(name) if name else ""),
            record.label.description,
            "article",
            self.language,
            rules.lastmod(record, self.dates),
            visibility,
            record,
            above,
            order=record.placement.order,
        )

    def plain_url(self, parent: str, name: str, is_index: bool) -> str:
        """The address that the path alone gives, if it gives one."""
        try:
            return page_url(self.settings, self.root, parent, name, is_index, PLAIN)
        except BadAddress:
            return ""

    def listing(self, folder: Folder, parent: str, below: Inherited, role: str, children: tuple[Page, ...]) -> Page:
        """The page that is generated for a folder without an index file."""
        stand_in = Record(folder.path or "./")
        page = self.page(stand_in, folder.name, parent, folder.place, below, role, is_index=True)
        is_wanted = not self.options.maps_only
        if self.options.hosted:
            is_wanted = is_wanted and bool(folder.place) and any(c.url and c.is_ours for c in children)
        elif folder.place:  # one that holds only other programs' pages is theirs, and they may have a page there
            is_wanted = is_wanted and any(each.url and each.is_ours for each in descend(children))
        if page.visibility.served and not (children and is_wanted):
            return replace(page, visibility=Visibility.NO_ADDRESS)
        return page
