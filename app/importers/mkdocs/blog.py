"""Turns the settings of one Material for MkDocs blog into an address rule for its posts."""

import posixpath
import re
from pathlib import Path
from typing import Any

from ..values import words

DATE_PARTS = {"yyyy": ":year", "MM": ":month", "dd": ":day"}
KNOWN_PATTERN = re.compile(r"(?:[\w./-]|:(?:year|month|day|slug|filename)\b)*")
DRAFT_KEY = re.compile(rb"^\W*draft *: *\W?(?:true|yes|on)\b", re.M | re.I)
MOVING_KEY = re.compile(rb"^(?:draft|slug|title|date) *:", re.M)


def posts_folder(blog: dict[str, Any]) -> str:
    given = words(blog.get("post_dir")) or "{blog}/posts"
    return posixpath.normpath(given.replace("{blog}", words(blog.get("blog_dir")) or "blog"))


def post_rule(blog: dict[str, Any]) -> dict[str, str] | None:
    """None where addresses hold categories, dates in words, or slugs made by the site's own function."""
    day = words(blog.get("post_url_date_format")) or "yyyy/MM/dd"
    day = re.sub("[A-Za-z]+", lambda part: DATE_PARTS.get(part[0], "?"), day)
    pattern = words(blog.get("post_url_format")) or "{date}/{slug}"
    pattern = pattern.replace("{date}", day).replace("{slug}", ":slug").replace("{file}", ":filename")
    pattern = posixpath.normpath(f"/{words(blog.get('blog_dir')) or 'blog'}/{pattern}")
    has_own_slugs = "post_slugify" in blog or words(blog.get("post_slugify_separator", "-")) != "-"
    if has_own_slugs or not KNOWN_PATTERN.fullmatch(pattern):
        return None
    return {"path": f"/{posts_folder(blog)}**", "pattern": pattern}


def meta_files(content: Path, meta: dict[str, Any]) -> dict[str, bytes]:
    """The meta plugin hands front matter down from a file in each folder. These are its bytes, by folder."""
    name = words(meta.get("meta_file")) or ".meta.yml"
    files = (file for file in content.rglob("*") if file.name == name and file.is_file())
    return {file.relative_to(content).as_posix().removesuffix(name): file.read_bytes() for file in files}
