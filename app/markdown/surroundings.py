"""What a page's text may ask of the site around it."""

from collections.abc import Mapping


class Refused(Exception):
    """Why a file is not included."""


class Surroundings:
    """Those of a text that stands alone. A site answers from its settings and its disk, and only when it is asked."""

    path = ""  # of the page, from the site's folder
    trusts_html = False
    macros: Mapping[str, str] = {}  # of TeX, by their names without the backslash
    hidden_lines: Mapping[str, str] | None = None  # in an mdBook, what starts a hidden line of code in each language
    appended: tuple[str, ...] = ()  # the snippets that end every page

    def in_vault(self) -> bool:
        """Whether the page is written in Obsidian."""
        return False

    def is_mdbook(self) -> bool:
        return False

    def is_python_markdown(self) -> bool:
        return False

    def snippet_folders(self) -> tuple[str, ...]:
        """Where to look for the files that `--8<--` names. None unless the site uses snippets."""
        return ()

    def may_be_hidden(self, path: str) -> bool:
        """Whether a file lies among the pages, where a section above it may be a draft."""
        return False

    def read(self, path: str) -> str | None:
        """A file's text, or None if it is not there. Raises Refused."""
        return None


ALONE = Surroundings()
