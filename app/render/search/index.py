"""Plans the files of one language's search index. docs/architecture.md has their format."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from operator import add, attrgetter

from msgspec import Struct

from ...disk.state import fingerprint
from ...model.settings import MOST_HEADED
from ...model.site import Page
from .words import WordFiles, invert, length_digits, positions, width_for

SEARCH_INDEX = "search.json"
MOST_WHOLE = 15_000  # pages, whose titles come to about 250 kB gzipped. Listing the words adds 6% to making the maps
BLOCK = 256  # entries in a file of pages: 30 such files, for 30 matches, come to about 150 kB gzipped
ENTRIES_A_FILE = {"titles": 2_000, "descriptions": 750}  # for a file of words of about 25 kB gzipped

Headings = Sequence[tuple[str, str]]  # each with its text and its id


class IndexFile(Struct, frozen=True):
    data: Callable[[], object]  # to be written as JSON
    inputs: Callable[[], object]


class SearchIndex:
    """An entry is a page or a plain heading of the map, and is known by its position in reading order."""

    def __init__(self, home: Page, knows_headings: bool, for_box: object) -> None:
        self.for_box, self.is_whole = for_box, home.size <= MOST_WHOLE
        self.has_headings = knows_headings and self.is_whole and home.size <= MOST_HEADED
        self.pages, self.depths = [home], [0]
        self.trails: dict[int, tuple[str, ...]] = {}  # the titles above the first entry of each block
        self.columns: dict[str, list[str]] = {}
        self.unlinked = [] if home.url else [0]
        self.add(home.children, ())

    def add(self, siblings: Sequence[Page], trail: tuple[str, ...]) -> None:
        pages, depths, depth = self.pages, self.depths, len(trail)
        for page in siblings:
            if not len(pages) % BLOCK:
                self.trails[len(pages)] = trail
            pages.append(page)
            depths.append(depth)
            if page.children:
                if not page.url:
                    self.unlinked.append(len(pages) - 1)
                self.add(page.children, (*trail, page.title))

    @cached_property
    def files(self) -> dict[str, IndexFile]:
        """By name, from the map's folder."""
        files = {SEARCH_INDEX: IndexFile(lambda: self.outline, lambda: self.outline)}
        for number, start in enumerate(range(0, len(self.pages), BLOCK)):
            block = partial(self.block, start)
            files[f"search/pages-{number}.json"] = IndexFile(block, block)
            if self.is_whole:
                texts = partial(self.descriptions, start)
                files[f"search/texts-{number}.json"] = IndexFile(texts, texts)
            if self.has_headings:
                headings = partial(self.headings, start)
                files[f"search/headings-{number}.json"] = IndexFile(headings, headings)
        if not self.is_whole:
            files.update(self.word_files("titles", lambda: self.title_words, lambda: self.title_inputs))
            files.update(
                self.word_files("descriptions", lambda: self.description_words, lambda: self.description_inputs)
            )
        return files

    @cached_property
    def outline(self) -> dict[str, object]:
        return {
            "box": self.for_box,
            "isWhole": self.is_whole,
            "hasHeadings": self.has_headings,
            "block": BLOCK,
            "width": width_for(len(self.pages)),
            # The browser adds this to the other files' addresses, so that no cache mixes two orders of the pages.
            "order": f"{self.column_inputs('href'):x}",
            "depths": self.depths,
            "unlinked": self.unlinked,
        }

    def column(self, name: str) -> list[str]:
        """Kept, since each pass over 100,000 pages takes 10 ms."""
        if name not in self.columns:
            self.columns[name] = list(map(attrgetter(name), self.pages))
        return self.columns[name]

    def column_inputs(self, *names: str) -> int:
        """Hashed a block at a time, since all descriptions together would be a large buffer."""
        starts = range(0, len(self.pages), BLOCK)
        return fingerprint([fingerprint(self.column(name)[at : at + BLOCK]) for name in names for at in starts])

    def block(self, start: int) -> dict[str, Sequence[str]]:
        columns = {f"{name}s": self.column(name)[start : start + BLOCK] for name in ("title", "number", "href")}
        return {"trail": self.trails.get(start, ()), **columns}

    def descriptions(self, start: int) -> list[str]:
        return self.column("description")[start : start + BLOCK]

    def headings(self, start: int) -> list[Headings]:
        return [page.record.label.headings or () for page in self.pages[start : start + BLOCK]]

    def word_files(
        self, field: str, words: Callable[[], WordFiles], inputs: Callable[[], int]
    ) -> Iterator[tuple[str, IndexFile]]:
        def file(number: int) -> dict[str, str]:
            return words().file(number)

        yield f"search/{field}-edges.json", IndexFile(lambda: words().edges, inputs)
        yield f"search/{field}-words.json", IndexFile(lambda: words().words, inputs)
        for number in range(self.file_count(field)):
            yield f"search/{field}-{number}.json", IndexFile(partial(file, number), inputs)

    def file_count(self, field: str) -> int:
        return -(-len(self.pages) // ENTRIES_A_FILE[field])

    @cached_property
    def title_words(self) -> WordFiles:
        """A title's length goes with its position, so that matches can be ranked before their pages are fetched."""
        marks = map(add, positions(len(self.pages)), length_digits(self.column("title")))
        holders = invert(self.column("title"), marks, self.column("number"))
        return WordFiles(holders, self.file_count("titles"))

    @cached_property
    def title_inputs(self) -> int:
        return self.column_inputs("title", "number")

    @cached_property
    def description_words(self) -> WordFiles:
        holders = invert(self.column("description"), positions(len(self.pages)))
        return WordFiles(holders, self.file_count("descriptions"))

    @cached_property
    def description_inputs(self) -> int:
        return self.column_inputs("description")
