"""Whether a page is served, on the map and in the sitemap, and what it inherits from its sections."""

from enum import Enum

from msgspec import Struct

from .records import Cascade


class Visibility(Enum):
    """Each value is the reason, in words for an editor."""

    LISTED = "it is an ordinary page"
    NOT_IN_SITEMAP = "the front matter keeps it out of the sitemap"
    COPY = "its canonical address is another page's"
    CLOSED = "robots.txt closes it to crawlers"
    PREVIEW = "it is unpublished, and shown only in the preview"
    NOINDEX = "it is marked noindex"
    RESTRICTED = "the static folder's .htaccess or _headers closes it, or marks it noindex"
    NOT_FOUND_PAGE = "it is the page for addresses that do not exist"
    REDIRECT = "it redirects to another address"
    DRAFT = "it is a draft"
    SCHEDULED = "its date has not come yet"
    EXPIRED = "its expiry date has passed"
    HEADLESS = "it is headless, or its build.render is never"
    BROKEN = "it has an error"
    NO_ADDRESS = "it has no address of its own"
    SPARE_INDEX = "its folder has another index file"
    BUNDLED = "it lies beside an index.md, which makes it part of that page"
    NOT_IN_OUTLINE = "it is not in the outline"

    def __init__(self, reason: str) -> None:
        # Plain attributes, as they are read several times for every page.
        self.in_sitemap = self.name == "LISTED"
        self.on_map = self.in_sitemap or self.name in ("NOT_IN_SITEMAP", "COPY", "CLOSED", "PREVIEW")
        self.noindex = self.name in ("PREVIEW", "NOINDEX", "RESTRICTED", "NOT_FOUND_PAGE")
        self.served = self.on_map or self.noindex or self.name == "REDIRECT"


class Inherited(Struct, frozen=True, array_like=True):
    """What the index files above a page pass down to it. Each `_from` is the path of one."""

    in_textbook: bool = False
    hidden: Visibility | None = None
    hidden_from: str = ""
    noindex_from: str = ""
    cascades: tuple[Cascade, ...] = ()  # nearest first
    priority: str = ""
    priority_from: str = ""
    changefreq: str = ""
    changefreq_from: str = ""
    markdown: str = ""
    markdown_from: str = ""
