"""Makes addresses. A page's `url` is its path within the site, in NFC and not encoded; `encode` makes it an href."""

import posixpath
import re
from contextlib import suppress
from functools import lru_cache
from unicodedata import category, normalize
from urllib.parse import quote, unquote, urljoin, urlsplit

from .records import Traits
from .settings import Settings

SAFE = re.compile(r"[A-Za-z0-9/._~-]*").fullmatch
IS_SLUG = re.compile(r"[a-z0-9]+(?:[-_.][a-z0-9]+)*").fullmatch
ESCAPE = re.compile("%[0-9A-Fa-f]{2}").match
PLAIN_ADDRESS = re.compile(r"[A-Za-z0-9/._~:?=&-]*").fullmatch
UNSAFE = re.compile(r"[^A-Za-z0-9/._~-]+")
PLAYERS = dict.fromkeys(("webm", "mp4", "m4v", "mov", "ogv"), "video")
PLAYERS |= dict.fromkeys(("mp3", "m4a", "ogg", "opus", "wav", "flac"), "audio")
EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//").match
ORIGIN = re.compile(r"(?:https?:)?//[^/?#]+", re.I).match


class BadAddress(ValueError):
    """What is wrong with an address, and a hint."""


def encode(url: str) -> str:
    return url if SAFE(url) else UNSAFE.sub(lambda run: encode_run(run[0]), url)


@lru_cache(maxsize=2048)
def encode_run(text: str) -> str:
    return quote(normalize("NFC", text), safe="@+,=")


def encode_external(url: str) -> str:
    """Someone else's address as typed, with only what cannot stand in one encoded."""
    if PLAIN_ADDRESS(url):
        return url
    url = with_plain_origin(url, "https://")
    return quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", url), safe="%/:?#[]@!$&()*+,;=")


def plain_origin(url: str) -> str:
    """The scheme and host in one spelling: lower case, Punycode and no default port. Raises ValueError."""
    parts = urlsplit(url)
    host, port = parts.hostname or "", parts.port
    if not host.isascii():
        import idna

        host = idna.encode(host, uts46=True).decode()
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", host):
        raise ValueError("it does not start with https:// or http:// and a host")
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, {"http": 80, "https": 443}[parts.scheme]) else f":{port}")


def with_plain_origin(url: str, base: str) -> str:
    """A web address with its origin spelt as `base_url` would be, and with the scheme of `base` if it has none."""
    origin = ORIGIN(url)
    return respelt_origin(origin[0], base) + url[origin.end() :] if origin else url


@lru_cache(maxsize=256)
def respelt_origin(origin: str, base: str) -> str:
    scheme = base[: base.find("/")] if origin[0] == "/" else ""
    try:
        return origin if "@" in origin else plain_origin(scheme + unquote(origin))
    except ValueError:
        return origin


def file_of(url: str) -> str:
    """The file that holds this address in a built folder."""
    return f"{url[1:]}index.html" if url.endswith("/") else url[1:]


def slug(name: str, settings: Settings) -> str:
    """A file's or folder's name as a part of an address."""
    if settings.slugs == "keep" or IS_SLUG(name):
        return name
    if settings.slugs == "ascii":
        from anyascii import anyascii

        return re.sub(r"[^\w.]+", "-", re.sub("['`]", "", anyascii(name).lower())).strip("-")
    return cleaned(name.replace(" ", "-") if settings.slugs == "lower" else name, settings)


def folder_slug(name: str, settings: Settings) -> str:
    """A folder keeps its name where the slug would be nothing, or dots that lead out of the site."""
    made = slug(name, settings)
    return made if made.strip(".") else name


def cleaned(text: str, settings: Settings) -> str:
    """As Hugo does it: most punctuation goes, and spaces between words become one dash."""
    if settings.strip_accents:
        text = normalize("NFC", "".join(char for char in normalize("NFD", text) if category(char) != "Mn"))
    kept = (
        char
        for at, char in enumerate(text)
        if char.isalpha()
        or char.isdecimal()
        or char.isspace()
        or char in "._-#+~@/"
        or category(char)[0] == "M"
        or ESCAPE(text, at)
    )
    text = re.sub(r"\s+", "-", re.sub(r"(?<=-)\s+|(?<!\s)\s+(?=-)", "", "".join(kept).strip()))
    # Letter by letter, since str.lower() gives a final sigma its own form and a dotted I a second dot.
    return "".join(char.lower()[0] for char in text) if settings.slugs == "lower" else text


def language_root(settings: Settings, language: str) -> str:
    return "/" if language == settings.languages[0] and settings.first_language_at_root else f"/{language}/"


def map_root(settings: Settings, language: str) -> str:
    return settings.map.path if language == settings.languages[0] else f"{settings.map.path}{language}/"


def feed_urls(settings: Settings) -> dict[str, str]:
    """The address of each language's feed, if the site has feeds."""
    return {code: f"{language_root(settings, code)}feed.xml" for code in settings.languages if settings.feed}


