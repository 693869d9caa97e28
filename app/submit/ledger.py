"""Remembers what IndexNow has accepted, for each public address of the site."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..disk.state import FOLDER, Versioned, load_versioned, locked, save_versioned, state_folder
from ..model.problems import Problem, warning
from ..model.settings import Settings

FORMAT = 1
NAME = f"{FOLDER}/submitted.json"
# The marks of an address that may or may not have been taken. No page has them, so it is sent again.
UNCONFIRMED = ""
UNCONFIRMED_CHANGE = "?"  # an earlier version was accepted, so it is still "changed" and not "added"
REMEDY = "restore it from a backup, or delete it to send every URL again"


class Submitted(Versioned, frozen=True):
    sites: dict[str, dict[str, str]]  # base_url -> href -> the mark of the page as it was accepted


class Ledger:
    def __init__(self, settings: Settings) -> None:
        self.path = Path(settings.origin.state, NAME)
        self.kept = load_versioned(self.path, NAME, Submitted, FORMAT, REMEDY) or Submitted(FORMAT, {})
        self.accepted = self.kept.sites.setdefault(settings.base_url, {})
        self.problems: list[Problem] = []

    def accept(self, hrefs: Iterable[str], current: Mapping[str, str], *, is_final: bool) -> None:
        for href in hrefs:
            if not is_final:
                is_change = href in current and self.accepted.get(href)
                self.accepted[href] = UNCONFIRMED_CHANGE if is_change else UNCONFIRMED
            elif href in current:
                self.accepted[href] = current[href]
            else:
                del self.accepted[href]
        try:
            save_versioned(self.path, self.kept)
        except OSError as fault:
            message = f"cannot be written ({fault.strerror}), so the next run will send these URLs again"
            self.problems.append(warning("state", NAME, message, f"let this user write to {FOLDER}/"))


@contextmanager
def submit_lock(root: str) -> Iterator[None]:
    """A second run waits here, and then finds that nothing is left to send."""
    with ExitStack() as stack:
        with suppress(OSError):  # a read-only site, which the ledger reports
            stack.enter_context(locked(state_folder(root) / "submit.lock"))
        yield
