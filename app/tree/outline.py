"""Rearranges a language's tree to follow an outline, and numbers the chapters of textbooks."""

from collections.abc import Container, Iterable, Iterator
from itertools import count

from msgspec.structs import replace

from ..model.names import Names, is_page
from ..model.outline import Outline, OutlineItem, all_items
from ..model.plaintext import clean_line
from ..model.problems import Problem, warning
from ..model.records import NO_RECORD
from ..model.site import Page, descend
from ..model.visibility import Visibility
from .numbering import UNNUMBERED


def name_in_outline(entry: OutlineItem, names: Names) -> str:
    return names.page(entry.path if is_page(entry.path) else f"{entry.path}.md")[1].lower()


def missing_from(outline: Outline, names: Names, known: Container[str]) -> Iterator[Problem]:
    for entry in all_items(outline.entries):
        if is_page(entry.path) and name_in_outline(entry, names) not in known:
            message = f"the outline lists {entry.path}, which is not a page of the site"
            yield warning("outline", outline.file, message, "correct the link, or remove it", entry.line)


def with_children(page: Page, children: Iterable[Page]) -> Page:
    below = tuple(children)
    kind = "section" if below and page.kind == "article" else page.kind
    return replace(page, kind=kind, children=below, size=bool(page.url) + sum(child.size for child in below))


def outline_numbers(entries: list[OutlineItem], prefix: str, counter: Iterator[int]) -> Iterator[tuple[int, str]]:
    """Each numbered entry's id and number, counting those that have no page yet, and the home page."""
    for entry in entries:
        if entry.numbered:
            number = f"{prefix}{next(counter)}"
            yield id(entry), number
            yield from outline_numbers(entry.entries, f"{number}.", count(1))
        else:
            yield from outline_numbers(entry.entries, prefix, counter)


def follow_outline(home: Page, outline: Outline, names: Names, is_whole: bool) -> Page:
    """Outlined pages take the outline's order and nesting. The others follow them, in their own folders.

    An outline that `is_whole` lists every page, and so gives a textbook its numbers too.
    """
    numbers = dict(outline_numbers(outline.entries, "", count(1))) if is_whole and home.kind == "textbook" else {}
    tree = list(descend(home.children))
    files = (page for page in tree if not page.is_generated and not page.record.hosted_at)
    by_name = {names.page(page.record.path)[1].lower(): page for page in files}
    parents = {child: page for page in tree for child in page.children}
    placed: dict[int, Page] = {}
    for entry in all_items(outline.entries):
        name = name_in_outline(entry, names) if entry.path else ""
        if page := by_name.pop(name, None) or by_name.pop(f"{name}/", None):
            placed[id(entry)] = page
    outlined = frozenset(placed.values())
    taken = set(outlined)
    headings = count(1)

    def section_for(entry: OutlineItem) -> Page | None:
        """The page that a heading stands for: the index file listed first under it, or the folder of its pages."""
        first = entry.entries[0]
        if id(first) in placed and entry.numbered and not numbers and names.is_index(first.path.rpartition("/")[2]):
            return placed.pop(id(first))
        folders = {parents.get(placed[id(inner)]) for inner in entry.entries if id(inner) in placed}
        folder = folders.pop() if len(folders) == 1 else None
        if not folder or folder in taken or not (folder.is_generated or entry.numbered):
            return None
        within = {placed.get(id(inner)) for inner in all_items(entry.entries)}
        if any(child in outlined and child not in within for child in folder.children):
            return None  # several headings share the folder
        taken.add(folder)
        return folder

    for entry in all_items(outline.entries):
        if not entry.path and entry.entries and (section := section_for(entry)):
            placed[id(entry)] = section

    def rest(pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            if page not in taken:
                kept = with_children(page, rest(page.children))
                if kept.children or not page.is_generated:
                    yield kept

    def arranged(entries: list[OutlineItem]) -> Iterator[Page]:
        for entry in entries:
            page, below = placed.get(id(entry)), list(arranged(entry.entries))
            title, number = clean_line(entry.title), numbers.get(id(entry), UNNUMBERED * (not entry.numbered))
            if page:
                is_ours = title and not page.record.title
                page = replace(page, title=title if is_ours else page.title, number=number)
                yield with_children(page, [*below, *rest(page.children)])
            elif below and title and not entry.path:
                key = f"/{next(headings)}-{title.replace('/', ' ')[:40]}/"
                heading = Page(
                    "",
                    "",
                    key,
                    title,
                    "",
                    "section",
                    home.language,
                    "",
                    Visibility.NO_ADDRESS,
                    NO_RECORD,
                    home.inherited,
                    number=number,
                )
                yield with_children(heading, below)
            else:  # a draft's title must not show, so what lies below it moves up
                yield from below

    return with_children(home, [*arranged(outline.entries), *rest(home.children)])
