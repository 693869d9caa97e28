"""Posts one batch of URLs to an IndexNow endpoint, and reads its answer."""

import ssl
import time
from collections.abc import Callable, Iterable
from http.client import HTTPException
from urllib import request
from urllib.parse import urlsplit

import urllib3
from msgspec import json
from urllib3.exceptions import InvalidHeader

from ..model.problems import Failure, error
from ..model.settings import Settings

MAX_URLS = 10_000
TRIES = 3
SILENCE_SECONDS = 30.0
LONGEST_WAIT_SECONDS = 60.0
HEADERS = {"Content-Type": "application/json; charset=utf-8", "User-Agent": "Twinmap"}
LATER = "run twinmap submit again later: it sends only what was not accepted"


def key_location(settings: Settings) -> str:
    return f"{settings.base_url}/{settings.indexnow.key}.txt"


def post(settings: Settings, hrefs: Iterable[str], on_wait: Callable[[float], None]) -> int:
    """200, or 202 while the key is still to be verified. Raises Failure."""
    message = {
        "host": urlsplit(settings.base_url).hostname,
        "key": settings.indexnow.key,
        **({"keyLocation": key_location(settings)} if settings.base_path else {}),
        "urlList": [settings.base_url + href for href in hrefs],
    }
    body, tries = json.encode(message), 1
    while True:
        status, wait = ask(settings.indexnow.endpoint, body)
        if status in (200, 202):
            return status
        if status not in (429, 503) or wait is None or wait > LONGEST_WAIT_SECONDS or tries == TRIES:
            raise Failure(error("indexnow", settings.indexnow.endpoint, *refusal(settings, status, wait)))
        on_wait(wait)
        time.sleep(wait)
        tries += 1


def ask(endpoint: str, body: bytes) -> tuple[int, float | None]:
    """The status, and the seconds that Retry-After asks for. The answer's body is never read."""
    opener = request.OpenerDirector()  # with no handler that would follow a redirect
    for handler in (request.ProxyHandler(), request.HTTPHandler(), request.HTTPSHandler(), request.UnknownHandler()):
        opener.add_handler(handler)
    try:
        answer = opener.open(request.Request(endpoint, body, HEADERS), timeout=SILENCE_SECONDS)
        answer.close()
    except (OSError, HTTPException, ValueError) as fault:
        reason = getattr(fault, "reason", fault)
        if isinstance(reason, ssl.SSLCertVerificationError):
            message = f"the certificate is not trusted: {reason.verify_message}"
            hint = "set SSL_CERT_FILE to a file of the authorities to trust, with your proxy's if it has its own"
            raise Failure(error("indexnow", endpoint, message, hint)) from None
        raise Failure(error("indexnow", endpoint, f"there was no answer: {reason}", LATER)) from None
    try:
        return answer.status, urllib3.Retry().parse_retry_after(answer.headers.get("Retry-After", ""))
    except (InvalidHeader, ValueError, OverflowError):
        return answer.status, None


def refusal(settings: Settings, status: int, wait: float | None) -> tuple[str, str]:
    if status == 403:
        return "the key was refused (403)", f"publish the site first, so that {key_location(settings)} shows the key"
    if status == 422:
        return "the URLs do not match the host or the key (422)", "check that base_url is the site's public address"
    if status == 429:
        return "there were too many requests (429)" + (f"; wait {wait:,.0f} s" if wait else ""), LATER
    if 300 <= status < 400:
        return f"the answer is a redirect ({status}), which is not followed", "check endpoint under [indexnow]"
    if 400 <= status < 500:
        return f"the request was refused ({status})", "check base_url, and key and endpoint under [indexnow]"
    return f"the answer is {status}, which is not an acceptance", LATER
