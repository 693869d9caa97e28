"""Parts a text into the words of the index. static/search-words.js must find each word where it is put here."""

import re
from functools import lru_cache
from itertools import chain, filterfalse
from unicodedata import category, normalize

IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u00ad\u200c-\u200f'`‘’ʻʼ]")
ALIKE = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "ي": "ی", "ك": "ک"}
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
# A run of a script without spaces, a name such as C++ or F#, or a word. It is compiled when needed, as that is slow.
WORD = rf"([{UNSPACED}]+)|([a-z](?:\+\+|#(?![a-z0-9]))|[^ +#{UNSPACED}]+)"
COMPOUND = re.compile(r"[^\W_]++(?:[-_\u2010\u2011]++[^\W_]++)++|[^\W_]++")
JOINTS = re.compile("[-_\u2010\u2011]")
ELIDED = re.compile(r"['’](?<=\w.)(\w{3,})")
PIECES = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"'`+#-_" else 32 for byte in range(256)).lower()


class Folding(dict[int, str]):
    """A table for `str.translate` that learns each character once."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        is_kept = category(letter)[0] in "LNM" or letter in "+#"
        self[code] = "" if IGNORED.match(letter) else ALIKE.get(letter, letter) if is_kept else " "
        return self[code]


FOLDING = Folding()


def words_of(text: str) -> list[str]:
    """Where a script has no spaces, each letter makes a word together with the next."""
    words = []
    for run, word in re.findall(WORD, normalize("NFKD", text).lower().translate(FOLDING)):
        words += [run[at : at + 2] for at in range(len(run))] if run else [word]
    return words


def words_in(text: str) -> list[bytes]:
    """The words under which a text is found, in no order. It is cut as ASCII, which leaves few pieces to look into."""
    pieces = text.encode().translate(PIECES).split()
    return [*filter(bytes.isalnum, pieces), *chain.from_iterable(map(in_piece, filterfalse(bytes.isalnum, pieces)))]


@lru_cache(maxsize=20_000)
def in_piece(piece: bytes) -> tuple[bytes, ...]:
    """Wi-Fi is also found as "wifi", and l'eau as "eau"."""
    text = piece.decode()
    if not text.isalnum():
        joined = [JOINTS.sub("", found) for found in COMPOUND.findall(text) if not found.isalnum()]
        text = " ".join([text, *joined, *ELIDED.findall(text)])
    return tuple(map(str.encode, words_of(text)))
