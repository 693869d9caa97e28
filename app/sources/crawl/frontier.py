"""Follows a site's links, and gives up the shapes of address that lead to nothing worth listing."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from heapq import nsmallest
from itertools import islice
from os.path import commonprefix
from zlib import crc32

from msgspec import Struct

from ...model.addresses import origin, path_of
from .answers import Answer
from .reader import Reader

NUMBER = re.compile(r"%..|(\d+)")
WAVE = 1000
PATIENCE = 25  # answers of one shape that are of no use, before it is given up


def shape_of(url: str) -> str:
    """Its path with * for a number, and the names of its parameters: "/*/*/?sort&view"."""
    path, sign, query = url.removeprefix(origin(url)).partition("?")
    names = sorted({pair.partition("=")[0] for pair in query.split("&")})
    return NUMBER.sub(lambda found: "*" if found[1] else found[0], path + sign + "&".join(names))


def shape_beside(url: str, page: str) -> str:
    """The shape of an address that holds the name of the page which links to it, or else "".

    Every page may have such tools, as "…/print", "…/page/*/" and "Talk:…", and their paths never repeat.
    """
    path, own = url.partition("?")[0], page.partition("?")[0].removesuffix("/")
    start = commonprefix([path, own]).rfind("/") + 1  # noqa: RUF071 (it is cut back to a slash)
    name, rest = own[start:], url[start:]
    is_tool = start > len(origin(url)) and name and name in path[start:] and path.removesuffix("/") != own
    return shape_of(f"{origin(url)}/{rest.replace(name, '…', 1)}")[1:] if is_tool else ""


class Shape(Struct, gc=False):
    name: str
    waiting: dict[str, None] = {}  # in the order that they were met
    barren: int = 0  # answers since one of them last led to a page worth listing
    has_content: bool = False

    def next_few(self, number: int) -> list[str]:
        """While its worth is in doubt they are a fair sample, since a menu's come first and are all alike."""
        if self.barren and not self.has_content:
            return nsmallest(number, self.waiting, key=lambda url: crc32(path_of(url).encode()))
        return list(islice(self.waiting, number))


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
        self.shape_at: dict[str, Shape] = {}
        self.tools: set[str] = set()  # waiting, and linked only from the page that each is named after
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
        url = answer.url
        shape = self.shape_at.get(url) or self.shape_at.setdefault(url, self.named(shape_of(url)))
        if self.is_content(answer):
            self.content.add(url)
            shape.has_content, before = True, self.found_on[url]
            while before and before not in self.content:  # the lists that led here were of use
                self.shape_at[before].barren, before = 0, self.found_on[before]
        elif answer.has_failed:
            self.failed.append(url)
        else:
            shape.barren += 1
        links = dict.fromkeys(self.links_of(answer))
        for link in [link for link in links if link in self.tools] if url in self.content else ():
            if not shape_beside(link, url):
                self.tools.remove(link)
                del self.shape_at[link].waiting[link]
                self.wait(link, self.named(shape_of(link)))
        for link in [link for link in links if link not in self.found_on]:
            self.found_on[link], name = url, shape_of(link)
            if beside := shape_beside(link, url):
                self.tools.add(link)
            self.wait(link, shape if name == shape_of(url) else self.named(beside or name))

    def named(self, name: str) -> Shape:
        return self.shapes.get(name) or self.shapes.setdefault(name, Shape(name))

    def wait(self, url: str, shape: Shape) -> None:
        self.shape_at[url], self.open[shape.name], shape.waiting[url] = shape, shape, None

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
                    for url in shape.next_few(min(room, size - len(wave))):
                        wave.append(url)
                        del shape.waiting[url]
                        self.tools.discard(url)
                if not shape.waiting:
                    del self.open[name]
        return wave

    def is_barren(self, shape: Shape) -> bool:
        return not shape.has_content and shape.barren >= self.patience

    def given_up(self) -> dict[str, int]:
        """Each such shape, with the number of its addresses that were not fetched."""
        return {name: len(shape.waiting) for name, shape in self.open.items() if shape.waiting}

    def largest_shape(self) -> tuple[str, int]:
        """Where every address has a shape of its own, the folder that holds the most."""
        shapes = Counter(map(shape_of, self.found_on))
        if 10 * max(shapes.values()) < len(self.found_on):
            shapes = Counter("/".join(name.split("/")[:2]) + "/*" for name in shapes.elements())
        return shapes.most_common(1)[0]
