"""Compares a site with an earlier state of it: what was added, changed, moved and removed, and what that breaks."""

import re
import shlex
from collections.abc import Collection, Sequence
from typing import get_args
from urllib.parse import unquote

from ..model.addresses import decoded, origin, path_of
from ..model.moves import Marks, find_moves, redirect_line
from ..model.text.globs import glob_pattern
from ..model.wording import counted
from ..sources.crawl.answers import Answer
from .earlier import Earlier
from .findings import Change, ChangeKind
from .inspector import Inspector
from .sitemaps.extensions import parse_date

FEWEST_FALSE_LASTMODS = 3


class Comparison:
    """All addresses are as the new site would spell them."""

    def __init__(self, earlier: Earlier, reader: Inspector, allowed: Sequence[str]) -> None:
        self.earlier, self.reader = earlier, reader
        # Here * matches slashes too, and letter case counts, as it does in an address.
        self.allowed = [re.compile(glob_pattern(unquote(glob).replace("*", "**")).pattern) for glob in allowed]
        self.visit, self.findings = reader.visit, reader.visit.findings

    def changes(self) -> list[Change]:
        before, after = self.earlier.lastmods, self.visit.pages
        left = [url for url in before if url not in after]
        added = [url for url in after if url not in before]
        changes = self._departures(left, added) if left else []
        arrivals = {change.to for change in changes}
        changes += [Change("added", url) for url in added if url not in arrivals]
        changes += self._edits([url for url in after if url in before])
        self.findings.checked.add("kept")
        return sorted(changes, key=lambda change: (get_args(ChangeKind).index(change.kind), change.url))

    def _departures(self, left: list[str], added: list[str]) -> list[Change]:
        reader = self.reader
        reader.read_through_redirects(left, "Checking earlier addresses")
        routes = {url: reader.route(url) if url in reader.answers else [] for url in left}
        faults = {url: fault for url, route in routes.items() if (fault := self._fault(route))}
        if faults:
            reader.read(reader.sample(added), "Checking new pages")
            self.earlier.read(list(faults))
        moves = self._moves(faults, added) if faults else {}
        listed = {answer.name: url for url, answer in self._listed_answers().items()}
        changes = []
        for url, route in routes.items():
            if url in faults:
                changes.append(self._gone(url, faults[url], moves.get(url, "")))
            elif route[1:] or route[0].redirect:
                last = route[-1]
                changes.append(Change("moved", url, last.redirect or listed.get(last.name, last.url)))
            elif to := listed.get(route[0].name) or (route[0].canonical in self.visit.pages and route[0].canonical):
                changes.append(Change("moved", url, to))  # the old address still shows the page
                if reader.needs_lenient_host(route[0]) and not self._is_allowed(url):
                    message = f"{url} has left the sitemap, and only some hosts give {route[0].name} there"
                    hint = (
                        f"if yours does not, redirect it; if it does, pass --allow-removed {shlex.quote(path_of(url))}"
                    )
                    self.findings.add("warning", "delisted", self.earlier.name, 0, message, hint)
            else:
                changes.append(self._delisted(route[0]))
        return changes

    def _moves(self, gone: Collection[str], added: list[str]) -> dict[str, str]:
        """The listed pages come first. One that nothing links to yet is in the folder, but in no sitemap."""
        before, listed = _marks(self.earlier.answers), self._listed_answers()
        moves = find_moves(before, _marks(listed), gone, added)
        names = {answer.name for answer in listed.values()}
        others = {
            answer.name: answer
            for url, answer in self.reader.answers.items()
            if not (answer.name in names or url in self.earlier.lastmods or answer.page.noindex or answer.canonical)
        }
        unlisted = {answer.url: answer for answer in others.values()}
        if unlisted and (left := [url for url in gone if url not in moves]):
            new = [url for url, answer in unlisted.items() if not self.earlier.had_file(self.reader.file_of(answer))]
            moves |= find_moves(before, _marks(listed | unlisted), left, new)
        return moves

    def _listed_answers(self) -> dict[str, Answer]:
        return {url: answer for url, answer in self.reader.answers.items() if url in self.visit.pages}

    def _fault(self, route: list[Answer]) -> str:
        if not route:
            return "has left the sitemap, and no redirect could be looked for"
        if route[1:] or route[0].failure:
            return self.reader.dead_end(route)
        return "" if route[0].is_page or route[0].redirect else f"{self.reader.fault_of(route[0])}, and no redirect"

    def _gone(self, url: str, fault: str, to: str) -> Change:
        was = self.earlier.answers.get(url)
        is_broken = not self._is_allowed(url) and not (was and was.status in (404, 410))
        line = self._redirect_line(url, to) if to and is_broken else ""
        if is_broken:
            hint = f"redirect it, or accept the loss with --allow-removed {shlex.quote(path_of(url))}"
            if line:
                hint = (
                    f"it moved to {to}; add {line} under [redirects] in twinmap.toml, "
                    "and run twinmap map or build again. --format redirects prints all such lines"
                )
            elif to:
                hint = (
                    f"it moved to {to}; no file can answer at the old address, so redirect it in the server's settings"
                )
            self.findings.add("error", "gone", self.earlier.name, 0, f"{url} {fault}", hint)
        return Change("moved" if to else "removed", url, to, is_broken, line)

    def _redirect_line(self, url: str, to: str) -> str:
        """A path stays encoded if it would not come back the same."""
        base = self.visit.base or origin(url) + "/"
        if "?" in url or not url.startswith(base):
            return ""
        old, new = (f"/{each.removeprefix(base)}" for each in (url, to))
        # A new path that starts like the site's own sub-folder would be read as from the host's root.
        is_plain = to.startswith(base) and (path_of(base) == "/" or not unquote(new).startswith(path_of(base)))
        paths = old, new if is_plain else to
        return redirect_line(*(path if re.search("%2[35]", path) else decoded(path) for path in paths))

    def _site_path(self, url: str) -> str:
        """From the site's own folder."""
        return unquote("/" + url.removeprefix(self.visit.base or origin(url) + "/"))

    def _delisted(self, answer: Answer) -> Change:
        if not self._is_allowed(answer.url):
            state = "is now marked noindex" if answer.page.noindex else "still answers"
            hint = f"list it again, or accept that with --allow-removed {shlex.quote(path_of(answer.url))}"
            message = f"{answer.url} has left the sitemap, and {state}"
            self.findings.add("warning", "delisted", self.earlier.name, 0, message, hint)
        return Change("delisted", answer.url)

    def _is_allowed(self, url: str) -> bool:
        spellings = unquote(url), path_of(url), self._site_path(url)
        return any(pattern.fullmatch(name) for pattern in self.allowed for name in spellings)

    def _edits(self, kept: list[str]) -> list[Change]:
        """By the text where both versions were read, and elsewhere by the lastmod."""
        self.earlier.read([url for url in kept if url in self.reader.answers])
        changes, redated = [], []
        compared = dated = 0
        for url in kept:
            old, new = self.earlier.answers.get(url), self.reader.answers.get(url)
            before, after = self.earlier.lastmods[url], self.visit.pages[url].lastmod
            has_dates = bool(before and after)
            is_changed = has_dates and before != after and parse_date(before) != parse_date(after)
            if old and new and old.page.digest and new.page.digest:
                compared += 1
                dated += has_dates
                if is_changed and old.page.digest == new.page.digest:
                    redated.append(self.visit.pages[url])
                is_changed = old.page.digest != new.page.digest or old.page.title != new.page.title
            if is_changed:
                changes.append(Change("changed", url))
        if compared < len(kept):
            note = (
                f"The text of {compared:,} of {counted(len(kept), 'kept page')} was compared; lastmod tells the rest."
            )
            self.findings.notes.append(note)
        if dated:
            self.findings.checked.add("dates")
        if len(redated) >= FEWEST_FALSE_LASTMODS and 2 * len(redated) > dated:
            first = redated[0]
            message = (
                f"lastmod moved on {len(redated):,} of {dated:,} pages though their text did not, as on {first.url}"
            )
            hint = "Google learns to ignore such dates; take them from git, and in CI fetch its whole history"
            self.findings.add("warning", "false-lastmod", first.file, first.line, message, hint)
        return changes


def _marks(answers: dict[str, Answer]) -> dict[str, Marks]:
    """With the language, since a translation may keep its title or its text."""
    return {
        url: [mark and (mark, page.language) for mark in (page.digest, page.title, "\n".join(page.paragraphs))]
        for url, answer in answers.items()
        if answer.is_page and (page := answer.page)
    }
