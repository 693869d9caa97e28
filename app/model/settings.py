"""What can be set, and its defaults."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from .problems import Problem
from .protocol import MAX_URLS

MAX_PAGES = 100_000
MOST_WITH_TEXT = 20_000  # pages, above which their text is searched only on request
Dialect = Literal["commonmark", "python-markdown"]


class MapSettings(Struct, frozen=True):
    links_per_page: Annotated[int, Meta(ge=10)] = 100
    path: str = "/map/"


class SitemapSettings(Struct, frozen=True):
    split: Literal["kind", "section", "language", "none"] = "kind"
    urls_per_file: Annotated[int, Meta(ge=1, le=MAX_URLS)] = 10_000
    gzip: bool = False
    extra: tuple[str, ...] = ()


class IndexNowSettings(Struct, frozen=True):
    key: str = ""
    endpoint: str = "https://api.indexnow.org/indexnow"


class LanguageSettings(Struct, frozen=True):
    """Where one language differs from the site."""

    title: str = ""
    description: str = ""
    content: str = ""
    code: str = ""  # for hreflang and the interface, where the code in addresses is not the standard one


class UrlRule(Struct, frozen=True):
    """How to make the addresses of the pages that match the three glob patterns. For each value the first rule wins."""

    path: str = ""
    kind: str = ""
    language: str = ""
    pattern: str = ""
    url_style: Literal["", "directory", "html"] = ""
    render: bool = True


class DateKeys(Struct, frozen=True):
    """The front matter keys that give each date, in the order in which they are tried."""

    date: tuple[str, ...] = ("date", "publishdate", "pubdate", "published", "lastmod", "modified")
    publish: tuple[str, ...] = ("publishdate", "pubdate", "published", "date")
    expiry: tuple[str, ...] = ("expirydate", "unpublishdate")


class Origin(Struct, frozen=True):
    """What is known of a site besides the values in its settings file."""

    root: str = "."
    file: str = "twinmap.toml"
    output: str = ""
    url: str = ""  # of a running site that is read in place of the output folder, with its last slash
    max_pages: int = MAX_PAGES
    imported: bool = False
    has_default_content: bool = False  # no setting names the content folder
    has_guessed_base_url: bool = False  # built pages know better
    state_elsewhere: str = ""  # holds the state folder, where the site's own folder is published
    unsupported: tuple[Problem, ...] = ()  # another generator's address rules that we cannot follow

    @property
    def state(self) -> str:
        """The folder that holds the state folder."""
        return self.state_elsewhere or self.root


class Settings(Struct, frozen=True):
    base_url: str = ""
    title: str = ""
    description: str = ""
    content: str = ""
    languages: tuple[str, ...] = ("en",)
    timezone: str = "UTC"
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    index_names: tuple[str, ...] = ("_index.md", "index.md", "README.md")
    outline: str = ""
    markdown: Dialect = "commonmark"
    markdown_extensions: tuple[str, ...] = ()
    snippet_folders: tuple[str, ...] = (".",)
    snippets_appended: tuple[str, ...] = ()
    syntax: tuple[Literal["obsidian", "mdbook"], ...] = ()
    hidden_lines: dict[str, str] = {}
    macros: dict[str, str] = {}
    raw_html: Literal["sanitize", "trust"] = "sanitize"
    slugs: Literal["keep", "lower", "clean", "ascii"] = "keep"
    url_style: Literal["directory", "html"] = "directory"
    templates: str = ""
    static: str = ""
    stylesheet: str = ""
    logo: str = ""
    search: Literal["", "text", "titles"] = ""
    llms_txt: bool = False
    feed: bool = False
    list_pdfs: bool = False

    # Other generators' habits, in neutral words. Their importers fill these in.
    import_from: str = ""
    kind: Literal["section", "textbook"] = "section"
    outline_only: bool = False
    url_keys: bool = True
    literal_urls: bool = False
    url_rules: tuple[UrlRule, ...] = ()
    taxonomies: tuple[str, ...] = ()
    strip_accents: bool = False
    index_urls: Literal["folder", "file"] = "folder"
    hide_underscored: bool = True
    exact_index_names: bool = False
    exclude_regex: tuple[str, ...] = ()
    cascade: tuple[dict[str, Any], ...] = ()
    date_keys: DateKeys = DateKeys()
    scheduled_by: Literal["any-date", "publish-date", "nothing"] = "any-date"
    hide_expired: bool = True
    bundles: bool = False
    language_from: tuple[Literal["folder", "suffix"], ...] = ("folder", "suffix")
    first_language_at_root: bool = True
    redirects: dict[str, str] = {}

    language: dict[str, LanguageSettings] = {}
    map: MapSettings = MapSettings()
    sitemap: SitemapSettings = SitemapSettings()
    indexnow: IndexNowSettings = IndexNowSettings()
    origin: Origin = Origin()

    @property
    def base_path(self) -> str:
        """The encoded folder of `base_url`, with no closing slash."""
        return urlsplit(self.base_url).path

    @property
    def reading_key(self) -> tuple[object, ...]:
        """The settings on which every record depends."""
        return self.timezone, self.raw_html, self.macros, self.marks_of_hidden_lines, self.appended_snippets

    @property
    def marks_of_hidden_lines(self) -> dict[str, str] | None:
        return self.hidden_lines if "mdbook" in self.syntax else None

    @property
    def appended_snippets(self) -> tuple[str, ...]:
        return self.snippets_appended if "pymdownx.snippets" in self.markdown_extensions else ()

    @property
    def reads_text(self) -> bool:
        """Whether the text of HTML pages is read. How many of them are listed is known only afterwards."""
        return self.search != "titles"

    def indexes_text(self, pages: int) -> bool:
        """Whether search covers the text of a site that has so many pages."""
        return self.search == "text" or (not self.search and pages <= MOST_WITH_TEXT)

    def of_language(self, language: str) -> LanguageSettings:
        return self.language.get(language, LanguageSettings())

    def content_folders(self) -> dict[str, str]:
        """Each content folder ("" or ending in "/"), with the language that it holds, or "" for any."""
        folders: dict[str, str] = {}
        for language in self.languages:
            own = self.of_language(language).content
            folder = (own or self.content).replace("{language}", language)
            folders.setdefault("" if folder == "." else f"{folder}/", language if folder != self.content else "")
        return folders
