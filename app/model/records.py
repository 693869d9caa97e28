"""What a source says of each page: a small record, without the page's text.

Its three parts change at different rates: the placement, the label and the digest.
"""

from msgspec import Struct
from msgspec.structs import replace

from .problems import Problem

FOREVER = "9000-01-01"
SOME_DAY = "8999-01-01"  # stands for a date that cannot be read, where FOREVER stands for a flag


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
    listed: bool | None = None  # if not, it is as with noindex, but for the pages below
    publish: str = ""
    expiry: str = ""


class Cascade(Struct, frozen=True, omit_defaults=True):
    """Switches for the pages below an index file that match the glob patterns."""

    switches: Switches
    path: str = ""
    kind: str = ""
    language: str = ""


class IncludedFiles(Struct, frozen=True, array_like=True):
    """The images and links that a page gains from text that it includes, unless one of the `sources` is held back."""

    sources: tuple[str, ...]
    images: tuple[str, ...]
    links: tuple[str, ...]
    markdown_images: tuple[str, ...]
    markdown_links: tuple[str, ...]


class Traits(Struct, frozen=True, omit_defaults=True):
    """The parts of a placement that few pages have. All other pages share the one instance PLAIN."""

    switches: Switches = Switches()
    cascades: tuple[Cascade, ...] = ()
    headless: bool = False
    textbook: bool = False
    home: bool = False  # of its language, whatever its address
    bundle: bool = False  # an index file that owns the rest of its folder, so nothing else there is a page
    url: str = ""
    slug: str = ""
    exact_url: str = ""  # worked out by another generator's rules, and taken as it is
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
    included: tuple[IncludedFiles, ...] = ()
    broken: bool = False
    may_hide_until: str = ""  # broken, and what cannot be read may be hiding the pages below until this day


PLAIN = Traits()


class Group(Struct, frozen=True, array_like=True, gc=False):
    """A heading on the map, with no page of its own."""

    title: str
    order: float


class Placement(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that decides where a page stands, who sees it, and which files are published with it."""

    order: float | None = None
    date: str = ""  # of publication. Dates are in the sitemap's form
    images: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # the other targets that may be local files
    address: str = ""  # where another program publishes the page. Without one, the record's path gives it
    language: str = ""  # of a page with an address of its own
    href: str = ""  # that address as its program spells it, where encoding it gives another spelling
    parent: str = ""  # the address of the page above it on the map. Without one, its own address or path decides
    groups: tuple[Group, ...] = ()  # the headings between that parent and it
    traits: Traits = PLAIN


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """A heading of a page with the text below it, as plain words. The first of a page may have no heading."""

    id: str  # "" where no link can lead to the heading
    heading: str
    text: str


class FullText(Struct, frozen=True, array_like=True, gc=False):
    """A page's passages, for search. Their `data` is here only on its way between processes and files."""

    digest: int = 0
    size: int = 0
    data: bytes = b""


NO_TEXT = FullText()


class Label(Struct, frozen=True, array_like=True, gc=False):
    """What the maps say of a page. A change here leaves the shape of the tree as it is."""

    title: str = ""
    description: str = ""
    lastmod: str = ""
    minutes: int = 0  # of reading, which stands in for a missing description
    text: FullText | None = NO_TEXT  # None where it was not read


class Record(Struct, frozen=True, array_like=True, gc=False):
    path: str  # the page's name in messages: a file's path from the site's folder, or else its address
    placement: Placement = Placement()
    label: Label = Label()
    digest: int = 0  # a hash of the text
    has_body: bool = False  # the file at `path` is Markdown for us to render
    stamp: int = 0  # of the file's size and times; 0 where it must be read again
    problems: tuple[Problem, ...] = ()
    depends: tuple[tuple[str, int], ...] = ()  # the other paths that were looked at to read it, each with its state


NO_RECORD = Record("")


def with_traits(record: Record, **changes: object) -> Record:
    return replace(record, placement=replace(record.placement, traits=replace(record.placement.traits, **changes)))
