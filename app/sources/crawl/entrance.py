"""Reads what a crawl of a running site cannot do without: its robots.txt, its home page, and its "not found"."""

from ...model.addresses import origin
from ...model.problems import Failure, Problem, error, warning
from ...model.protocol import MAX_ROBOTS_BYTES
from ...model.robots import OUR_AGENT
from ..fetch import credentials
from ..fetch.server import Server
from ..fetch.source import MOST_REDIRECTS, Elsewhere, Unreadable, followed
from ..html.page import HtmlPage
from ..html.parser import is_html
from .answers import NO_PAGE, Answer
from .reader import Reader

KEPT = "the maps that were there are unchanged; run the command again when the site is up"


def fetch_robots(server: Server, base: str, had_rules: bool, problems: list[Problem]) -> bytes:
    """Raises Failure where it may hold rules that could not be read."""
    url = f"{origin(base)}/robots.txt"
    try:
        with followed(server, url, MAX_ROBOTS_BYTES) as (_, reply):
            status, data = reply.status, reply.body.read(MAX_ROBOTS_BYTES + 1)
    except Elsewhere as moved:
        if moved.url.endswith("/robots.txt"):
            raise has_moved(base, moved.url.removesuffix("/robots.txt") + base.removeprefix(origin(base))) from None
        return b""  # as to a page for logging in, which the home page will show
    except Unreadable as failure:
        raise Failure(error("unreachable", url, str(failure), KEPT)) from None
    if status == 401 and log_in(server):
        return fetch_robots(server, base, had_rules, problems)
    if status >= 500:
        raise Failure(error("unreachable", url, f"it answers {status}, which closes the site to crawlers", KEPT))
    if status == 403 and had_rules:
        raise Failure(error("unreachable", url, "it answers 403, and its rules would be lost", KEPT))
    if status == 403:  # as some hosts answer for any file that they lack
        hint = "if the site has a robots.txt, add the Sitemap: line to that one, and do not upload ours"
        problems.append(warning("robots", url, "it answers 403, so the new one has none of its rules", hint))
    if status != 200 or is_html(data.partition(b"#")[0]):
        return b""
    if len(data) > MAX_ROBOTS_BYTES or 0 in data:
        raise Failure(error("robots", url, "it is not plain text of up to 500 KiB", "shorten it, and save it as UTF-8"))
    return data


def log_in(server: Server) -> bool:
    """Only a server that is closed at its entrance gets the password, so no members' page of an open site is read."""
    if "Authorization" in server.headers or not (value := credentials.authorization(server.asked)):
        return False
    server.headers["Authorization"] = value
    return True


def fetch_home(reader: Reader, server: Server) -> Answer:
    """The page at which a visitor to the site's address arrives. Raises Failure."""
    scope = reader.asker.scope
    url = scope.base
    for _ in range(MOST_REDIRECTS + 1):
        if not reader.may_ask(url):
            hint = f"add the lines User-agent: {OUR_AGENT} and Allow: / to it, for as long as the site is closed"
            raise Failure(error("robots", url, "robots.txt closes the home page to Twinmap", hint))
        reader.read_until_answered([url], "Reading the home page")
        if (answer := reader.answers.get(url)) and answer.status == 401 and log_in(server):
            del reader.answers[url]
        elif answer is None or answer.has_failed:
            raise Failure(error("unreachable", url, answer.fault if answer else server.reason, KEPT))
        elif not answer.redirect:
            return usable(answer, has_password="Authorization" in server.headers)
        elif not (url := answer.redirect).startswith(scope.base):
            raise has_moved(scope.base, url)
    raise Failure(error("unreachable", scope.base, f"it redirects more than {MOST_REDIRECTS} times", KEPT))


def usable(home: Answer, has_password: bool) -> Answer:
    if home.status == 200 and home.is_html:
        return home
    if home.status == 401 and has_password:
        raise Failure(error("unreachable", home.url, "it refuses the name and password", credentials.HINT))
    hint = credentials.HINT if home.status == 401 else "give the address of the site's home page"
    raise Failure(error("unreachable", home.url, "it is not HTML" if home.status == 200 else home.fault, hint))


def fetch_not_found(reader: Reader, home: Answer) -> HtmlPage:
    """What a server shows for an unknown address, if it calls that a page and gives it a heading of its own."""
    url = f"{reader.asker.scope.base}twinmap-no-such-page/"
    answer = reader.asker.ask(url) if reader.may_ask(url) else None
    is_own = answer and answer.is_page and answer.page.heading != home.page.heading
    return answer.page if answer and is_own else NO_PAGE


def has_moved(base: str, url: str) -> Failure:
    hint = "nothing there was fetched; if that is the site, give that address instead"
    return Failure(error("unreachable", base, f"it redirects to {url}", hint))
