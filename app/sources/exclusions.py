"""Decides from its path alone whether a file is left out of the content."""

import re
from collections.abc import Callable
from unicodedata import normalize

from ..disk.paths import relative
from ..model.names import Names, is_page
from ..model.settings import Settings
from .gitignore import GitIgnore

# What Syncthing, Dropbox, Nextcloud and git's merge tools call the second version of a file.
CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d|\([^()]*(?:conflicted copy|case conflict)[^()]*\)|[_ ]conflict-\d{8}"
    r"|[._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+(?:\.|$)"
).search
GIT_IGNORED = "git ignores it"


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

        # Only then: in a folder that is named as the content, a build step may have made ignored pages on purpose.
        self.git = GitIgnore(origin.root) if origin.has_default_content and settings.content == "." else None

    def applies_in(self, folder: str) -> bool:
        """Whether a setting may leave out a file of this folder."""
        return bool(self.matches) or folder in self.special_folders or bool(self.git and self.git.in_force(folder))

    def reason(self, folder: str, name: str, root: str, is_folder: bool) -> str:
        if name[0] in self.hiding_marks and (is_folder or not self.names.is_index(name)):
            return f'its name starts with "{name[0]}"'
        if name in ("node_modules", "__pycache__") or name.startswith("~$"):
            return "it is another tool's"
        if CONFLICT_COPY(name):
            return "it is a copy that a sync or merge tool left"
        if self.matches and self.matches(normalize("NFC", folder[len(root) :] + name + ("/" if is_folder else ""))):
            return "it matches `exclude` in the settings"
        if folder + name in self.special:
            return self.special[folder + name]
        return GIT_IGNORED if self.git and self.git.ignores(folder, f"{name}/" if is_folder else name) else ""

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
        sign, rest = "!" if pattern.startswith("!") else "", pattern.removeprefix("!")
        rest = rest.removeprefix(".") if rest.startswith("./") else rest
        # People write patterns from the site's folder as often as from the content folder, and on Windows with \.
        for spelling in dict.fromkeys((rest, rest.replace("\\", "/"))):
            roots = [root for root in settings.content_folders() if root and spelling.lstrip("/").startswith(root)]
            patterns += [sign + spelling, *(f"{sign}/{spelling.lstrip('/').removeprefix(root)}" for root in roots)]
    return GitIgnoreSpec.from_lines(pattern for pattern in patterns if not pattern.endswith("\\")).match_file
