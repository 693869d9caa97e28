"""Compares a site with an earlier state of it: what was added, changed, moved and removed, and what that breaks."""

import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import get_args
from urllib.parse import unquote

from ..model.addresses import origin, path_of
from ..model.moves import Marks, alias_line, find_moves
from ..model.wording import counted
from ..sources.crawl.answers import Answer
from .earlier import Earlier
from .extensions import parse_date
from .findings import Change, ChangeKind
from .inspector import Inspector

FEWEST_FALSE_LASTMODS = 3


class Comparison:
    """All addresses are as the new site would spell them."""

    def __init__(self, earlier: Earlier, reader: Inspector, allowed: Sequence[str]) -> None:
        self.earlier, self.reader, self.allowed = earlier, reader, [unquote(pattern) for pattern in allowed]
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
        moves = find_moves(_marks(self.earlier.answers), _marks(self._listed_answers()), faults, added)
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
            else:
                changes.append(self._delisted(route[0]))
        return changes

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
        if is_broken:
            accept = f"redirect it, or accept the loss with --allow-removed {shlex.quote(path_of(url))}"
            hint = self._how_to_redirect(url, to) if to else accept
            self.findings.add("error", "gone", self.earlier.name, 0, f"{url} {fault}", hint)
        return Change("moved" if to else "removed", url, to, is_broken)

    def _how_to_redirect(self, url: str, to: str) -> str:
        rule = f"{url.removeprefix(origin(url))} {to.removeprefix(origin(to))} 301"
        if not url.startswith(self.visit.base or origin(url)):
            return f"it moved to {to}; add to _redirects: {rule}"
        alias = alias_line(self._site_path(url))
        return f"it moved to {to}; add to its front matter: {alias} (or to _redirects: {rule})"

    def _site_path(self, url: str) -> str:
        """From the site's own folder, as an alias is written."""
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
        return any(name == pattern or fnmatchcase(name, pattern) for pattern in self.allowed for name in spellings)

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