def sitemap_names(settings: Settings) -> str:
    """A pattern for all that the sitemap files may come to be called. The owner's own may have other names."""
    groups = {"kind": "sections|textbooks|articles", "none": "pages"}.get(settings.sitemap.split, "[^/]+")
    return rf"/sitemap(?:-(?:{groups})(?:-[01]+)?)?\.xml(?:\.gz)?"


def page_url(settings: Settings, root: str, folder: str, name: str, is_index: bool, traits: Traits) -> str:
    """The address of a page called `name` in `folder`, or of the folder `name` that it is the index of.

    `root` is the language's address and `folder` the address of the parent, both ending in a slash.
    """
    last = name if settings.slugs == "keep" else slug(name, settings)
    if exact := traits.exact_url:
        return "/".join(["", *segments(exact), *([""] if exact.endswith("/") else [])])
    if traits.url or traits.slug:
        if traits.url:
            return own_url(settings, root, traits.url)
        if name or traits.slug.startswith("/"):
            parts = segments(posixpath.join(folder[len(root) - 1 :], unquote(traits.slug)))
            kept = 0 if traits.slug.startswith("/") else folder.count("/", len(root))
            folder, last = root, "/".join(parts[:kept] + [folder_slug(part, settings) for part in parts[kept:]])
            name = last
    if not name:
        return f"{root}index.html" if settings.index_urls == "file" else root
    if not last.strip("./ "):
        raise BadAddress(f'"{name}" leaves nothing to make an address from', "rename it, or give it a slug")
    if is_index:
        return f"{folder}{last}/index.html" if settings.index_urls == "file" else f"{folder}{last}/"
    return f"{folder}{last}/" if settings.url_style == "directory" else f"{folder}{last}.html"


def own_url(settings: Settings, root: str, typed: str) -> str:
    """An address that was typed in the front matter. It lies within the page's language."""
    path = site_path(settings, typed)
    if path is None:
        raise BadAddress(f'the address "{typed}" leaves the site', "give a path such as /about/, or use redirect_to")
    url = tidy_url(path)
    return url if url.startswith(root) else root + url[1:]


def old_url(settings: Settings, typed: str) -> str:
    """The url for a key of [redirects]."""
    if "?" in typed:
        raise BadAddress(f'a file cannot redirect "{typed}", as it has a query', "redirect it in the server's settings")
    return tidy_url(site_path(settings, typed.partition("#")[0]) or "..")


def old_urls(settings: Settings) -> dict[str, str]:
    """By their keys. The tree reports the faulty ones."""
    urls = {}
    for old in settings.redirects:
        with suppress(BadAddress):
            urls[old] = old_url(settings, old)
    return urls


def site_path(settings: Settings, typed: str) -> str | None:
    """The decoded path of a typed address, or None if it is another site's."""
    if not EXTERNAL(typed):
        return unquote(typed)
    base = settings.base_url
    typed = with_plain_origin(typed, base)
    has_host = base and typed.split("/", 3)[:3] == base.split("/", 3)[:3]
    if has_host and f"{unquote(typed)}/".startswith(f"{unquote(base)}/"):
        return "/" + "/".join(unquote(typed).split("/")[base.count("/") + 1 :])
    return None


def full_address(settings: Settings, url: str, typed: str) -> str:
    """What the page at `url` means by a typed address: another site's, one beside it, or one from the site's top."""
    base = settings.base_url
    if EXTERNAL(typed):
        return encode_external(with_plain_origin(typed, base))
    if typed.startswith("."):
        return urljoin(base + encode(url), encode_external(typed))
    return f"{base}/{encode_external(typed).removeprefix(f'{settings.base_path}/').lstrip('/')}"


def tidy_url(path: str) -> str:
    """ "/a/b/", or "/a/b.html" where the path names such a file."""
    parts = segments(path)
    if parts and parts[-1] == "index.html":
        parts.pop()
    elif parts and parts[-1].lower().endswith((".html", ".htm")) and not path.endswith("/"):
        return "/" + "/".join(parts)
    return "/" + "".join(f"{part}/" for part in parts)


def segments(path: str) -> list[str]:
    parts: list[str] = []
    for part in re.split(r"[/\\]", normalize("NFC", path)):
        if part == ".." and parts:
            parts.pop()
        elif part == ".." or not part.replace("\u200c", "").isprintable() or re.fullmatch("[A-Za-z]:", part):
            raise BadAddress(f'the address "{path}" leaves the site', "give a path within it, such as /about/")
        elif part.lower().startswith((".git", ".twinmap")):
            raise BadAddress(f'the address "{path}" leads into a private folder', "choose another name")
        elif part not in ("", "."):
            parts.append(part)
    return parts


def player_for(target: str) -> str:
    """The HTML element that plays the file at an address or in a wiki link, or "" if it is no video or sound."""
    return PLAYERS.get(target.partition("#")[0].partition("?")[0].rstrip("]").rpartition(".")[2].lower(), "")
