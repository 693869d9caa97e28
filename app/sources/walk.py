"""Lists the files of a site that may be published, following only safe symbolic links."""

import os
import re

from ..disk.paths import is_within, relative
from ..disk.read import unreadable
from ..disk.state import BUILD_FOLDER
from ..model.content import Listing
from ..model.names import is_other_index, is_page, is_settings_file
from ..model.problems import error, warning
from ..model.settings import Settings
from .exclusions import CONFLICT_COPY, GIT_IGNORED, Exclusions

MAX_DEPTH = 64

NOT_CONTENT = frozenset(("pyvenv.cfg", "conda-meta", BUILD_FOLDER))
ORDINARY_PAGE = re.compile(r"[^\W_][\w .-]*\.md").fullmatch
STATIC_DOT_NAMES = frozenset((".well-known", ".nojekyll", ".htaccess"))


def walk(settings: Settings) -> Listing:
    walker = Walker(settings)
    for root in settings.content_folders():
        if os.path.isdir(os.path.join(settings.origin.root, root)):
            walker.visit(root, root, is_static=False)
        else:
            walker.listing.missing.append(root)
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
        pages_before, other_indexes = len(listing.pages), list[str]()
        for name in sorted(entries):
            entry, path = entries[name], folder + name
            if is_ordinary and ORDINARY_PAGE(name) and not CONFLICT_COPY(name) and entry.is_file(follow_symlinks=False):
                listing.pages.append(path)  # nearly every entry ends here, and skips the checks below
                continue
            if is_other_index(name) and entry.is_file():
                other_indexes.append(path)
            is_link = entry.is_symlink()
            is_folder = os.path.isdir(entry) if is_link else entry.is_dir()
            if is_static:
                if (name[0] == "." and name not in STATIC_DOT_NAMES) or CONFLICT_COPY(name):
                    continue
            elif why := reason(folder, name, root, is_folder):
                if why == GIT_IGNORED and (holds_pages(entry.path) if is_folder else is_page(name)):
                    listing.git_ignored.append(f"{path}/" if is_folder else path)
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
        if len(listing.pages) > pages_before:  # or else this may be a built site, with an index.html in every folder
            listing.other_indexes += other_indexes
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


def holds_pages(folder: str) -> bool:
    for _, folders, names in os.walk(folder):
        if not NOT_CONTENT.isdisjoint((*folders, *names)):
            folders.clear()
        elif any(map(is_page, names)):
            return True
    return False
