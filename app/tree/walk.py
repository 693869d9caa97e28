"""Lists the files of a site that may be published, following only safe symbolic links."""

import os
import re
from collections.abc import Callable
from unicodedata import normalize

from msgspec import Struct

from ..problems import Problem, error, warning
from ..settings import Settings
from ..sources import unreadable
from .names import Names, is_page

MAX_DEPTH = 64
BUILD_FOLDER = ".twinmap-build"
"""Marks a folder that `build` wrote into."""

NOT_CONTENT = frozenset(("pyvenv.cfg", "conda-meta", BUILD_FOLDER))
ORDINARY_PAGE = re.compile(r"[^\W_][\w .-]*\.md").fullmatch
STATIC_DOT_NAMES = frozenset((".well-known", ".nojekyll", ".htaccess"))


class Listing(Struct):
    """Paths from the site's folder."""

    pages: list[str] = []
    files: list[str] = []  # the rest of the content folders
    static: list[str] = []
    links: dict[str, str] = {}  # a page or file that is reached through a symbolic link -> its real path
    problems: list[Problem] = []


class Exclusions:
    """Says why a path is left out of the content, before anything is read."""

    def __init__(self, settings: Settings) -> None:
        self.names = Names(settings)
        self.hiding_marks = "._" if settings.hide_underscored else "."
        origin = settings.origin
        output = origin.output and relative(origin.output, origin.root)
        self.special = {
            settings.templates: "it is the templates folder",
            settings.static: "it is the static folder",
            output: "it is the output folder",
        }
        for language in settings.languages:
            for root in ("", *settings.content_folders()):
                self.special[root + settings.outline.replace("{language}", language)] = "it is the outline file"
        self.special_folders = {path[: path.rfind("/") + 1] for path in self.special if is_page(path)}
        self.matches = pattern_matcher(settings) if settings.exclude else None

    def applies_in(self, folder: str) -> bool:
        """Whether a setting may leave out a file of this folder."""
        return bool(self.matches) or folder in self.special_folders

    def reason(self, folder: str, name: str, root: str, is_folder: bool) -> str:
        if name[0] in self.hiding_marks and (is_folder or not self.names.is_index(name)):
            return f'its name starts with "{name[0]}"'
        if name in ("node_modules", "__pycache__") or name.startswith("~$"):
            return "it is another tool's"
        if self.matches and self.matches(normalize("NFC", f"{folder[len(root) :]}{name}{'/' * is_folder}")):
            return "it matches `exclude` in the settings"
        return self.special.get(folder + name, "")

    def reason_along(self, path: str, is_folder: bool = False) -> str:
        """Why this path, or a folder above it, is left out."""
        root = next((root for root, _ in self.names.roots if path.startswith(root)), "")
        folder, names = root, path[len(root) :].split("/")
        for count, name in enumerate(filter(None, names), 1):
            if reason := self.reason(folder, name, root, is_folder or count < len(names)):
                return f"{folder}{name} is left out: {reason}"
            folder += f"{name}/"
        return ""


def pattern_matcher(settings: Settings) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    patterns = []
    for pattern in (normalize("NFC", pattern) for pattern in settings.exclude):
        sign, rest = "!" * pattern.startswith("!"), pattern.removeprefix("!")
        rest = rest.removeprefix(".") if rest.startswith("./") else rest
        # People write patterns from the site's folder as often as from the content folder, and on Windows with \.
        for spelling in dict.fromkeys((rest, rest.replace("\\", "/"))):
            roots = [root for root in settings.content_folders() if root and spelling.lstrip("/").startswith(root)]
            patterns += [sign + spelling, *(f"{sign}/{spelling.lstrip('/').removeprefix(root)}" for root in roots)]
    return GitIgnoreSpec.from_lines(pattern for pattern in patterns if not pattern.endswith("\\")).match_file


def relative(path: str, root: str) -> str:
    try:
        return os.path.relpath(path, root).replace(os.sep, "/")
    except ValueError:  # on another drive
        return path


def walk(settings: Settings) -> Listing:
    walker = Walker(settings)
    for root in settings.content_folders():
        if os.path.isdir(os.path.join(settings.origin.root, root)):
            walker.visit(root, root, is_static=False)
    if settings.static:
        walker.visit(f"{settings.static}/", f"{settings.static}/", is_static=True)
    return walker.listing


