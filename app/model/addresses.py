"""The one spelling of a full web address, its normal form: as a browser asks for it, with its escapes evened out."""

import re
from itertools import filterfalse
from unicodedata import normalize
from urllib.parse import unquote

from ada_url import join_url

PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
SCRIPT_ENDINGS = (".php", ".phtml", ".asp", ".aspx", ".jsp", ".cfm", ".cgi", ".pl")
ABSOLUTE = re.compile(r"https?://[^/\\]", re.IGNORECASE).match
PARTS = re.compile(r"(https?://)(?:[^/@]*@)?([^/]*)([^#]*)").match
# An escape, or a character that browsers leave bare and that may not stand in a sitemap.
UNEVEN = re.compile(r"%[0-9A-Fa-f]{2}|[^\w.~!$&()*+,;=:@/?-]")
SPLITTING = re.compile("%(2F|3F|5C)")
# Parameters that tell of the visit, and not of the page: a campaign, a click or a session.
TRACKING = re.compile(r"utm_\w+=.*|[a-z]+clid=.*|\w*(?:sid|sess\w*)=[\w,.%-]{20,}", re.IGNORECASE).fullmatch
UNRESERVED = re.compile(r"[\w.~-]", re.ASCII).match


def resolved(base: str, href: str) -> str:
    """Where a link leads, in normal form and so with no fragment or password. "" if that is nowhere on the web."""
    try:
        parts = PARTS(join_url(base, href))
    except ValueError:
        return ""
    return parts[1] + parts[2] + UNEVEN.sub(evened, parts[3]).removesuffix("?") if parts else ""


def evened(found: re.Match[str]) -> str:
    code = int(found[0][1:], 16) if found[0][1:] else ord(found[0])
    return chr(code) if UNRESERVED(chr(code)) else f"%{code:02X}"


def normal(url: str) -> str:
    """Gives "" for anything but an absolute http(s) address."""
    return resolved(url, url) if ABSOLUTE(url) else ""


def origin(url: str) -> str:
    """The scheme and host of a normal address."""
    return url[: url.index("/", len("https://"))]


def folder(url: str) -> str:
    """A normal address up to the last slash of its path."""
    return url.partition("?")[0].rpartition("/")[0] + "/"


def site_at(url: str) -> str:
    """The address of the site whose home page this is, with its last slash."""
    return folder(url) if "?" in url or url.endswith(("/", *PAGE_ENDINGS, *SCRIPT_ENDINGS)) else f"{url}/"


def names_a_file(path: str) -> bool:
    """Whether an address or a path has an ending, and not that of a page or of a script that makes one."""
    stem, _, ending = path.partition("?")[0].rpartition("/")[2].lower().rpartition(".")
    return bool(stem) and ending[:1].isalpha() and f".{ending}" not in PAGE_ENDINGS + SCRIPT_ENDINGS


def is_hosts_own(url: str) -> bool:
    """Cloudflare, Netlify and Vercel answer these themselves, and write links to them into pages."""
    return url.startswith(("/cdn-cgi/", "/.netlify/", "/_vercel/"), len(origin(url)))


def path_of(url: str) -> str:
    """A normal address from its host's root, as a person would type it."""
    return unquote(url.removeprefix(origin(url)))


def decoded(path: str) -> str:
    """A path as a name in NFC. One that is not plain text stays encoded, and so do the signs that would split it."""
    text = normalize("NFC", unquote(SPLITTING.sub(r"%25\1", path))) if "%" in path else path
    return text if text.replace("\u200c", "").isprintable() and "\ufffd" not in text else path


def without_tracking(url: str) -> str:
    if "=" not in url:
        return url
    path, _, query = url.partition("?")
    pairs = "&".join(filterfalse(TRACKING, query.split("&")))
    return ";".join(filterfalse(TRACKING, path.split(";"))) + ("?" + pairs if pairs else "")


def without_scheme(url: str) -> str:
    """http:// and https:// addresses of one host lead to the same site."""
    return url[url.index("//") :]
