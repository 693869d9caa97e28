"""Reads an outline: a nested list of links such as SUMMARY.md, or the nav of mkdocs.yml."""

import os
import posixpath
import re
from typing import Any
from urllib.parse import unquote

from ..disk.read import read_text
from ..frontmatter.formats import line_of_key, parse_yaml_settings
from ..model.outline import Outline, OutlineItem
from ..model.problems import Failure, error
from ..model.settings import Settings
from ..model.text.plaintext import clean_line
from ..model.urls import EXTERNAL

MAX_DEPTH = 64
MAX_ENTRIES = 1_000_000
HEADER = re.compile(r"\A---\n[\w-]+:.*?\n---\n", re.S)
SEPARATOR = re.compile(r"(?<=\)\n)---+$", re.M)  # which would make a heading of the link above it
SPACED_PATH = re.compile(r"\]\(([^\s()<>]++ [^\n()<>\"]*?\.md)\)", re.I)


def read_outlines(settings: Settings) -> dict[str, Outline]:
    """Each language's outline. One without a file of its own follows the first language's."""
    if not settings.outline:
        return {}
    root, folders = settings.origin.root, settings.content_folders()
    outlines: dict[str, Outline] = {}
    for language in settings.languages:
        content = next((folder for folder, holds in folders.items() if holds == language), next(iter(folders)))
        name = settings.outline.replace("{language}", language)
        places = (f"{content}{language}/{name}", content + name, name)
        file = next((place for place in places if os.path.isfile(os.path.join(root, place))), "")
        first = outlines.get(settings.languages[0])
        if first and file in ("", first.file):
            outlines[language] = first
        elif not file:
            hint = "give its path from the site's folder or from the content folder"
            raise Failure(error("outline", settings.origin.file, f'the outline "{name}" is not there', hint))
        elif file.lower().endswith((".yml", ".yaml")):
            outlines[language] = Outline(file, from_nav(read_text(root, file), file, content))
        else:
            folder = posixpath.dirname(file) if file.startswith(content) else content
            outlines[language] = Outline(file, from_links(read_text(root, file), file, folder, content))
    return outlines


def path_of(target: str, folder: str, content: str) -> str:
    target = unquote(target.strip().partition("#")[0]).replace("\\", "/")
    if not target or EXTERNAL(target):
        return ""
    return posixpath.normpath(content + target[1:] if target[0] == "/" else posixpath.join(folder, target))


def too_large(file: str, line: int) -> Failure:
    message = f"the outline is over the limit of {MAX_DEPTH} levels or {MAX_ENTRIES:,} entries"
    return Failure(error("too-deep", file, message, "flatten it", line))


def from_nav(text: str, file: str, content: str) -> list[OutlineItem]:
    met: set[int] = set()

    def entries(value: Any, title: str, depth: int) -> list[OutlineItem]:
        if isinstance(value, str):
            return [OutlineItem(title, path)] if (path := path_of(value, content, content)) else []
        if depth > 2 * MAX_DEPTH:
            raise too_large(file, line_of_key(text, "nav"))
        if id(value) in met:  # an alias: a page has only one place
            return []
        met.add(id(value))
        pairs = value.items() if isinstance(value, dict) else (("", item) for item in value)
        found = []
        for name, item in pairs:
            inner = entries(item, clean_line(name), depth + 1)
            found += (
                [OutlineItem(clean_line(name), items=inner)]
                if isinstance(value, dict) and not isinstance(item, str)
                else inner
            )
        return found

    return entries(parse_yaml_settings(text, file).get("nav") or [], "", 0)


def from_links(text: str, file: str, folder: str, content: str) -> list[OutlineItem]:
    """List items nest. A heading starts a part, and a link outside any list is a chapter without a number."""
    import pyromark

    options = pyromark.Options.ENABLE_WIKILINKS
    text = HEADER.sub(lambda header: "\n" * header[0].count("\n"), text)
    text = SPACED_PATH.sub(r"](<\1>)", SEPARATOR.sub("***", text))
    top = part = OutlineItem()
    items: list[OutlineItem] = []
    naming: OutlineItem | None = None  # the entry that text now belongs to
    source, line, offset, blocks = text.encode(), 1, 0, 0
    event: Any
    for count, (event, span) in enumerate(pyromark.events_with_range(text, options=options)):
        if span["start"] > offset:
            line, offset = line + source.count(b"\n", offset, span["start"]), span["start"]
        action, value = next(iter(event.items())) if isinstance(event, dict) else (event, "")
        tag, data = next(iter(value.items())) if isinstance(value, dict) else (value, {})
        if len(items) > MAX_DEPTH or count > 5 * MAX_ENTRIES:
            raise too_large(file, line)
        if action in ("Text", "Code") and naming:
            naming.title += value
        elif action == "SoftBreak" and naming:
            naming.title += " "
        elif action == "End":
            naming = None if tag in ("Link", "Heading", "Item") else naming
            if tag == "Item":
                items.pop()
        elif action == "Start" and tag == "Item":
            naming = OutlineItem(line=line)
            (items[-1] if items else part).items.append(naming)
            items.append(naming)
        elif action == "Start" and tag == "Heading" and not items:
            blocks += 1
            if top.items or blocks > 1 or data["level"] != "H1":  # the first is only the outline's own title
                part = naming = OutlineItem(line=line, numbered=False)
                top.items.append(part)
        elif action == "Start" and tag == "Link":
            path = path_of(data["dest_url"], folder, content)
            if naming and not naming.path:
                naming.title, naming.path = "", path
            else:
                naming = OutlineItem("", path, line, numbered=bool(items))
                (items[-2] if items[1:] else part if items else top).items.append(naming)
                part = part if items else top
    return top.items
