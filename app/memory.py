"""Remembers what each output was made from, so that it is made again only when that has changed."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import Struct

from .disk.state import load_cache, save_cache
from .model.lookups import Lookups
from .model.problems import Problem

if TYPE_CHECKING:
    from .outputs import File, Output, Outputs, Rendered


class Receipt(Struct, frozen=True, array_like=True, gc=False):
    """Says what an output was rendered from, so that a later run can tell whether it is still current."""

    inputs: int  # their fingerprint, or 0 for an output that must be rendered each time
    lookups: Lookups | None
    problems: tuple[Problem, ...]  # kept, so that an output that is skipped still reports them


Note = TypeVar("Note", bound=Receipt)
ReceiptFields = tuple[int, Lookups | None, tuple[Problem, ...]]


def receipt_fields(outputs: "Outputs", output: "Output", rendered: "Rendered") -> ReceiptFields:
    return outputs.fingerprint_of(output), rendered.lookups, tuple(rendered.problems)


def is_current(
    outputs: "Outputs", url: str, output: "Output | File | None", receipt: Receipt, same_addresses: bool
) -> bool:
    """With `same_addresses`, the caller knows that every page and file has the address and visibility that it had."""
    if not receipt.inputs or receipt.inputs != outputs.fingerprint_of(output):
        return False
    if not receipt.lookups or (same_addresses and receipt.lookups.needs_only_addresses):
        return True
    from .render.page.lookups import answers_are_same

    return answers_are_same(outputs.links, outputs.site.pages[url], receipt.lookups)


class Memory(Generic[Note]):
    """The receipts of one command's last run, in the state folder."""

    def __init__(self, root: str, name: str, key: object, kind: type[Note]) -> None:
        self.root, self.name, self.key = root, name, key
        saved = load_cache(root, name, key, tuple[int, dict[str, kind]])  # type: ignore[valid-type]
        self.notes: dict[str, Note]
        self.earlier_addresses, self.notes = next(saved, (0, {}))

    def current(self, outputs: "Outputs", url: str) -> Note | None:
        note = self.notes.get(url)
        if note and is_current(outputs, url, outputs.get(url), note, outputs.addresses == self.earlier_addresses):
            return note
        return None

    def forget(self, urls: Iterable[str]) -> None:
        for url in list(urls):
            del self.notes[url]

    def updated(self, urls: Iterable[str], new: Mapping[str, Note]) -> dict[str, Note]:
        return {url: new.get(url) or self.notes[url] for url in urls}

    def save(self, outputs: "Outputs", notes: dict[str, Note]) -> None:
        if notes != self.notes or outputs.addresses != self.earlier_addresses:
            save_cache(self.root, self.name, self.key, [(outputs.addresses, notes)])
