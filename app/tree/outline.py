"""Rearranges a language's tree to follow an outline."""

from collections.abc import Container, Iterable, Iterator
from itertools import count

from msgspec.structs import replace

from ..model.content import Content
from ..model.names import Names, is_page
from ..model.outline import Outline, OutlineItem, all_items
from ..model.problems import Problem, warning
from ..model.site import Page, descend, heading
from ..model.text.plaintext import clean_line
from ..model.visibility import Visibility
from .numbering import UNNUMBERED


def name_in_outline(item: OutlineItem, names: Names) -> str:
    return names.page(item.path if is_page(item.path) else f"{item.path}.md")[1].lower()


def outside_outlines(content: Content, names: Names, problems: list[Problem]) -> dict[str, Visibility]:
    """Report the outlines' dead links, and give the pages that `outline_only` leaves out."""
    if not content.outlines:
        return {}
    places = {path: names.page(path) for path, record in content.records.items() if record.has_body}
    known = {name.lower() for _, name in places.values()}
    listed = {}
    for language, outline in content.outlines.items():
        problems += missing_from(outline, names, known)
        listed[language] = {name_in_outline(item, names) for item in all_items(outline.items) if item.path}
    if not content.settings.outline_only:
        return {}
    left_out = (path for path, (language, name) in places.items() if name.lower() not in listed[language])
    return dict.fromkeys(left_out, Visibility.NOT_IN_OUTLINE)


def missing_from(outline: Outline, names: Names, known: Container[str]) -> Iterator[Problem]:
    for item in all_items(outline.items):
        if is_page(item.path) and name_in_outline(item, names) not in known:
            message = f"the outline lists {item.path}, which is not a page of the site"
            yield warning("outline", outline.file, message, "correct the link, or remove it", item.line)


def with_children(page: Page, children: Iterable[Page]) -> Page:
    below = tuple(children)
    kind = "section" if below and page.kind == "article" else page.kind
    return replace(page, kind=kind, children=below, size=bool(page.url) + sum(child.size for child in below))


def outline_numbers(items: list[OutlineItem], prefix: str, counter: Iterator[int]) -> Iterator[tuple[int, str]]:
    """Each numbered item's id and number, counting those that have no page yet, and the home page."""
    for item in items:
        if item.numbered:
            number = f"{prefix}{next(counter)}"
            yield id(item), number
            yield from outline_numbers(item.items, f"{number}.", count(1))
        else:
            yield from outline_numbers(item.items, prefix, counter)


def follow_outline(home: Page, outline: Outline, names: Names, is_whole: bool) -> Page:
    """Outlined pages take the outline's order and nesting. The others follow them, in their own folders.

    An outline that `is_whole` lists every page, and so gives a textbook its numbers too.
    """
    numbers = dict(outline_numbers(outline.items, "", count(1))) if is_whole and home.kind == "textbook" else {}
    arrangement = Arrangement(home, outline, names, numbers)
    arrangement.place_sections()
    return with_children(home, [*arrangement.outlined_pages(outline.items), *arrangement.other_pages(home.children)])


def pages_named(outline: Outline, pages: Iterable[Page], names: Names) -> dict[int, Page]:
    """The page that each item names, by the item's id. A page goes to the first item that names it."""
    by_name = {names.page(page.record.path)[1].lower(): page for page in pages if page.record.has_body}
    wanted = ((id(item), name_in_outline(item, names) if item.path else "") for item in all_items(outline.items))
    return {key: page for key, name in wanted if (page := by_name.pop(name, None) or by_name.pop(f"{name}/", None))}


class Arrangement:
    """Knows which page stands at each item of an outline, by the item's id."""

    def __init__(self, home: Page, outline: Outline, names: Names, numbers: dict[int, str]) -> None:
        self.home, self.outline, self.names, self.numbers = home, outline, names, numbers
        self.placed = pages_named(outline, descend(home.children), names)
        self.parents = {child: page for page in descend(home.children) for child in page.children}
        self.named = frozenset(self.placed.values())
        self.taken = set(self.named)
        self.headings = count(1)

    def place_sections(self) -> None:
        for item in all_items(self.outline.items):
            if not item.path and item.items and (section := self.section_for(item)):
                self.placed[id(item)] = section

    def section_for(self, item: OutlineItem) -> Page | None:
        """The page that a heading stands for: the index file listed first under it, or the folder of its pages."""
        first, placed = item.items[0], self.placed
        is_index = self.names.is_index(first.path.rpartition("/")[2])
        if id(first) in placed and item.numbered and not self.numbers and is_index:
            return placed.pop(id(first))
        folders = {self.parents.get(placed[id(inner)]) for inner in item.items if id(inner) in placed}
        folder = folders.pop() if len(folders) == 1 else None
        if not folder or folder in self.taken or not (folder.is_generated or item.numbered):
            return None
        within = {placed.get(id(inner)) for inner in all_items(item.items)}
        if any(child in self.named and child not in within for child in folder.children):
            return None  # several headings share the folder
        self.taken.add(folder)
        return folder

    def other_pages(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            if page not in self.taken:
                kept = with_children(page, self.other_pages(page.children))
                if kept.children or not page.is_generated:
                    yield kept

    def outlined_pages(self, items: list[OutlineItem]) -> Iterator[Page]:
        home, file = self.home, self.outline.file
        for item in items:
            page, below = self.placed.get(id(item)), list(self.outlined_pages(item.items))
            title, number = clean_line(item.title), self.numbers.get(id(item), "" if item.numbered else UNNUMBERED)
            if page:
                lacks_title = title and not page.record.label.title
                page = replace(page, title=title if lacks_title else page.title, number=number)
                if item.path:
                    page = replace(page, outline_item=f"{file}:{item.line}" if item.line else file)
                yield with_children(page, [*below, *self.other_pages(page.children)])
            elif below and title and not item.path:
                key = f"/{next(self.headings)}-{title.replace('/', ' ')[:40]}/"
                yield with_children(replace(heading(title, key, home.language, home.inherited), number=number), below)
            else:  # a draft's title must not show, so what lies below it moves up
                yield from below
