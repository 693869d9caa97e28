"""Lists the pages that hold each word, in files that each cover one stretch of the alphabet."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, product, repeat
from unicodedata import category, normalize

# The next four say what `fold` and `wordsOf` do in search-words.js, which must find a word where it is put here.
IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u00ad\u200c-\u200f'`‘’ʻʼ]")
ALIKE = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "ي": "ی", "ك": "ک"}
APOSTROPHES = b"'`"
ASCII_FOLDED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()

DIGITS = range(48, 48 + 64)  # a number is written in base 64, as these characters
EDGE_LETTERS = 4  # files part only between words that differ this early, so that an edit seldom moves an edge


class Folding(dict[int, str]):
    """A table for `str.translate` that learns each character once."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        in_word = category(letter)[0] in "LNM"
        self[code] = "" if IGNORED.match(letter) else ALIKE.get(letter, letter) if in_word else " "
        return self[code]


FOLDING = Folding()


def words_of(text: str) -> list[str]:
    return normalize("NFKD", text).lower().translate(FOLDING).split()


def width_for(entries: int) -> int:
    """How many digits the position of an entry takes."""
    return max(-(-(entries - 1).bit_length() // 6), 1)


def positions(entries: int) -> Iterator[bytes]:
    return map(bytes, product(DIGITS, repeat=width_for(entries)))


def length_digits(texts: Iterable[str]) -> Iterator[bytes]:
    digits = {length: bytes([digit]) for length, digit in enumerate(DIGITS)}
    return map(digits.get, map(len, texts), repeat(bytes([DIGITS[-1]])))


def invert(
    texts: Iterable[str], marks: Iterable[bytes], numbers: Iterable[str] | None = None
) -> defaultdict[str, bytearray]:
    """Each word, with the marks of the texts that hold it, run together. A chapter's number is one word.

    Texts are split as ASCII, so that other letters are folded once for each word and not for each use of it.
    """
    rough: defaultdict[bytes, bytearray] = defaultdict(bytearray)
    for text, mark, number in zip(texts, marks, numbers or repeat(""), strict=False):
        if number:
            rough[number.encode()].extend(mark)
        for piece in text.encode().translate(ASCII_FOLDED, APOSTROPHES).split():
            rough[piece].extend(mark)
    found = defaultdict(bytearray, {piece.decode(): held for piece, held in rough.items() if piece.isascii()})
    for piece, held in rough.items():
        if not piece.isascii():
            for word in words_of(piece.decode()):
                found[word] += held
    return found


class WordFiles:
    """The words of all titles, or of all descriptions, in `count` files of about one size."""

    def __init__(self, holders: dict[str, bytearray], count: int) -> None:
        self.holders, self.words = holders, sorted(holders)
        totals = list(accumulate(map(len, map(holders.__getitem__, self.words))))
        shares = (totals[-1] * number // count for number in range(1, count)) if totals else ()
        # Each file but the first begins at its edge.
        self.edges = [self.words[bisect_left(totals, share)][:EDGE_LETTERS] for share in shares]

    def file(self, number: int) -> dict[str, str]:
        start = bisect_left(self.words, self.edges[number - 1]) if 0 < number <= len(self.edges) else 0
        end = bisect_left(self.words, self.edges[number]) if number < len(self.edges) else len(self.words)
        return {word: self.holders[word].decode() for word in self.words[start:end]}
