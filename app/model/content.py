"""What the sources hand to the tree."""

from msgspec import Struct

from .problems import Problem


class Listing(Struct):
    """Paths from the site's folder."""

    pages: list[str] = []
    files: list[str] = []  # the rest of the content folders
    static: list[str] = []
    links: dict[str, str] = {}  # a page or file that is reached through a symbolic link -> its real path
    problems: list[Problem] = []
