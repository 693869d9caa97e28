"""What a scan keeps of each Markdown file: a small record, without the page's text."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from .problems import Problem


class Video(Struct, frozen=True, omit_defaults=True):
    thumbnail: str
    content: str = ""
    player: str = ""
    title: str = ""
    description: str = ""
    seconds: int = 0


class Switches(Struct, frozen=True, omit_defaults=True):
    """What a page may set for itself or by `cascade`. None leaves the choice to an index file above."""

    draft: bool | None = None
    render: bool | None = None
    sitemap: bool | None = None
    noindex: bool | None = None
    publish: str = ""
    expiry: str = ""


class Cascade(Struct, frozen=True, omit_defaults=True):
    """Switches for the pages below an index file that match the glob patterns."""

    switches: Switches
    path: str = ""
    kind: str = ""
    language: str = ""


class Traits(Struct, frozen=True, omit_defaults=True):
    """The values that few pages have. All other pages share one instance."""

    switches: Switches = Switches()
    cascades: tuple[Cascade, ...] = ()
    headless: bool = False
    textbook: bool = False
    url: str = ""
    slug: str = ""
    aliases: tuple[str, ...] = ()
    redirect_to: str = ""
    canonical: str = ""
    translation_key: str = ""
    priority: str = ""
    changefreq: str = ""
    markdown: str = ""
    video: Video | None = None
    markdown_images: tuple[str, ...] = ()  # found only when the page is read as python-markdown
    markdown_links: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    broken: bool = False
    may_hide: bool = False  # broken, and the header might be trying to hide the page


PLAIN = Traits()


class Record(Struct, frozen=True, array_like=True, gc=False):
    path: str  # from the site's folder, with forward slashes
    stamp: int = 0  # of size, mtime and ctime; 0 where the file must be read again
    digest: int = 0  # of the bytes
    title: str = ""
    description: str = ""
    date: str = ""  # dates are in the sitemap's form
    lastmod: str = ""
    order: float | None = None
    images: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    minutes: int = 0
    traits: Traits = PLAIN
    # For a page that a host application serves: its address, which is its `path` too, as it has no file.
    hosted_at: str = ""


NO_RECORD = Record("")


def packed(records: Iterable[Record]) -> list[object]:
    """For encoding. A record that is cut short before plain traits shares the one instance again when decoded."""
    return [astuple(record)[:-2] if record.traits is PLAIN else record for record in records]
