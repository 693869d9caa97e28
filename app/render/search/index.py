"""Plans the files of one language's search index. docs/architecture.md has their format."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import attrgetter

from msgspec import Raw, Struct
from xxhash import xxh3_64_intdigest

from ...disk.state import fingerprint
from ...disk.texts import read_back
from ...model.records import NO_TEXT, FullText
from ...model.site import Page, Site
from .groups import Group, LevelsOf, group_rows, inverted_groups
from .postings import WordFiles, text_levels, title_levels

SEARCH_INDEX = "search.json"
IS_PART = re.compile(r"(?:pages|titles|words|endings|texts)-(?:\d+|edges|words)\.json").fullmatch
BLOCK = 256  # entries in a file of pages: 30 such files, for 30 matches, come to about 150 kB gzipped
# How many letters of titles, or bytes of text, make one file of about 25 kB gzipped.
BYTES_A_FILE = {"titles": 20_000, "words": 250_000, "endings": 1_500_000, "texts": 64_000}
TITLE_BYTES = 400  # what a title counts for in its group. Every new title costs a group, so these are made small
FEWEST_PAGES_A_FILE = 8  # of text, since hosts limit the number of files


class IndexFile(Struct, frozen=True):
    data: Callable[[], object]  # to be written as JSON
    inputs: Callable[[], object]


class SearchIndex:
    """An entry is a page or a plain heading of the map, and is known by its position in reading order."""

    def __init__(self, site: Site, language: str, for_box: object) -> None:
        self.site, self.language, self.for_box = site, language, for_box
        home = site.homes[language]
        self.pages, self.depths = [home], [0]
        self.trails: dict[int, tuple[str, ...]] = {}  # the titles above the first entry of each block
        self.unlinked = [] if home.url else [0]
        self.add(home.children, ())
        self.titles, self.numbers, self.hrefs, self.descriptions = (
            list(map(attrgetter(name), self.pages)) for name in ("title", "number", "href", "description")
        )
        self.texts: list[FullText] = [NO_TEXT] * len(self.pages)
        if site.indexes_text:
            self.texts = [
                (page.url not in site.unquotable and page.record.label.text) or NO_TEXT for page in self.pages
            ]
        self.hashes = [xxh3_64_intdigest(href.encode()) for href in self.hrefs]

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
    def counts(self) -> dict[str, int]:
        """Of each kind of file. They are powers of two, so that they seldom change."""
        text = sum(map(len, self.descriptions)) + sum(map(attrgetter("size"), self.texts))
        sizes = dict.fromkeys(BYTES_A_FILE, text) | {"titles": sum(map(len, self.titles))}
        most = len(self.pages) // FEWEST_PAGES_A_FILE
        counts = {kind: min(size * 3 // 2 // BYTES_A_FILE[kind], max(most, 16)) for kind, size in sizes.items()}
        return {kind: 1 << max(count.bit_length() - 1, 0) for kind, count in counts.items()}

    @cached_property
    def files(self) -> dict[str, IndexFile]:
        """By name, from the map's folder."""
        return self.title_files | self.text_files

    @cached_property
    def title_files(self) -> dict[str, IndexFile]:
        def of_words(data: Callable[..., object], *arguments: int) -> IndexFile:
            return self.ordered(lambda: data(self.title_words, *arguments), lambda: self.title_inputs)

        blocks = (partial(self.block, start) for start in range(0, len(self.pages), BLOCK))
        files = {f"pages-{number}": self.ordered(block, block) for number, block in enumerate(blocks)}
        files |= {"titles-edges": of_words(attrgetter("edges")), "titles-words": of_words(WordFiles.all_words)}
        files |= {f"titles-{number}": of_words(WordFiles.file, number) for number in range(self.counts["titles"])}
        outline = IndexFile(lambda: self.outline, lambda: self.outline)
        return {SEARCH_INDEX: outline} | {f"search/{name}.json": file for name, file in files.items()}

    @cached_property
    def text_files(self) -> dict[str, IndexFile]:
        def of_words(data: Callable[..., object], *arguments: int) -> IndexFile:
            return self.ordered(lambda: data(self.text_words, *arguments), lambda: self.text_inputs)

        endings, files = self.counts["endings"], {"words-edges": of_words(attrgetter("edges"))}
        files |= {f"words-{number}": of_words(WordFiles.file, number) for number in range(self.counts["words"])}
        files |= {f"endings-{number}": of_words(WordFiles.ending_in, number, endings) for number in range(endings)}
        for number in range(self.counts["texts"]):
            files[f"texts-{number}"] = IndexFile(
                partial(self.text_file, number), partial(self.text_file_inputs, number)
            )
        return {f"search/{name}.json": file for name, file in files.items()}

    def ordered(self, data: Callable[[], object], inputs: Callable[[], object]) -> IndexFile:
        """A file that names positions says in which order, since a browser may hold the outline of another."""
        return IndexFile(lambda: {"order": self.order, "data": data()}, lambda: (self.order, inputs()))

    @cached_property
    def outline(self) -> dict[str, object]:
        return {
            "box": self.for_box,
            "order": self.order,
            "block": BLOCK,
            "endings": self.counts["endings"],
            "depths": self.depths,
            "unlinked": self.unlinked,
            "sizes": [text.size.bit_length() for text in self.texts] if self.site.indexes_text else [],
        }

    @cached_property
    def order(self) -> str:
        return f"{fingerprint(self.hashes, self.counts):x}"

    def block(self, start: int) -> dict[str, Sequence[object]]:
        rows, count = slice(start, start + BLOCK), self.counts["texts"]
        return {
            "trail": self.trails.get(start, ()),
            "titles": self.titles[rows],
            "numbers": self.numbers[rows],
            "hrefs": self.hrefs[rows],
            "texts": [own % count for own in self.hashes[rows]],
        }

    @cached_property
    def text_rows(self) -> list[list[int]]:
        """The entries of each file of text. An address decides, so that a new page changes only its own file."""
        files: list[list[int]] = [[] for _ in range(self.counts["texts"])]
        for at, own in enumerate(self.hashes):
            if self.hrefs[at]:
                files[own % len(files)].append(at)
        return files

    def text_file(self, number: int) -> dict[str, tuple[str, Raw]]:
        rows = self.text_rows[number]
        return {self.hrefs[at]: (self.descriptions[at], Raw(read_back(self.texts[at]))) for at in rows}

    def text_file_inputs(self, number: int) -> object:
        return self.text_digests[number]

    @cached_property
    def text_digests(self) -> list[int]:
        hrefs, descriptions, texts = self.hrefs, self.descriptions, self.texts
        return [
            fingerprint([(hrefs[at], descriptions[at], texts[at].digest) for at in rows]) for rows in self.text_rows
        ]

    @cached_property
    def title_words(self) -> WordFiles:
        hrefs = ["", *self.hrefs[1:]]  # the home page's name is only its language
        groups = []
        for rows in group_rows([TITLE_BYTES] * len(hrefs), self.hashes):
            columns = self.titles[rows], self.numbers[rows], hrefs[rows]
            groups.append(Group(rows.start, columns, fingerprint(columns)))
        return self.word_files("titles", title_levels, groups)

    @cached_property
    def title_inputs(self) -> int:
        return fingerprint(self.titles, self.numbers)

    @cached_property
    def text_words(self) -> WordFiles:
        sizes = (len(description) + text.size for description, text in zip(self.descriptions, self.texts, strict=True))
        groups = []
        for rows in group_rows(sizes, self.hashes):
            descriptions, texts = self.descriptions[rows], self.texts[rows]
            key = fingerprint(descriptions, [text.digest for text in texts])
            groups.append(Group(rows.start, (descriptions, texts), key))
        return self.word_files("words", text_levels, groups)

    def word_files(self, kind: str, levels_of: LevelsOf, groups: Sequence[Group]) -> WordFiles:
        has_folder = not self.site.options.hosted or any(map(attrgetter("size"), self.texts))  # as entries need none
        state = self.site.settings.origin.state if has_folder else ""
        return WordFiles(dict(inverted_groups(levels_of, groups, state, f"{kind}-{self.language}")), self.counts[kind])

    @cached_property
    def text_inputs(self) -> int:
        return fingerprint(self.text_digests)
