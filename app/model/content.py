"""What the sources hand to the tree."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from .outline import Outline
from .problems import Problem
from .records import Cascade, Record
from .settings import Settings

DateSource = Literal["git", "uncommitted", "seen"]


class Listing(Struct):
    """The files of a site. Paths are from the site's folder."""

    pages: list[str] = []
    files: list[str] = []  # the rest of the content folders
    static: list[str] = []
    other_indexes: list[str] = []  # index files in a format that makes no page here, such as _index.html
    links: dict[str, str] = {}  # a page or file that is reached through a symbolic link -> its real path
    git_ignored: list[str] = []  # the pages and the folders of pages that are left out because git ignores them
    missing: list[str] = []  # the content folders that are not there
    problems: list[Problem] = []


class Lists(Struct, frozen=True):
    """The rows of the lists of pages that `entries` names."""

    records: Mapping[str, Record] = {}  # by file and line
    problems: tuple[Problem, ...] = ()


class Content(Struct, frozen=True):
    """All that a Site is assembled from. Nothing here says which source a record came from."""

    settings: Settings
    records: Mapping[str, Record]  # by path
    listing: Listing
    dates: Mapping[str, tuple[str, DateSource]] = {}  # last changes; "" where a page changed, but not when
    outlines: Mapping[str, Outline] = {}  # by language
    robots_rules: str = ""
    is_restricted: Callable[[str], bool] | None = None  # whether the host closes an address, or marks it noindex
    cascades: tuple[Cascade, ...] = ()  # for the whole site
    other_indexes: tuple[Record, ...] = ()  # which make no page, but may hide their sections
    files_follow_pages: bool = False  # a linked file lies below the address of its folder's page, wherever that is
    indexes_text: bool = False  # the records have their text, and search is to cover it
    problems: tuple[Problem, ...] = ()
