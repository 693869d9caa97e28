"""Lists the pages that hold each word, and how, in files that each cover one stretch of the alphabet."""

from array import array
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, count, pairwise
from operator import add, sub

from msgspec import Struct, json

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
SAMPLED_GROUPS = 8  # whose words say where the edges lie
SAMPLES_A_FILE = 16
PASSAGES = json.Decoder(list[Passage])

Levels = Mapping[bytes, int]
Run = tuple[int, str, str]  # a group's share of one file: the position of its first page, its words and their steps


class Inverted(Struct, frozen=True, array_like=True):
    """Positions count from the first page of a group, so this holds wherever the group comes to stand."""

    words: str  # in order, with a space between two
    steps: str  # likewise: for each word, the steps from one of its postings to the next, with commas between them
    offsets: bytes  # of each word's steps and of their end, as an array. It spares every rebuild splitting them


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
    postings: defaultdict[bytes, list[int]] = defaultdict(list)
    for start, levels in zip(count(0, LEVELS), pages, strict=False):
        by_level = list(range(start, start + LEVELS))  # all of the page's postings share these few objects
        for word, level in levels.items():
            postings[word].append(by_level[level])
    ordered = sorted(postings)
    lists = [own if len(own) == 1 else list(map(sub, own, [0, *own])) for own in map(postings.__getitem__, ordered)]
    steps = json.encode(lists)[2:-2].decode().replace("],[", " ")
    offsets = array("I", map(add, accumulate(map(len, steps.split()), initial=0), count()))
    return Inverted(b" ".join(ordered).decode(), steps, offsets.tobytes())


def edges_of(groups: Sequence[Inverted], count: int) -> list[str]:
    """Where each file but the first begins."""
    sampled = groups[:: len(groups) // SAMPLED_GROUPS + 1]
    stride = sum(len(group.words) + len(group.steps) for group in sampled) // (count * SAMPLES_A_FILE) + 1
    words = sorted(word for group in sampled for word in words_every(stride, group))
    return [words[len(words) * number // count][:EDGE_LETTERS] for number in range(1, count) if words]


def words_every(stride: int, group: Inverted) -> list[str]:
    """The word at every so many characters of the files, so one that takes much room comes several times."""
    words = group.words.split()
    before = list(map(add, array("I", group.offsets), accumulate(map(len, words), initial=0)))
    return [words[bisect(before, place) - 1] for place in range(stride // 2, before[-1], stride)]


class WordFiles:
    """The words of all titles, or of all texts, in `count` files of about one size.

    A file has a run for each group, since merging the groups word by word would add a quarter to a rebuild.
    """

    def __init__(self, groups: Mapping[int, Inverted], count: int) -> None:
        """`groups` are by the position of their first page."""
        self.edges = edges_of(list(groups.values()), count)
        self.files: list[list[Run]] = [[] for _ in range(count)]
        self.distinct: set[str] = set()
        for start, group in groups.items():
            words, offsets = group.words.split(), array("I", group.offsets)
            self.distinct.update(words)
            cuts = [0, *(bisect_left(words, edge) for edge in self.edges), len(words)]
            for runs, (first, end) in zip(self.files, pairwise(cuts), strict=False):
                if first < end:
                    runs.append((start, " ".join(words[first:end]), group.steps[offsets[first] : offsets[end] - 1]))

    def file(self, number: int) -> list[Run]:
        return self.files[number]

    def all_words(self) -> list[str]:
        return sorted(self.distinct)

    def ending_in(self, number: int, count: int) -> list[str]:
        """One of `count` lists of words, where a word with a slip in its first letters is found by its last two."""
        return sorted(word for ending, words in self.by_ending.items() if ending % count == number for word in words)

    @cached_property
    def by_ending(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for word in self.distinct:
            if len(word) > 3 and word.isalpha():
                found.setdefault(ord(word[-2]) * 31 + ord(word[-1]), []).append(word)
        return found
