"""Finds what a file's name or an address stands for, and accounts for whatever is not a page."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from ..check.spelling import Paths
from ..check.unused import USUAL_NAMES, unset_key_for
from ..disk.paths import relative
from ..disk.state import FOLDER
from ..load.built_settings import NAME
from ..load.inputs import Inputs
from ..load.settings import FILE
from ..model.names import is_page
from ..model.problems import Failure, error
from ..model.site import Page
from ..model.urls import encode_external
from ..outputs import Outputs
from ..sources.exclusions import GIT_IGNORED, Exclusions
from ..tree.finder import link_path
from .account import Account, verdict
from .files import account_of_generated, role_of, verdict_on_file
from .origins import in_settings, keys_in
from .page import account_of_page

NO_MATCH = "give a page's file or address, and --site if it is another site's"


def site_around(name: str) -> str:
    """The nearest folder with a settings file or a record of a map: above the named file, else above this folder."""
    start = Path(os.path.abspath(name if os.path.isfile(name) else "."))
    return next(
        (
            str(folder)
            for folder in (start, *start.parents)
            if os.path.isfile(folder / FILE) or os.path.isfile(folder / FOLDER / NAME)
        ),
        ".",
    )


class Lookup:
    def __init__(self, outputs: Outputs, inputs: Inputs) -> None:
        self.outputs, self.inputs, self.site, self.settings = outputs, inputs, outputs.site, inputs.settings
        self.pages = [*self.site.pages.values(), *self.site.unserved.values()]

    def account_of(self, name: str, no_match: str = NO_MATCH) -> Account:
        """Raises Failure for a name that means nothing here. Its hint is `no_match` if no other name is near."""
        url = self.url_in(name)
        if "?" in name and (page := self.site.pages.get(f"{url}?{encode_external(name.partition('?')[2])}")):
            return self.of_page(page)
        path = next(self.paths_meant(name), None)
        is_address = name.startswith("/") and not is_page(name)
        account = self.of_path(path) if path is not None and not is_address else self.of_url(url)
        if account := account or (None if path is None else self.of_path(path)):
            return account
        if is_page(url):
            meant = Paths(self.inputs.scan.records).closest(next(iter(self.settings.content_folders())) + url[1:])
        else:
            meant = Paths(page.url for page in self.pages if page.url).closest(url)
            meant = meant or Paths(self.inputs.scan.listing.files).closest(url)
        hint = f"did you mean {meant}?" if meant else no_match
        raise Failure(error("unknown", name, "the site has no such file or address", hint))

    def url_in(self, name: str) -> str:
        """The address within the site. A full URL may have any host, such as a preview's."""
        if name.lower().startswith(("http://", "https://")):
            name = "/" + "".join(name.split("/", 3)[3:])
        elif self.settings.base_url:
            name = name.removeprefix(urlsplit(self.settings.base_url).netloc)
        url, base = "/" + link_path(name).lstrip("/"), link_path(self.settings.base_path)
        is_below_base = base and f"{url}/".startswith(f"{base}/")
        return (url[len(base) :] or "/") if is_below_base and (url == f"{base}/" or url not in self.site.pages) else url

    def paths_meant(self, name: str) -> Iterator[str]:
        """Each file or folder of the site that has this name, as a path from the site's folder."""
        root = self.settings.origin.root
        contents = [os.path.join(root, folder) for folder in self.settings.content_folders()]
        above = tuple(filter(None, self.settings.content_folders()))  # content may lie outside the site's folder
        spellings = (name, unquote(name).replace("\\", "/"))
        for spelling in dict.fromkeys((name, *(normalize(form, s) for s in spellings for form in ("NFC", "NFD")))):
            inner = spelling.lstrip("/")
            for place in (spelling, *(os.path.join(folder, inner) for folder in (*contents, root))):
                if os.path.lexists(place):
                    folder, last = os.path.split(os.path.abspath(place))
                    for path in (relative(os.path.join(at, last), root) for at in (os.path.realpath(folder), folder)):
                        if not f"{path}/".startswith("../") or f"{path}/".startswith(above):
                            yield path

    def of_page(self, page: Page) -> Account:
        return account_of_page(self.outputs, self.inputs.changes, page)

    def of_url(self, url: str) -> Account | None:
        site = self.site
        spellings = url, f"{url}/", url.removesuffix("index.html"), f"{url}index.html"
        for spelling in spellings:
            page, path = site.pages.get(spelling), site.files.get(spelling) or site.static.get(spelling)
            if page and (page.is_ours or not path):
                return self.of_page(page)
            if spelling in site.redirects:
                return self.of_alias(spelling)
            if path:
                return self.of_path(path)
            if self.outputs.get(spelling):
                return account_of_generated(self.outputs, spelling)
        if page := next((page for page in self.pages if page.url and page.url in spellings), None):
            return self.of_page(page)
        stem = url.rstrip("/").removesuffix(".html")
        excluded = next(self.paths_meant(f"{stem[1:]}.md"), None)
        return self.of_path(excluded) if excluded else None

    def of_alias(self, url: str) -> Account:
        address = self.site.redirects[url]
        page = next((page for page in self.pages if self.settings.base_url + page.href == address), None)
        origin = keys_in(self.settings, page.record.path).get("aliases") if page else ""
        origin = origin or in_settings(self.settings, "redirects")
        why = "it is an old address, kept as an alias"
        return Account(url, verdict(f"as a redirect to {address}", why=why, origin=origin))

    def of_path(self, path: str) -> Account:
        site, settings = self.site, self.settings
        is_folder = os.path.isdir(os.path.join(settings.origin.root, path))
        if page := self.page_in(path) if is_folder else self.outputs.links.by_source.get(path):
            return self.of_page(page)
        problems = [problem for problem in site.problems if f"{path}/".startswith(problem.file.rstrip("/") + "/")]
        for table, why in ((site.static, "it lies in the static folder"), (site.files, "a served page links to it")):
            if url := next((url for url, file in table.items() if file == path), None):
                return Account(path, verdict_on_file(self.outputs, url, why), problems)
        why, remedy = self.absence(path, is_folder)
        origin = in_settings(settings, "exclude") if "`exclude`" in why else ""
        return Account(path, verdict(why=why, origin=origin, remedy=remedy), problems)

    def page_in(self, folder: str) -> Page | None:
        """A folder's own page: its index file or its generated listing."""
        names, inside = self.outputs.links.page_finder.names, "" if folder == "." else f"{folder}/"
        own = [
            page
            for page in self.pages
            if page.record.path == inside
            or (
                page.record.path.startswith(inside)
                and names.is_index(name := page.record.path[len(inside) :])
                and "/" not in name
            )
        ]
        if not own and inside in ("", *self.settings.content_folders()):
            return next((home for home in self.site.homes.values() if home.url), None)
        return min(own, key=lambda page: self.settings.languages.index(page.language), default=None)

    def absence(self, path: str, is_folder: bool) -> tuple[str, str]:
        """Why a file or folder is not published, and the remedy."""
        roots = self.settings.content_folders()
        if role := role_of(self.settings, path):
            return f"it is {role}", ""
        if key := unset_key_for(self.settings, path):
            return f"the setting {key} is not set", f'write {key} = "{USUAL_NAMES[key]}" in {FILE}'
        if not any(f"{path}/".startswith(root) for root in roots):
            return "it lies outside the content folder", f"move it into {next(iter(roots))}"
        for problem in self.site.problems:
            if problem.kind == "other-index" and path in (problem.file, posixpath.dirname(problem.file)):
                return f"{problem.file}: {problem.message}", problem.hint
        if reason := Exclusions(self.settings).reason_along(path, is_folder):
            if reason.endswith(GIT_IGNORED):
                return (
                    reason,
                    f'take it out of .gitignore, or write content = "." in {FILE} to publish ignored files too',
                )
            return reason, "change the pattern" if "`exclude`" in reason else "rename or move it"
        if is_folder:
            return "the folder holds no published page", "add a page to it, or publish one of its drafts"
        if path not in self.inputs.scan.listing.files:
            return (
                "it is behind a skipped symbolic link, or in a virtual environment or a built folder",
                "put the file itself among the pages",
            )
        for problem in self.site.problems:
            if problem.kind == "withheld-file" and problem.message.startswith(f"{path} "):
                return problem.message, problem.hint
        if posixpath.splitext(path)[1].lower() in (".mdx", ".rst", ".adoc", ".docx"):
            return "only .md and .markdown files become pages", "save it as Markdown"
        return "no served page links to it", "link to it from a page, or put it in the static folder"
