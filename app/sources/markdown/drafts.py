"""Carries each page's draft from the scan to the writing of a whole build, so that the page is parsed only once."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from msgspec import msgpack

from ...disk.state import fingerprint
from ...markdown.body.records import Draft
from ...workers import may_fork

DRAFT = msgpack.Decoder(Draft)
Encoded = tuple[int, bytes]  # a draft's key, and the draft


class Drafting:
    """Gathers the draft of one page in a worker. The scan reads only CommonMark, so the other dialect gets none."""

    def __init__(self, drafts: "Drafts", language: str, dialect: str) -> None:
        self.language, self.dialect, self.translate = language, dialect, drafts.translator(language)
        self.made: list[Encoded] = []

    def keep(self, draft: Draft, text: str, title: str) -> None:
        self.made.append((fingerprint(text, title, self.language), msgpack.encode(draft)))


class Drafts:
    """They lie in a file with no name, since some are of hidden pages and all would be a large part of the memory."""

    def __init__(self, file: int, translator: Callable[[str], Callable[[str], str]]) -> None:
        """`translator` gives the interface's words in a language of the site."""
        self.file, self.translator, self.size = file, translator, 0
        self.places: dict[int, tuple[int, int]] = {}  # each draft's length and offset

    def keep(self, drafts: Sequence[Encoded]) -> None:
        whole = b"".join([data for _, data in drafts])
        with suppress(OSError):  # with a full disk, those pages are parsed again
            if os.pwrite(self.file, whole, self.size) == len(whole):
                for key, data in drafts:
                    self.places[key] = len(data), self.size
                    self.size += len(data)

    def find(self, text: str, title: str, language: str) -> Draft | None:
        place = self.places.get(fingerprint(text, title, language))
        return place and DRAFT.decode(os.pread(self.file, *place))


@contextmanager
def kept_drafts(translator: Callable[[str], Callable[[str], str]]) -> Iterator[Drafts | None]:
    """None where workers cannot inherit the file, or there is no folder for it."""
    from tempfile import TemporaryFile

    with ExitStack() as files:
        drafts = None
        with suppress(OSError):
            drafts = Drafts(files.enter_context(TemporaryFile()).fileno(), translator) if may_fork() else None
        yield drafts
