"""Lists the pages that hold each word, and how, in files that each cover one stretch of the alphabet."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, chain, count
from operator import sub

from msgspec import Raw, json

from ...disk.texts import read_back
from ...model.addresses import decoded
from ...model.records import FullText, Passage
from .words import words_in

# A posting is a page's position times LEVELS, plus a level that says how the page holds the word.
LEVELS = 16
# In titles, the level is the title's number of words, or else:
IN_ADDRESS = 0
# In text, it is 0 to 4 for a word that stands there at most 1, 3, 7 or 15 times or more often, plus one of these:
IN_DESCRIPTION, IN_HEADING = 5, 10
OFTEN = [max(times.bit_length() - 1, 0) for times in range(17)]
EDGE_LETTERS = 4  # files part only between words that differ this early, so that an edit seldom moves an edge
PASSAGES = json.Decoder(list[Passage])

Levels = Mapping[bytes, int]
Inverted = dict[bytes, bytes]  # each word, with the steps from one of its postings to the next, as in a JSON list


def title_levels(title: str, number: str, href: str) -> Levels:
    """An address often has the plain name of a subject, as /faq/ does. Its numbers are mostly there for sorting."""
    name = decoded(href.removesuffix(".html").removesuffix("/index").rstrip("/").rpartition("/")[2])
    levels = dict.fromkeys([word for word in words_in(name.replace("-", " ")) if not word.isdigit()], IN_ADDRESS)
    words = words_in(title)
    length = min(len(words) or 1, LEVELS - 1)
    return levels | dict.fromkeys([*words, number.encode()] if number else words, length)


def text_levels(description: str, text: FullText) -> Levels:
    if not text.size:
        return dict.fromkeys(words_in(description), IN_DESCRIPTION)
    passages = PASSAGES.decode(read_back(text))
    counts = Counter(words_in(" ".join([passage.text for passage in passages])))
    levels = {word: OFTEN[times if times < 16 else 16] for word, times in counts.items()}
    headed = set(words_in(" ".join([passage.heading for passage in passages])))
    for words, level in ((set(words_in(description)) - headed, IN_DESCRIPTION), (headed, IN_HEADING)):
        levels.update({word: levels.get(word, 0) + level for word in words})
    return levels


def invert(pages: Iterable[Levels]) -> Inverted:
    """Positions count from the first of these pages, so the result holds wherever they come to stand."""
    postings: defaultdict[bytes, list[int]] = defaultdict(list)
    for start, levels in zip(count(0, LEVELS), pages, strict=False):
        for word, level in levels.items():
            postings[word].append(start + level)
    return {word: json.encode(list(map(sub, own, chain((0,), own))))[1:] for word, own in postings.items()}


class WordFiles:
    """The words of all titles, or of all texts, in `count` files of about one size."""

    def __init__(self, groups: Iterable[tuple[int, Inverted]], count: int) -> None:
        """Each group comes with the position of its first page."""
        self.runs: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        for start, inverted in groups:
            opening = b",[%d," % start
            for word, steps in inverted.items():
                self.runs[word] += opening + steps
        self.words = [word.decode() for word in sorted(self.runs)]
        totals = list(accumulate([len(word) + len(self.runs[word.encode()]) for word in self.words]))
        shares = (totals[-1] * number // count for number in range(1, count)) if totals else ()
        # Each file but the first begins at its edge.
        self.edges = [self.words[bisect_left(totals, share)][:EDGE_LETTERS] for share in shares]

    def file(self, number: int) -> dict[str, Raw]:
        start = bisect_left(self.words, self.edges[number - 1]) if 0 < number <= len(self.edges) else 0
        end = bisect_left(self.words, self.edges[number]) if number < len(self.edges) else len(self.words)
        return {word: Raw(b"[" + self.runs[word.encode()][1:] + b"]") for word in self.words[start:end]}

    def ending_in(self, number: int, count: int) -> list[str]:
        """One of `count` lists of words, where a word with a slip in its first letters is found by its last two."""
        return sorted(word for ending, words in self.by_ending.items() if ending % count == number for word in words)

    @cached_property
    def by_ending(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for word in self.words:
            if len(word) > 3 and word.isalpha():
                found.setdefault(ord(word[-2]) * 31 + ord(word[-1]), []).append(word)
        return found
