"""What a file's path says: whether it is a page, its language, its place, and a title of last resort."""

import re
from functools import lru_cache
from unicodedata import normalize

from .settings import Settings
from .text.alphabets import alphabetical

PAGE_ENDINGS = (".md", ".markdown")
SOURCE_ENDINGS = (
    *PAGE_ENDINGS, ".mdx", ".mdown", ".mkd", ".qmd", ".rmd", ".rst", ".ad", ".adoc", ".asciidoc", ".org", ".pandoc",
    ".pdc", ".textile", ".ipynb", ".njk", ".liquid", ".hbs", ".ejs", ".pug", ".webc", ".html", ".htm",
)  # fmt: skip
"""Of the files that pages are made from, by us or by another generator."""

INDEX_NAME = re.compile(r"(?:_?index|readme)\.[\w.-]+", re.IGNORECASE).fullmatch
DIGITS = re.compile(r"(\d{1,99})")


def is_page(name: str) -> bool:
    return name.lower().endswith(PAGE_ENDINGS)


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_ENDINGS)


def is_other_index(name: str) -> bool:
    """Whether it describes its folder in a format that makes no page here."""
    return bool(INDEX_NAME(name)) and is_source(name) and not is_page(name)


def index_stem(name: str) -> str:
    return normalize("NFC", name[: name.rfind(".")] if is_page(name) else name)


def language_key(code: str) -> str:
    return code.lower().replace("_", "-")


class Names:
    """Reads paths by one site's content folders, languages and index names."""

    def __init__(self, settings: Settings) -> None:
        self.first = settings.languages[0]
        # Longest first, as one language's folder may lie within another's.
        self.roots = sorted(settings.content_folders().items(), key=lambda root: -len(root[0]))
        codes = {language_key(code): code for code in settings.languages}
        self.folder_codes = codes if "folder" in settings.language_from else {}
        self.suffix_codes = codes if "suffix" in settings.language_from else {}
        stems = [index_stem(name).lower() for name in settings.index_names]
        self.index_ranks = {stem: stems.index(stem) for stem in stems}

    def folder(self, path: str) -> tuple[str, str]:
        """The language ("" for any) and the place within it, as "" or "a/b/", of a folder that ends in a slash."""
        root, language = next((root for root in self.roots if path.startswith(root[0])), ("", ""))
        place = normalize("NFC", path[len(root) :])
        top, _, rest = place.partition("/")
        if not language and (code := self.folder_codes.get(language_key(top))):
            return code, rest
        return language, place

    def file(self, name: str) -> tuple[str, str]:
        """The language ("" for any) and the bare name of a source file."""
        stem = name[: name.rfind(".")]
        if not stem.isascii():
            stem = normalize("NFC", stem)
        if "." in stem:
            bare, _, suffix = stem.rpartition(".")
            if code := self.suffix_codes.get(language_key(suffix)):
                return code, bare
        return "", stem

    def page(self, path: str) -> tuple[str, str]:
        """The language of a page, and its name within it: "a/b", or "a/" for an index file."""
        folder, slash, name = path.rpartition("/")
        (language, place), (suffix, stem) = self.folder(folder + slash), self.file(name)
        return suffix or language or self.first, place if stem.lower() in self.index_ranks else place + stem

    def is_index(self, name: str) -> bool:
        return is_page(name) and self.file(name)[1].lower() in self.index_ranks


def readable(name: str) -> str:
    """ "02-light_and-colour" as "Light and colour"."""
    words = re.sub(r"^(?:\d{4}-\d\d-\d\d|0\d+|\d\d?)(?:[-_]|\. ?| - )(?=[^\W\d])", "", name)
    if " " not in words:
        words = re.sub(r"_+|(?<!\d)-+|-+(?!\d)", " ", words)
    words = " ".join("".join(filter(str.isprintable, words)).split()) or ascii(name)[1:-1]
    return words[0].upper() + words[1:] if words.partition(" ")[0].islower() else words


@lru_cache(maxsize=4096)
def natural(name: str, language: str = "") -> str:
    """A key by which 2 sorts before 10, 1.9 before 1.10, and letters as in the language's alphabet."""
    parts = DIGITS.split(name.casefold() if name.isascii() else alphabetical(name, language))
    for at in range(1, len(parts), 2):
        digits = parts[at].lstrip("0")
        parts[at] = f"0{chr(48 + len(digits))}{digits}"
    parts.append(f"\0{name}")
    return "".join(parts)


def is_settings_file(path: str) -> bool:
    stem, _, ending = path.rpartition("/")[2].lower().rpartition(".")
    return stem in ("twinmap", "hugo", "mkdocs", "book") and ending in ("toml", "yaml", "yml", "json")
