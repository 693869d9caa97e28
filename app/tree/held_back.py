"""Says which files belong to what the owner holds back, so that no page includes their text or names their images."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from ..model.names import Names
from ..model.settings import Settings
from ..model.site import Page
from ..model.visibility import Visibility

HELD_BACK = (Visibility.DRAFT, Visibility.SCHEDULED, Visibility.EXPIRED, Visibility.HEADLESS, Visibility.BROKEN)


class HeldBack:
    def __init__(self, settings: Settings, pages: Iterable[Page]) -> None:
        """`pages` holds all that are not served. They are read at the first question, as most sites ask none."""
        self.settings, self.pages = settings, pages

    def covers(self, path: str) -> bool:
        """Whether a file is a page that is held back, or lies in the section of one."""
        files, sections = self.files_and_sections
        folders = accumulate(f"{name}/" for name in path.split("/")[:-1])
        return path in files or not sections.isdisjoint(("", *folders))

    @cached_property
    def files_and_sections(self) -> tuple[set[str], set[str]]:
        names, files, sections = Names(self.settings), set(), set()
        for page in (page for page in self.pages if page.visibility in HELD_BACK):
            files.add(file := page.record.path)
            folder, slash, name = file.rpartition("/")
            if not names.is_index(name):
                sections.add(f"{file[: file.rfind('.')]}/")
                continue
            # A home page holds back no other file, unless it makes a draft of its language's own folder.
            language, place = names.folder(folder + slash)
            if place or (language and page.record.placement.traits.switches.draft):
                sections.add(folder + slash)
        return files, sections