class Walker:
    def __init__(self, settings: Settings) -> None:
        self.site = settings.origin.root
        self.roots = settings.content_folders()
        self.exclusions = Exclusions(settings)
        self.listing = Listing()
        self.followed: set[str] = set()

    def visit(self, folder: str, root: str, is_static: bool, depth: int = 0, linked: bool = False) -> None:
        listing = self.listing
        if depth > MAX_DEPTH:
            message = f"folders nest deeper than the limit of {MAX_DEPTH}"
            return listing.problems.append(error("too-deep", folder, message, "move these pages higher up"))
        try:
            with os.scandir(os.path.join(self.site, folder)) as found:
                entries = {entry.name: entry for entry in found}
        except FileNotFoundError:
            return None  # removed while we walked
        except OSError as fault:
            return listing.problems.extend(unreadable(folder or ".", fault).problems)
        if depth and not NOT_CONTENT.isdisjoint(entries):
            return None
        reason, is_ordinary = self.exclusions.reason, not (is_static or linked or self.exclusions.applies_in(folder))
        for name in sorted(entries):
            entry, path = entries[name], folder + name
            if is_ordinary and ORDINARY_PAGE(name) and entry.is_file(follow_symlinks=False):
                listing.pages.append(path)  # nearly every entry, spared the questions below
                continue
            is_link = entry.is_symlink()
            is_folder = os.path.isdir(entry) if is_link else entry.is_dir()
            if (
                (name[0] == "." and name not in STATIC_DOT_NAMES)
                if is_static
                else reason(folder, name, root, is_folder)
            ):
                continue
            if not name.isascii() and not self.is_text(path, matters=is_folder or is_page(name)):
                continue
            # What lies in a linked folder may be excluded, or be a page, where it really is.
            is_doubtful = is_link or (linked and (is_static or self.exclusions.matches))
            if is_doubtful and not self.may_follow(path, root, is_folder, is_link):
                continue
            if is_folder:
                if f"{path}/" not in self.roots:
                    self.visit(f"{path}/", root, is_static, depth + 1, linked or is_link)
            elif not entry.is_file():
                continue
            elif is_static:
                listing.static.append(path)
            else:
                (listing.pages if is_page(name) else listing.files).append(path)
                if linked or is_link:
                    listing.links[path] = relative(os.path.realpath(entry), self.site)
        return None

    def is_text(self, path: str, matters: bool) -> bool:
        shown = path.encode(errors="replace").decode()
        if shown != path and matters:
            self.listing.problems.append(error("encoding", shown, "the name is not UTF-8", "rename it"))
        return shown == path

    def may_follow(self, path: str, root: str, is_folder: bool, is_link: bool) -> bool:
        link = os.path.join(self.site, path)
        real, real_root = os.path.realpath(link), os.path.realpath(os.path.join(self.site, root))
        holder = os.path.realpath(os.path.dirname(link))
        itself = os.path.join(holder, os.path.basename(link))
        target = root + relative(real, real_root) if is_within(real, real_root) else relative(real, self.site)
        is_static = root not in self.roots
        stays_static = is_static and target.startswith(root)
        if not os.path.exists(link):
            why = "leads nowhere"
        elif not (is_within(real, self.site) or is_within(real, real_root)):
            why = "leads outside the site's folder"
        elif is_folder and is_link and (is_within(holder, real) or itself in self.followed):
            why = "leads in a loop"
        elif not stays_static and self.exclusions.reason_along(target, is_folder):
            why = "leads to something that is left out of the site"
        elif not (is_folder or stays_static) and (
            is_settings_file(target) or (is_page(target) and (is_static or not is_page(path)))
        ):
            why = "would publish a source file"
        else:
            self.followed.add(itself)
            return True
        hint = "remove the link, or put the file itself here"
        self.listing.problems.append(warning("symbolic-link", path, f"the symbolic link {why}, so it is skipped", hint))
        return False


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def is_settings_file(path: str) -> bool:
    stem, _, ending = path.rpartition("/")[2].lower().rpartition(".")
    return stem in ("twinmap", "hugo", "mkdocs", "book") and ending in ("toml", "yaml", "yml", "json")
