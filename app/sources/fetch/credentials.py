"""Finds the name and password for a staging server. They are never stored."""

import os
from base64 import b64encode
from contextlib import suppress
from netrc import NetrcParseError, netrc
from urllib.parse import urlsplit

from ...model.problems import Failure, error

HINT = "set TWINMAP_USER and TWINMAP_PASSWORD, or give this host a line in ~/.netrc"


def authorization(url: str) -> str:
    """The header's value, or "". A .netrc's default entry is for no host in particular, and is never sent."""
    user, password = os.environ.get("TWINMAP_USER"), os.environ.get("TWINMAP_PASSWORD")
    if not user:
        try:
            with suppress(FileNotFoundError):
                user, _, password = netrc(os.environ.get("NETRC")).hosts.get(urlsplit(url).hostname or "", ("",) * 3)
        except (NetrcParseError, OSError, UnicodeError):  # the parser's own message may quote a password
            hint = "write each host as: machine HOST login NAME password WORD, and let only yourself read the file"
            raise Failure(error("unreadable", ".netrc", "the file cannot be read", hint)) from None
    return "Basic " + b64encode(os.fsencode(f"{user}:{password or ''}")).decode() if user else ""
