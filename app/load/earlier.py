"""Keeps a large site's tree between runs, so that an edit which moves no page need not assemble it again."""

from collections.abc import Mapping

from msgspec import Struct, msgpack
from msgspec.structs import replace

from ..disk.state import fingerprint
from ..model.content import DateSource
from ..model.records import Record
from ..model.settings import Origin, Settings
from ..model.site import Options, Site
from ..tree.relabel import relabel
from .inputs import Inputs
from .stored import StoredSite, restore, store


class Assembly(Struct, frozen=True):
    """What a Site was assembled from, besides its records."""

    key: int
    dates: Mapping[str, tuple[str, DateSource]]
    at: float


class Earlier(Struct, frozen=True):
    site: Site
    assembly: Assembly


def key_of(inputs: Inputs, options: Options) -> int:
    """A fingerprint of the inputs whose change means assembling the Site again."""
    origin = inputs.settings.origin
    settings = replace(inputs.settings, origin=Origin(file=origin.file, imported=origin.imported))
    listing, problems = inputs.scan.listing, inputs.changes.problems
    return fingerprint(settings, options, listing, inputs.outlines, inputs.robots_rules, problems)


def encoded(site: Site, inputs: Inputs, now: float) -> bytes:
    assembly = Assembly(key_of(inputs, site.options), inputs.changes.dates, now)
    return msgpack.encode((store(site, inputs.scan.records), assembly))


def decoded(data: bytes, records: Mapping[str, Record], settings: Settings, options: Options) -> Earlier:
    """`records` are those that it was assembled from."""
    stored, assembly = msgpack.decode(data, type=tuple[StoredSite, Assembly])
    return Earlier(restore(stored, records, settings, options), assembly)


def brought_up_to_date(earlier: Earlier, inputs: Inputs, edited: set[str], now: float) -> Site | None:
    """None unless only labels and text have changed. `edited` are the files that were read again since."""
    site, assembly, dates = earlier.site, earlier.assembly, inputs.changes.dates
    is_same_time = assembly.at <= now < site.next_change
    if not (is_same_time and assembly.key == key_of(inputs, site.options)):
        return None
    if dates != assembly.dates:
        edited = edited.union(path for path, _ in dates.items() ^ assembly.dates.items())
    return relabel(site, map(inputs.scan.records.__getitem__, edited), dates, now)
