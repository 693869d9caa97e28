"""Reads the files by which a folder tells its host to redirect, to keep pages from crawlers, or to ask a password."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import takewhile
from urllib.parse import urlsplit

from ...disk.read import read_bytes
from ...model.addresses import origin, path_of
from ...model.indexing import rules_in
from ..html.links import spellings
from .htaccess import Rule, rules_in_htaccess
from .redirect_rules import RedirectRules, pattern_of


class HostRules:
    """Apache's .htaccess, and the _headers and _redirects of Netlify and Cloudflare.

    `text_of` reads a file of the folder, and `base` is the folder's address, with its last slash.
    """

    def __init__(self, text_of: Callable[[str], str], base: str) -> None:
        self.text_of, self.site, self.base_path = text_of, origin(base), path_of(base)
        self.by_folder: dict[str, list[Rule]] = {}

    @cached_property
    def redirects(self) -> RedirectRules:
        return RedirectRules(self.text_of("_redirects"), self.site)

    @cached_property
    def headers(self) -> list[Rule]:
        return list(rules_in_headers(self.text_of("_headers"), urlsplit(self.site).hostname or ""))

    def is_closed(self, file: str) -> bool:
        """Whether visitors need a password for it, or are turned away, though they may see the site's top."""
        return self.closes(file) and not self.is_all_closed

    @cached_property
    def is_all_closed(self) -> bool:
        """Then the map is behind the same password as the pages."""
        return self.closes("index.html") and self.closes("sitemap.xml")

    def closes(self, file: str) -> bool:
        return next((rule.closes for rule in reversed(self.rules_for(file)) if rule.closes is not None), False)

    def singles_out(self, file: str) -> bool:
        """Whether the file is closed or marked noindex, and the maps are not."""
        is_marked = "noindex" in rules_in(self.robots_tag(file))
        return self.is_closed(file) or (is_marked and "noindex" not in rules_in(self.robots_tag("sitemap.xml")))

    def robots_tag(self, file: str) -> str:
        rules = takewhile(lambda rule: not rule.detaches, reversed(self.rules_for(file)))
        return "\n".join(rule.robots_tag for rule in rules if rule.robots_tag)

    def rules_for(self, file: str) -> list[Rule]:
        """The last one counts most."""
        folder, _, name = file.rpartition("/")
        paths = [start + path for start in {"/", self.base_path} for path in spellings(file)] if self.headers else ()

        def subject(rule: Rule) -> str:
            return name if rule.below is None else (self.base_path + spellings(file)[0]).removeprefix(rule.below)

        return [
            *(rule for rule in self.in_force(folder) if rule.pattern.search(subject(rule))),
            *(rule for rule in self.headers if any(map(rule.pattern.fullmatch, paths))),
        ]

    def in_force(self, folder: str) -> list[Rule]:
        if folder not in self.by_folder:
            above = self.in_force(folder.rpartition("/")[0]) if folder else []
            own = rules_in_htaccess(
                self.text_of(f"{folder}/.htaccess".lstrip("/")), f"{self.base_path}{folder}".rstrip("/") + "/"
            )
            # Apache applies the sections for some files after all the rules for whole folders.
            self.by_folder[folder] = sorted([*above, *own], key=lambda rule: bool(rule.pattern.pattern))
        return self.by_folder[folder]


def text_in(root: str, name: str) -> str:
    """Nothing for a file that is not there. Raises Failure for one that cannot be read."""
    return read_bytes(root, name).decode("utf-8-sig", "replace") if os.path.isfile(os.path.join(root, name)) else ""


def rules_in_headers(text: str, host: str) -> Iterator[Rule]:
    """A rule for another host, as for a preview's, is passed over."""
    pattern = None
    for line in map(str.strip, text.splitlines()):
        name, _, value = line.partition(":")
        if line.startswith("/"):
            pattern = re.compile(pattern_of(line), re.I)
        elif value.startswith("//") and not line.startswith("#"):
            hosts, _, path = value[2:].partition("/")
            is_ours = re.fullmatch(pattern_of(f"/{hosts}"), f"/{host}", re.I)
            pattern = re.compile(pattern_of(f"/{path}"), re.I) if is_ours else None
        elif pattern and line.lower().split() == ["!", "x-robots-tag"]:
            yield Rule(pattern, detaches=True)
        elif pattern and name.lower() == "x-robots-tag":
            yield Rule(pattern, robots_tag=value)
        elif pattern and name.lower() == "basic-auth":
            yield Rule(pattern, closes=True)
