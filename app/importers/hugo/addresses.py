"""Works out addresses as Hugo does (`literal_urls`), from `url`, `slug`, their cascades, the dates and `url_rules`."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from ...frontmatter.values import Unreadable, moment
from ...model.content import Content
from ...model.names import Names
from ...model.problems import Problem, error
from ...model.records import SOME_DAY, Record, with_traits
from ...model.settings import DateKeys, Settings, UrlRule
from ...model.text.globs import matches
from ...model.urls import EXTERNAL, cleaned, language_root, slug
from ..headers import FileChanged, Header, header_text, read_again, with_lower_keys
from ..patterns import TOKEN, Facts, UnknownToken, filled

CASCADED = frozenset(("url", "slug", "outputs"))
DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[-_ T]\d\d\D\d\d\D\d\d)?[-_ ]*(.*)")
LONG_AGO = "1970-01-02"  # as a publishing date, it keeps `date` from scheduling the page


def apply(content: Content, maps_only: bool) -> Content:
    rules = AddressRules(content.settings, content.records, maps_only)
    records = {path: rules.amended(record) for path, record in content.records.items()}
    # An address that cannot be worked out matters only where Hugo makes the page.
    return replace(content, records=records, problems=(*content.problems, *(rules.problems if maps_only else ())))


class Position(Struct, frozen=True):
    """Where a page lies in the tree."""

    language: str
    parts: tuple[str, ...]  # its folders and its name; an index file has its folder's
    kind: str

    def is_target(self, path: str, kind: str, language: str) -> bool:
        place = "/" + "/".join(self.parts).replace(" ", "-")
        return matches(kind, self.kind) and matches(language, self.language) and matches(path, place)


class AddressRules:
    """A record keeps too little of its front matter for these rules, so the pages that they touch are read again."""

    def __init__(self, settings: Settings, records: Mapping[str, Record], maps_only: bool) -> None:
        self.settings, self.names, self.maps_only = settings, Names(settings), maps_only
        self.has_own_dates = settings.date_keys != DateKeys()
        self.problems: list[Problem] = []
        self.sections: dict[tuple[str, tuple[str, ...]], Header] = {}
        for path in filter(is_section_index, records):
            position = self.position(path)
            with suppress(FileChanged):
                self.sections[position.language, position.parts] = self.header(records[path])
        self.site_cascades = cascades_in({"cascade": list(settings.cascade)})
        self.cascades = {at: found for at, header in self.sections.items() if (found := cascades_in(header))}
        self.slugs = {
            at: header_text(header, "slug") for at, header in self.sections.items() if "slug" in header and at[1]
        }
        self.folders = {parts for _, parts in self.sections}

    def position(self, path: str) -> Position:
        language, name = self.names.page(path)
        parts = tuple(filter(None, name.split("/")))
        kind = "home" if not parts else "section" if is_section_index(path) else "page"
        if kind == "section" and parts[0].lower() in self.settings.taxonomies:
            kind = "term" if parts[1:] else "taxonomy"
        return Position(language, parts, kind)

    def header(self, record: Record, only_with: bytes = b"") -> Header:
        return read_again(self.settings.origin.root, record.path, record.digest, only_with)

    def amended(self, record: Record) -> Record:
        if record.placement.traits.broken:
            return with_traits(record, may_hide_until=SOME_DAY) if self.has_own_dates else record
        try:
            return self.worked_out(record)
        except FileChanged:  # a date under one of the site's own keys may be holding the page back
            return with_traits(record, broken=True, may_hide_until=SOME_DAY)

    def worked_out(self, record: Record) -> Record:
        position, traits = self.position(record.path), record.placement.traits
        rules = [rule for rule in self.settings.url_rules if position.is_target(rule.path, rule.kind, rule.language)]
        if traits.url or traits.slug or self.has_own_dates or any(rule.pattern for rule in rules):
            header = self.header(record)
        else:
            header = self.header(record, b"outputs") if self.maps_only else {}
        for depth in range(len(position.parts), -1, -1) if self.cascades else ():
            header = with_cascades(header, self.cascades.get((position.language, position.parts[:depth]), []), position)
        header = with_cascades(header, self.site_cascades, position)
        # In the html style, index files need working out: a leaf's is like any page's, a section's names its file.
        is_plain = self.settings.url_style == "directory" or (not self.is_index(record))
        if not header and not rules and not self.slugs and not self.has_own_dates and is_plain:
            return record

        switches, keys, zone = traits.switches, self.settings.date_keys, self.settings.timezone
        when, named = first_date(keys.date, header, position, zone)
        if self.has_own_dates:
            publish, named_too = first_date(keys.publish, header, position, zone)
            expiry, named = first_date(keys.expiry, header, position, zone)[0], named or named_too
            if not publish and (record.placement.date or when):
                publish = LONG_AGO
            switches = replace(switches, publish=publish or "", expiry=expiry or "")
            record = replace(record, placement=replace(record.placement, date=when or record.placement.date))
        formats = re.findall(r"\w+", header_text(header, "outputs").lower()) if self.maps_only else []
        if not all(rule.render for rule in rules) or (formats and "html" not in formats):
            switches = replace(switches, render=False)
        try:
            url = self.address(position, header, rules, header_text(header, "slug").strip("-") or named, when)
        except UnknownToken as token:
            message = (
                f"the address pattern for this page (permalinks or url) holds {token}, which Twinmap cannot fill in"
            )
            hint = "give the page a plain url, or keep the generator's own sitemap"
            self.problems.append(error("unsupported", record.path, message, hint))
            url = ""
        return with_traits(record, switches=switches, exact_url=url, url="", slug="")

    def is_index(self, record: Record) -> bool:
        return self.names.is_index(record.path.rpartition("/")[2])

    def address(self, position: Position, header: Header, rules: list[UrlRule], own_slug: str, when: str | None) -> str:
        settings = self.settings
        root, typed = language_root(settings, position.language), header_text(header, "url")
        if EXTERNAL(typed) and "//" in typed:
            raise UnknownToken(f'"{typed}"')
        if typed:
            url = (
                filled(typed, self.facts(position, header, own_slug, when), settings) if TOKEN.search(typed) else typed
            )
            url = url if typed.startswith("/") else root + url
            last = posixpath.basename(url)
            if url.endswith("/index.html"):
                return url.removesuffix("index.html")
            return url if "." in last else f"{url}/"
        if position.kind == "home":
            return root
        if pattern := next((rule.pattern for rule in rules if rule.pattern), ""):
            path = filled(pattern, self.facts(position, header, own_slug, when), settings)
        else:
            above = (
                self.slugs.get((position.language, position.parts[:depth])) for depth in range(1, len(position.parts))
            )
            path = "/".join(
                own or slug(part, settings) for own, part in zip((*above, own_slug), position.parts, strict=True)
            )
        style = next((rule.url_style for rule in rules if rule.url_style), settings.url_style)
        path = path.strip("/")
        if style == "directory":
            return f"{root}{cleaned(path, settings)}/"
        return root + cleaned(f"{path}.html" if position.kind in ("page", "term") else f"{path}/index.html", settings)

    def facts(self, position: Position, header: Header, own_slug: str, when: str | None) -> Facts:
        parts = [slug(part, self.settings) for part in position.parts]
        depth = len(parts) - (position.kind == "page")
        while depth > 1 and position.parts[:depth] not in self.folders:
            depth -= 1
        # A section without a date takes that of its newest page; any other page, the first day of year 1.
        day = date.fromisoformat(when[:10]) if when else date.min if when == "" and position.kind == "page" else None
        return Facts("".join(parts[-1:]), header_text(header, "title"), own_slug, tuple(parts[:depth]), day)


def is_section_index(path: str) -> bool:
    return path.rpartition("/")[2].lower().startswith("_index.")


def cascades_in(header: Header) -> list[Header]:
    """Those that have a say in addresses."""
    given = header.get("cascade")
    return [
        rules
        for rules in map(with_lower_keys, given if isinstance(given, list) else [given])
        if CASCADED & rules.keys()
    ]


def with_cascades(header: Header, cascades: list[Header], position: Position) -> Header:
    for rules in cascades:
        target = with_lower_keys(rules.get("target") or rules.get("_target"))
        is_meant = position.is_target(*(header_text(target, key) for key in ("path", "kind", "lang")))
        if is_meant and matches(header_text(target, "environment"), "production"):
            header = {key: rules[key] for key in CASCADED & rules.keys()} | header
    return header


def first_date(keys: tuple[str, ...], header: Header, position: Position, zone: str) -> tuple[str | None, str]:
    """The date ("" for none, None for one that is not in the file), and the slug that a dated file name leaves."""
    for key in keys:
        try:
            if key == ":filename":
                if named := DATED_NAME.fullmatch("".join(position.parts[-1:])):
                    return moment(named[1], zone), named[2].strip(" -_")
            elif key.startswith(":"):
                return None, ""
            elif key in header and (found := moment(header[key], zone)):
                return found, ""
        except Unreadable:
            continue
    return "", ""
