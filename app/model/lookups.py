"""What a page's text asked of the rest of its site. Asking again tells whether it would come out the same."""

from msgspec import Struct


class Lookups(Struct, frozen=True, array_like=True, gc=False):
    links: tuple[str, ...] = ()  # as written
    files: tuple[str, ...] = ()  # that it includes
    asks_for_vault: bool = False
    answers: int = 0  # their fingerprint
    # Whether the answers stay the same for as long as every page and file keeps its address and its visibility.
    needs_only_addresses: bool = True
