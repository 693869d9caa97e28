"""Judges how a URL is written, and gives it one spelling by which to compare it."""

import re
from functools import lru_cache
from urllib.parse import unquote, urljoin

from urllib3.util import parse_url

from ..model.protocol import MAX_URL_LENGTH, SAFE_URL_LENGTH
from .findings import Log, quoted

ABSOLUTE = re.compile(r"(https?://[^/?#]+)(.*)", re.IGNORECASE | re.DOTALL)
# Nearly every URL is already in its one spelling, and is spared the parser.
PLAIN = re.compile(r"(https?://[a-z0-9.:-]++)(?:/(?!\.)(?:[\w.~!$'()*+,;=:@-]++|%[0189A-F][0-9A-F]|%20)*+)++", re.ASCII)
UNENCODED = re.compile(r"[^\w.~!$&'()*+,;=:@/?#%\[\]-]|%(?![0-9A-Fa-f]{2})", re.ASCII)
UNRESERVED = re.compile(r"%(?:2[DE]|3[0-9]|[46][1-9A-F]|[57][0-9A]|5F|7E)")
NOT_CONTENT = re.compile(
    r"[?&](?:sort|sort_?by|order_?by|filter|paged?|utm_\w+|phpsessid|session_?id)=|/page/\d+/?$|/wp-login\.php|/my-account/",
    re.IGNORECASE,
)
DEFAULT_PORTS = {"http": 80, "https": 443}


def normal(url: str) -> str | None:
    """An absolute http(s) URL as a crawler would ask for it, or None for anything else."""
    if (plain := PLAIN.fullmatch(url)) and _origin(plain[1]) == plain[1]:
        return url
    match = ABSOLUTE.fullmatch(url)
    if not match or not (start := _origin(match[1])):
        return None
    target = parse_url(f"http://host{match[2]}").request_uri
    return start + UNRESERVED.sub(lambda escape: chr(int(escape[0][1:], 16)), target)


@lru_cache(256)
def _origin(start: str) -> str | None:
    try:
        parts = parse_url(start)
    except ValueError:
        return None
    if not parts.scheme or not parts.host or parts.path or not re.fullmatch(r"[\w.-]+|\[[\w:.]+\]", parts.host):
        return None
    port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{parts.host}{port}"


def origin(url: str) -> str:
    """The scheme and host of a normal URL."""
    return url[: url.index("/", len("https://"))]


def folder(url: str) -> str:
    """A normal URL up to the last slash of its path."""
    return url.partition("?")[0].rpartition("/")[0] + "/"


def path_of(url: str) -> str:
    """A normal URL from its host's root, as a person would type it."""
    return unquote(url.removeprefix(origin(url)))


def resolved(base: str, link: str) -> str:
    """Where a link leads, or the link as written if that is nowhere on the web."""
    if PLAIN.fullmatch(link):
        return normal(link) or link
    try:
        return normal(urljoin(base, link.strip())) or link
    except ValueError:
        return link


def check_url(text: str, line: int | None, log: Log, kind: str = "bad-url") -> str | None:
    """Report what is wrong with a URL. Returns its normal form, if it has one."""
    if len(text) > MAX_URL_LENGTH:
        log.error("long-url", line, f"{quoted(text)} has {len(text):,} characters; the limit is {MAX_URL_LENGTH:,}")
        return None
    url = normal(text)
    if url is None:
        message = f"{quoted(text)} is not an absolute URL" if text else "the URL is empty"
        log.error(kind, line, message, "write it in full, as in https://example.org/page/")
    elif url is not text:
        if unencoded := UNENCODED.search(text):
            message = f"{quoted(text)} holds {unencoded[0]!r}, which must be percent-encoded, or Punycode in a host"
            log.error(kind, line, message, f"write {url}")
        elif "&amp;" in text:
            log.warning(kind, line, f"{quoted(text)} seems to be escaped twice", "escape & once in XML, never in text")
        elif "@" in text.split("/")[2]:
            log.error(kind, line, "the URL holds a user name or a password", f"write {url}")
    return url


def check_loc(text: str, line: int | None, log: Log) -> str | None:
    """As `check_url`, with the further rules for the address of a page or a sitemap."""
    url = check_url(text, line, log)
    if url is None:
        return None
    if len(text) > SAFE_URL_LENGTH:
        log.warning("long-url", line, f"{quoted(text)} is over {SAFE_URL_LENGTH:,} characters, so Yandex rejects it")
    if "#" in text:
        log.error("bad-url", line, f"{quoted(text)} names a part of a page", f"write {url}")
    return url
