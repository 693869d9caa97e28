"""Asks a running site about the old addresses in [redirects]."""

from contextlib import suppress

from ...model.addresses import resolved
from ...model.moves import A_REDIRECT, REDIRECT_SCRIPT
from ...model.settings import Settings
from ...model.urls import encode, old_urls
from ..fetch.source import CHUNK, Unreadable
from .reader import Reader


def old_answers(reader: Reader, settings: Settings, earlier: dict[str, str]) -> dict[str, str]:
    """For each line: "" where a redirect page of ours may go, or else what is in its way.

    Our own page, once uploaded, is not in the way. Where the server fails, the `earlier` finding stands.
    """
    base, found = reader.asker.scope.base, {}
    for old, url in old_urls(settings).items():
        address = resolved(base, base + encode(url[1:]))
        spellings = [address, *([address[:-1]] if address[-1] == "/" and old[-1] != "/" and url != "/" else [])]
        holders = [holder_of(spelling, reader) for spelling in spellings]
        found[old] = earlier.get(old, "a failing page") if None in holders else next(filter(None, holders), "")
    return found


def holder_of(url: str, reader: Reader) -> str | None:
    if not reader.may_ask(url):
        return "an address that robots.txt closes"
    answer = reader.answers.get(url) or reader.asker.ask(url)
    if answer is None or answer.has_failed:
        return None
    if answer.status in (404, 410) or answer.redirect == f"{url}/":
        return ""
    if answer.is_html and answer.redirect:
        with suppress(Unreadable), reader.source.open(url, CHUNK) as reply:
            return "" if REDIRECT_SCRIPT in reply.body.read() else A_REDIRECT
        return None
    return A_REDIRECT if answer.redirect else "a page of the site"
