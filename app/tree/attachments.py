"""Decides which other files are published, and which images and videos go into the sitemap."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from unicodedata import normalize

from msgspec.structs import replace

from ..model.content import Content, Listing
from ..model.names import is_settings_file
from ..model.problems import Problem, warning
from ..model.protocol import MAX_IMAGES, MAX_URL_LENGTH
from ..model.records import PLAIN, Video
from ..model.settings import Settings
from ..model.site import Page
from ..model.urls import EXTERNAL, ORIGIN, encode, encode_external, folder_slug, full_address, language_root, site_path
from .finder import Finder, link_path, urls_meant
from .held_back import HeldBack
from .pages import TreeBuilder

TIDY_ADDRESS = re.compile(r"https://[a-z0-9.-]+/[A-Za-z0-9/._~-]*").fullmatch
HTML_ENDINGS = (".html", ".htm", ".xhtml", ".xht", ".shtml", ".mht", ".mhtml", ".svgz")
# A static host may run these, or an editor left them beside a page.
NEVER_ENDINGS = (".php", ".phtml", ".asp", ".aspx", ".jsp", ".cgi", ".mdx", ".md~", ".md.bak", ".md.orig")


def dialect_of(settings: Settings, page: Page) -> str:
    return page.record.placement.traits.markdown or page.inherited.markdown or settings.markdown


def static_files(settings: Settings, listing: Listing) -> dict[str, str]:
    urls = ((normalize("NFC", path[len(settings.static) :]), path) for path in listing.static)
    return {url: path for url, path in urls if url.lower() != "/robots.txt"}


class Attachments:
    """Gathers what served pages link to."""

    def __init__(
        self, content: Content, builders: Mapping[str, TreeBuilder], is_closed: Callable[[str], bool] | None
    ) -> None:
        self.settings, self.builders, self.is_closed = content.settings, builders, is_closed
        self.finder, self.links = Finder(content.settings, content.listing.files), content.listing.links
        self.origin = self.settings.base_url.removesuffix(self.settings.base_path)
        self.static = static_files(content.settings, content.listing)
        self.files_follow_pages = content.files_follow_pages
        self.held_back = HeldBack(self.settings, (page for builder in builders.values() for page in builder.off_map))
        self.urls: dict[str, str] = {}  # path -> url
        self.images: dict[str, tuple[str, ...]] = {}
        self.videos: dict[str, Video] = {}
        self.documents: dict[str, list[str]] = {}  # a page's url -> those of the PDFs that it puts on the maps
        self.with_refused_include: set[str] = set()  # the pages' urls
        self.problems: list[Problem] = []

    def gather(self, pages: Iterable[Page]) -> None:
        for page in pages:
            placement = page.record.placement
            images, links, traits = placement.images, placement.links, placement.traits
            if traits is not PLAIN:
                if traits.redirect_to:
                    images, links = (), (traits.redirect_to,)
                else:
                    images, links = self.targets(page)
                if traits.video:
                    self.add_video(page, traits.video)
            if links and self.finder.on_disk:
                for link in links:
                    self.publish(page, link)
            if links and self.settings.list_pdfs and page.visibility.on_map:
                urls = (self.publish(page, link) if page.is_ours else link_path(link) for link in links)
                self.documents[page.url] = [url for url in urls if url.lower().endswith(".pdf")]
            if images and (found := tuple(dict.fromkeys(self.addresses(page, images)))):
                self.images[page.url] = found[:MAX_IMAGES]

    def targets(self, page: Page) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The images and the links of a page's text in its dialect, with those of each include that is not refused."""
        placement = page.record.placement
        images, links, traits = placement.images, placement.links, placement.traits
        included = [files for files in traits.included if not any(map(self.is_refused, files.sources))]
        if len(included) < len(traits.included):
            self.with_refused_include.add(page.url)
        for files in included:
            images, links = images + files.images, links + files.links
        if dialect_of(self.settings, page) == "python-markdown":
            images += sum((files.markdown_images for files in included), traits.markdown_images)
            links += sum((files.markdown_links for files in included), traits.markdown_links)
        return images, links

    def is_refused(self, included: str) -> bool:
        return self.held_back.covers(included) or self.held_back.covers(self.links.get(included, included))

    def addresses(self, page: Page, targets: Iterable[str]) -> Iterator[str]:
        """The full address of each target that a crawler can fetch."""
        base = self.settings.base_url
        for target in targets:
            address = ""
            if TIDY_ADDRESS(target) and not target.startswith(self.origin):  # most are: an eighth of assembling
                address = target
            elif not EXTERNAL(target) or site_path(self.settings, target):
                url, query = self.publish(page, target), ""
                if not page.is_ours:  # its own program may serve the image, and choose it by the query
                    path, *rest = target.partition("#")[0].partition("?")
                    url = url or (site_path(self.settings, path) if EXTERNAL(path) else link_path(path)) or ""
                    query = "".join(rest)
                if url.startswith("/") and not (self.is_closed and self.is_closed(encode(url))):
                    address = base + encode(url) + encode_external(query)
            elif ORIGIN(target):
                address = full_address(self.settings, page.url, target)
            if address and len(address) <= MAX_URL_LENGTH:
                yield address

    def add_video(self, page: Page, video: Video) -> None:
        given = {key: target for key in ("thumbnail", "content", "player") if (target := getattr(video, key))}
        found = {key: next(self.addresses(page, [target]), "") for key, target in given.items()}
        found = {key: "" if url == self.settings.base_url + page.href else url for key, url in found.items()}
        if found.get("content") or found.get("player"):  # with no thumbnail it plays, and stays out of the sitemap
            self.videos[page.url] = replace(video, **(found if all(found.values()) else found | {"thumbnail": ""}))
        if not all(found.values()):
            message = "the video is left out of the sitemap: its file, player or thumbnail cannot be found"
            self.problems.append(warning("video", page.record.path, message, "check the addresses under video:"))

    def publish(self, page: Page, target: str) -> str:
        """The url of the file that a link means, or "" if there is none that may be published."""
        if EXTERNAL(target):
            target = encode(site_path(self.settings, target) or "")
        path = self.finder.find(page, target) if target and self.finder.on_disk else None
        if path is None:
            return next((url for url in urls_meant(self.settings, page, target) if url in self.static), "")
        if path not in self.urls:
            if refusal := self.refusal(page, path):
                message = f"{path} is linked to but not published: {refusal[0]}"
                self.problems.append(warning("withheld-file", page.record.path, message, refusal[1]))
                return ""
            self.urls[path] = self.url_of(path)
        return self.urls[path]

    def refusal(self, page: Page, path: str) -> tuple[str, str] | None:
        name = path.rpartition("/")[2].lower()
        if (
            is_settings_file(path)
            or name == "robots.txt"
            or path == self.settings.origin.file
            or name.endswith(NEVER_ENDINGS)
        ):
            return "it is a settings or source file", "if visitors need it, put a copy in the static folder"
        if name.endswith(HTML_ENDINGS) and self.settings.raw_html != "trust":
            return "it could run scripts", 'set raw_html = "trust", or move it to the static folder'
        if self.is_hidden(path, page) or (path in self.links and self.is_hidden(self.links[path], page)):
            return "it lies in a section that is not published", "publish the section, or move the file"
        return None

    def is_hidden(self, path: str, page: Page) -> bool:
        """A section that one language hides is open to another only if that one publishes pages there."""
        names = self.finder.names
        if not any(path.startswith(root) for root, _ in names.roots):
            return False
        language, place = names.folder(path[: path.rfind("/") + 1])
        unserved = set(places_above(place)) - self.builders[language or page.language].served_places
        languages = (language, names.first) if language else self.builders
        return any(not unserved.isdisjoint(self.builders[code].hidden_places) for code in languages)

    def url_of(self, path: str) -> str:
        folder, slash, name = normalize("NFC", path).rpartition("/")
        language, place = self.finder.names.folder(folder + slash)
        language = language or self.finder.names.first
        if self.files_follow_pages:
            urls = self.builders[language].folder_urls
            owner = next((above for above in places_above(place) if above in urls), None)
            if owner is not None:
                folder_url = posixpath.splitext(urls[owner])[0].removesuffix("/index").rstrip("/")
                return f"{folder_url}/{place[len(owner) :]}{name}"
        folders = (folder_slug(part, self.settings) for part in place.split("/")[:-1])
        return language_root(self.settings, language) + "".join(f"{part}/" for part in folders) + name


def places_above(place: str) -> list[str]:
    """A folder and each one above it, nearest first."""
    return [place[: end + 1] for end in range(len(place) - 1, -1, -1) if place[end] == "/"] + [""]
