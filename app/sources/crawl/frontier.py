"""Follows a site's links, and gives up the shapes of address that lead to nothing worth listing."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from msgspec import Struct

from ...model.addresses import origin
from .answers import Answer
from .reader import Reader

NUMBER = re.compile(r"%..|(\d+)")
WAVE = 1000
PATIENCE = 25  # answers of one shape that are of no use, before it is given up


def shape_of(url: str) -> str:
    """Its path with any number for a number, and the names of its parameters: "/N/N/?view&sort"."""
    path, sign, query = url.removeprefix(origin(url)).partition("?")
    names = sorted({pair.partition("=")[0] for pair in query.split("&")})
    return NUMBER.sub(lambda found: "N" if found[1] else found[0], path + sign + "&".join(names))


class Shape(Struct, gc=False):
    waiting: list[str] = []
    barren: int = 0  # answers since one of them last led to a page worth listing
    has_content: bool = False


class Frontier:
    """`links_of` gives the addresses to follow from an answer, and `is_content` tells one that is worth listing."""

    def __init__(
        self, reader: Reader, links_of: Callable[[Answer], Iterable[str]], is_content: Callable[[Answer], bool]
    ) -> None:
        self.reader, self.links_of, self.is_content = reader, links_of, is_content
        self.patience = PATIENCE
        self.found_on: dict[str, str] = {}  # each address that was met, with the first that led to it
        self.content: set[str] = set()
        self.sure: list[str] = []  # waiting, and asked for whatever their shape
        self.shapes: dict[str, Shape] = {}
        self.open: dict[str, Shape] = {}  # those that have addresses waiting
        self.failed: list[str] = []
        self.was_halted = False

    def add(self, urls: Iterable[str]) -> None:
        """These are asked for whatever their shape."""
        fresh = [url for url in dict.fromkeys(urls) if url not in self.found_on]
        self.found_on.update(dict.fromkeys(fresh, ""))
        self.sure += fresh

    def step(self, most: int = WAVE) -> bool:
        """Asks for up to `most` of the waiting addresses. False if none is left, or the server is being left alone."""
        wave, reader = self.next_wave(min(most, WAVE)), self.reader
        waiting = len(self.sure) + sum(len(shape.waiting) for shape in self.open.values() if not self.is_barren(shape))
        reader.read_until_answered(wave, "Following links", waiting)
        for url in wave:
            if answer := reader.answers.get(url):
                self.take(answer)
            elif reader.may_ask(url):
                self.was_halted = True
        return bool(wave) and not self.was_halted

    def take(self, answer: Answer) -> None:
        url, shape = answer.url, self.shapes.setdefault(shape_of(answer.url), Shape())
        if self.is_content(answer):
            self.content.add(url)
            shape.has_content, before = True, self.found_on[url]
            while before and before not in self.content:  # the lists that led here were of use
                self.shapes[shape_of(before)].barren, before = 0, self.found_on[before]
        elif answer.has_failed:
            self.failed.append(url)
        else:
            shape.barren += 1
        for link in [link for link in dict.fromkeys(self.links_of(answer)) if link not in self.found_on]:
            self.found_on[link] = url
            name = shape_of(link)
            self.open.setdefault(name, self.shapes.setdefault(name, Shape())).waiting.append(link)

    def next_wave(self, size: int) -> list[str]:
        """A doubtful shape waits for all the others, so that it is known what its last answers led to."""
        wave, self.sure = self.sure[:size], self.sure[size:]
        for takes_doubtful in (False, True):
            if wave and takes_doubtful:
                break
            for name, shape in list(self.open.items()):
                if len(wave) >= size:
                    break
                if shape.has_content or takes_doubtful or not shape.barren:
                    room = size if shape.has_content else max(0, min(5, self.patience - shape.barren))
                    count = min(room, size - len(wave))
                    wave += shape.waiting[:count]
                    del shape.waiting[:count]
                if not shape.waiting:
                    del self.open[name]
        return wave

    def is_barren(self, shape: Shape) -> bool:
        return not shape.has_content and shape.barren >= self.patience

    def given_up(self) -> dict[str, int]:
        """Each such shape, with the number of its addresses that were not fetched."""
        return {name: len(shape.waiting) for name, shape in self.open.items()}

    def largest_shape(self) -> tuple[str, int]:
        """Where every address has a shape of its own, the folder that holds the most."""
        shapes = Counter(map(shape_of, self.found_on))
        if 10 * max(shapes.values()) < len(self.found_on):
            shapes = Counter("/".join(name.split("/")[:2]) + "/…" for name in shapes.elements())
        return shapes.most_common(1)[0]
