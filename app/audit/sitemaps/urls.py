"""Judges how a URL is written."""

import re

from ...model.addresses import normal
from ...model.protocol import MAX_URL_LENGTH, SAFE_URL_LENGTH
from ...model.wording import quoted
from ..findings import Log

UNENCODED = re.compile(r"[^\w.~!$&'()*+,;=:@/?#%\[\]-]|%(?![0-9A-Fa-f]{2})", re.ASCII)
NOT_CONTENT = re.compile(
    r"[?&](?:sort|sort_?by|order_?by|filter|paged?|utm_\w+|phpsessid|session_?id)=|/page/\d+/?$|/wp-login\.php|/my-account/",
    re.IGNORECASE,
)


def check_url(text: str, line: int | None, log: Log, kind: str = "bad-url") -> str | None:
    """Report what is wrong with a URL. Returns its normal form, if it has one."""
    if len(text) > MAX_URL_LENGTH:
        log.error("long-url", line, f"{quoted(text)} has {len(text):,} characters; the limit is {MAX_URL_LENGTH:,}")
        return None
    url = normal(text)
    if not url:
        message = f"{quoted(text)} is not an absolute URL" if text else "the URL is empty"
        log.error(kind, line, message, "write it in full, as in https://example.org/page/")
    elif url != text or "&amp;" in text:
        if unencoded := UNENCODED.search(text):
            message = f"{quoted(text)} holds {unencoded[0]!r}, which must be percent-encoded, or Punycode in a host"
            log.error(kind, line, message, f"write {url}")
        elif "&amp;" in text:
            log.warning(kind, line, f"{quoted(text)} seems to be escaped twice", "escape & once in XML, never in text")
        elif "@" in text.split("/")[2]:
            log.error(kind, line, "the URL holds a user name or a password", f"write {url}")
    return url or None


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
